"""A program that reads a picture's file, and writes a line of JSON and each size as WebP.

It runs apart from the server, so that a decoder that crashes, hangs or runs out of memory takes
nothing with it, and so that the system serves play first.
"""

import contextlib
import hashlib
import io
import json
import math
import os
import sys

from PIL import AvifImagePlugin, ExifTags, Image, ImageCms, ImageOps

if sys.platform != "win32":
    import resource

MEMORY_BYTES = 1_500_000_000
FULL_PIXELS, FULL_SIDE, FULL_BYTES = 4096 * 4096, 8192, 5_000_000
PAGE_SIDE, SQUARE_SIDE = 1280, 320
LOSSLESS_BYTES = 2_000_000
COVER_COLOUR = "#26261f"
# How many pixels a colour may have bled, as a picture was shrunk or was compressed with loss.
RESAMPLING_REACH, COMPRESSION_REACH = 3, 16
_LOSSLESS_WEBP = b"VP8L"
# Exit statuses. Any other failure is a damaged file.
TOO_MANY_PIXELS, NO_MEMORY, NO_HEIC = 3, 4, 5
_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"


def _open(data: bytes) -> Image.Image:
    formats = ["JPEG", "PNG", "WEBP", "GIF"]
    first_box = data[: int.from_bytes(data[:4])] if data[4:8] == b"ftyp" else b""
    if b"avif" in first_box or b"avis" in first_box:
        AvifImagePlugin.DEFAULT_MAX_THREADS = 1
        formats = ["AVIF"]
    elif first_box:
        try:
            import pillow_heif  # noqa: PLC0415
        except ImportError:
            sys.exit(NO_HEIC)
        pillow_heif.register_heif_opener(thumbnails=False, decode_threads=1)
        formats = ["HEIF"]
    return Image.open(io.BytesIO(data), formats=formats)


def _with_end_marker(jpeg: bytes) -> bytes:
    """Adds the end marker that some phones omit, and refuses a JPEG that is really cut short."""

    def pixels_with(filler: bytes) -> bytes:
        return hashlib.sha256(_open(jpeg + filler * 64 + _JPEG_END).tobytes()).digest()

    if pixels_with(b"\x00") != pixels_with(b"\xaa"):
        raise OSError("The JPEG is cut short.")
    return jpeg + _JPEG_END


def _scaled(image: Image.Image, scale: float) -> tuple[int, int]:
    return max(1, int(image.width * scale)), max(1, int(image.height * scale))


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return image.point(lambda value: value / 257).convert("L")
    if image.mode in ("P", "PA", "1", "LA") or "transparency" in image.info:
        return image.convert("RGBA" if image.has_transparency_data else "RGB")
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Converts an image to sRGB, since its colour profile is dropped with the other metadata."""
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError):
            source, srgb = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, source, srgb, outputMode=mode) or image
    return image.convert(mode)


def _plain(image: Image.Image) -> Image.Image:
    """Returns the first frame at the full size, upright and with no metadata."""
    by_area = math.sqrt(FULL_PIXELS / (image.width * image.height))
    scale = min(1, by_area, FULL_SIDE / max(image.size))
    size = _scaled(image, scale)
    image.draft(None, size)
    image.load()
    orientation = image.getexif().get(ExifTags.Base.Orientation)
    profile = image.info.get("icc_profile")
    image = _in_eight_bits(image)
    if scale < 1:
        image = image.resize(size, Image.Resampling.LANCZOS)
    image = _in_srgb(image, profile)
    image.info = {}
    if orientation in range(2, 9):
        image.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _webp(image: Image.Image, quality: int, *, lossless: bool = False) -> bytes:
    file = io.BytesIO()
    image.save(file, "WEBP", quality=quality, lossless=lossless, method=1 if lossless else 2)
    return file.getvalue()


def _full(image: Image.Image, is_drawn: bool) -> tuple[Image.Image, bytes]:
    """Encodes the full size. A drawing stays lossless if it can, or small print would smear."""
    if is_drawn and len(exact := _webp(image, 20, lossless=True)) <= LOSSLESS_BYTES:
        return image, exact
    while len(data := _webp(image, 85)) > FULL_BYTES:
        image = image.resize(_scaled(image, 0.9 * math.sqrt(FULL_BYTES / len(data))))
    return image, data


def _paint_over(image: Image.Image, covers: list[list[int]], margin: int) -> None:
    """Paints each cover, which is in millionths of the sides, and `margin` pixels round it."""
    for cover in covers:
        left, top, right, bottom = (n * image.size[at % 2] / 1e6 for at, n in enumerate(cover))
        near = (math.floor(each) - margin for each in (left, top))
        far = (math.ceil(each) + margin for each in (right, bottom))
        image.paste(COVER_COLOUR, (*near, *far))  # type: ignore[arg-type]


def _convert(data: bytes, most_pixels: int, covers: list[list[int]]) -> None:
    opened = _open(data)
    if opened.width * opened.height > most_pixels:
        sys.exit(TOO_MANY_PIXELS)
    if opened.format in ("JPEG", "MPO") and data.rfind(_JPEG_END) < data.rfind(_JPEG_SCAN):
        opened = _open(_with_end_marker(data))
    is_drawn, image = opened.format in ("PNG", "GIF", "WEBP"), _plain(opened)
    if covers:
        is_drawn = data[12:16] == _LOSSLESS_WEBP
        _paint_over(image, covers, RESAMPLING_REACH if is_drawn else COMPRESSION_REACH)
    image, full = _full(image, is_drawn)
    size, files = image.size, {"full": full}
    if max(size) > PAGE_SIDE:
        smaller = _scaled(image, PAGE_SIDE / max(size))
        page = image.resize(smaller, Image.Resampling.LANCZOS, reducing_gap=2)
        files["page"] = _webp(page, 80)
    side = min(SQUARE_SIDE, *size)
    # Faces are in the upper part of a tall picture.
    files["square"] = _webp(ImageOps.fit(image, (side, side), centering=(0.5, 0.2)), 80)
    header = {"size": size, "lengths": {name: len(file) for name, file in files.items()}}
    sys.stdout.buffer.write(b"".join([json.dumps(header).encode(), b"\n", *files.values()]))


def main() -> None:
    if sys.platform != "win32":
        os.nice(5)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    try:
        _convert(sys.stdin.buffer.read(), int(sys.argv[1]), json.loads(sys.argv[2]))
    except Image.DecompressionBombError:
        sys.exit(TOO_MANY_PIXELS)
    except MemoryError:
        sys.exit(NO_MEMORY)


if __name__ == "__main__":
    main()
