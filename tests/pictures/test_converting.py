import io
import random

import pytest
from PIL import ExifTags, Image, ImageCms, ImageDraw

from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.pictures import converting, worker
from campaigns.pictures.converting import convert
from tests.pictures.samples import BLUE, PNG, RED, encoded, flag, png_claiming

pytestmark = pytest.mark.once


def image_of(converted, size="full"):
    return Image.open(io.BytesIO(converted.files[size]))


def is_near(pixel, colour):
    return all(abs(a - b) < 25 for a, b in zip(pixel, colour, strict=False))


@pytest.mark.parametrize("format", ["JPEG", "HEIF", "AVIF", "PNG", "WEBP"])
def test_a_photo_taken_sideways_stands_upright_and_tells_nothing_of_where(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Kodak of Porretta"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (44.0, 13.0, 0.0)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo = encoded(flag(), format, exif=exif.tobytes(), icc_profile=profile, xmp=b"<Porretta/>")

    converted = convert(photo)

    image = image_of(converted)
    assert image.size == (converted.width, converted.height) == (80, 120)
    assert is_near(image.getpixel((40, 10)), RED)
    assert is_near(image.getpixel((40, 110)), BLUE)
    for size, data in converted.files.items():
        assert b"Porretta" not in data
        assert not {"exif", "xmp", "icc_profile"} & set(image_of(converted, size).info)


def test_a_maps_small_print_keeps_every_pixel_and_screens_get_smaller_sizes():
    drawn = Image.new("RGB", (5000, 1000), (90, 160, 90))
    ImageDraw.Draw(drawn).text((2400, 500), "Abetaia, cota 887", fill=RED)
    converted = convert(encoded(drawn))
    assert image_of(converted).tobytes() == drawn.tobytes()
    assert image_of(converted, "page").size == (1280, 256)
    assert image_of(converted, "square").size == (320, 320)


@pytest.mark.parametrize(
    ("make", "colour"),
    [
        (lambda: encoded(flag(), "GIF", save_all=True, append_images=[flag().rotate(180)]), RED),
        (lambda: encoded(flag(), "MPO", save_all=True, append_images=[flag().rotate(180)]), RED),
        (lambda: encoded(flag().convert("CMYK"), "JPEG", icc_profile=b"torn"), RED),
        (lambda: encoded(Image.new("I;16", (9, 9), 32896)), (128, 128, 128)),
        (lambda: encoded(Image.new("RGBA", (9, 9), (*RED, 100))), (*RED, 100)),
        (lambda: encoded(Image.new("1", (9000, 1), 1)), (255, 255, 255)),
    ],
    ids=["animated", "two photos in one", "for print", "16 bits", "transparent", "a thread"],
)
def test_unusual_pictures_keep_their_colours(make, colour):
    assert is_near(image_of(convert(make())).convert("RGBA").getpixel((0, 0)), colour)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_panorama_with_no_end_marker_is_whole_and_one_cut_short_is_not(progressive):
    noise = Image.frombytes("RGB", (400, 40), random.Random(1).randbytes(400 * 40 * 3))
    for image in (flag(), noise):
        photo = encoded(image, "JPEG", progressive=progressive)
        assert convert(photo.removesuffix(b"\xff\xd9")) == convert(photo)
    with pytest.raises(Invalid, match="incomplete"):
        convert(photo[: len(photo) * 9 // 10])


def test_a_large_or_noisy_picture_is_shrunk_until_it_fits(monkeypatch):
    monkeypatch.setattr(worker, "FULL_PIXELS", 200 * 200)
    monkeypatch.setattr(worker, "FULL_BYTES", 10_000)
    noise = Image.frombytes("RGB", (400, 400), random.Random(1).randbytes(400 * 400 * 3))
    plain = worker._plain(Image.open(io.BytesIO(encoded(noise, "JPEG"))))
    assert plain.size == (200, 200)
    image, data = worker._full(plain, is_drawn=False)
    assert len(data) <= 10_000
    assert Image.open(io.BytesIO(data)).size == image.size


@pytest.mark.parametrize(
    ("make", "refusal", "cause"),
    [
        (lambda: b'<?xml version="1.0"?><svg onload="alert(1)"/>', Invalid, "SVG"),
        (lambda: b"", Invalid, "not a JPEG"),
        (lambda: encoded(flag(), "TIFF"), Invalid, "not a JPEG"),
        (lambda: PNG[: len(PNG) // 2], Invalid, "damaged"),
        (lambda: encoded(flag(), "JPEG")[:-150], Invalid, "damaged"),
        (lambda: encoded(flag(), "HEIF")[:-30], Invalid, "damaged"),
        (lambda: encoded(flag(), "AVIF")[:-30], Invalid, "damaged"),
        (lambda: png_claiming(9000, 8000), TooLarge, "70 megapixels"),
        (lambda: png_claiming(60_000, 60_000), TooLarge, "70 megapixels"),
    ],
)
def test_what_is_no_sound_picture_is_refused_with_its_cause(make, refusal, cause):
    with pytest.raises(refusal, match=cause):
        convert(make())


def test_a_decoder_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(converting, "SECONDS", 0.001)
    with pytest.raises(TooLarge, match="too heavy"):
        convert(PNG)


def test_a_server_with_no_heic_library_reads_the_rest_and_says_so(monkeypatch, tmp_path):
    (tmp_path / "pillow_heif.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert convert(PNG).width == convert(encoded(flag(), "AVIF")).width == 120
    with pytest.raises(Invalid, match="cannot read HEIC"):
        convert(encoded(flag(), "HEIF"))
