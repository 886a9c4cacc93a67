import pytest

from config.backups import archive
from tests.pictures.samples import encoded, flag

pytestmark = pytest.mark.once
PIN = """
from campaigns.models import Member
from campaigns.pictures.converting import convert
from campaigns.pictures.places import pin_picture
from campaigns.pictures.storing import store_picture
gm = Member.objects.filter(role="gm").first()
picture = store_picture(by=gm, converted=convert(open("map.png", "rb").read()), description="Pó")
pin_picture(by=gm, picture_ids=[picture.id])
"""
PINNED = """
from hashlib import sha256
from campaigns.pictures.models import Pin
for pin in Pin.objects.filter(picture__description="Pó"):
    for file in pin.picture.files.order_by("size"):
        print(pin.picture.url, file.size, bytes(file.data[:4]), sha256(file.data).hexdigest())
"""


def test_a_campaign_with_pictures_moves_to_postgresql_and_back_whole(with_demo, install):
    (first, _play), postgres, last = with_demo(), install("postgres"), install()
    (first.folder / "map.png").write_bytes(encoded(flag((1600, 900))))
    files = first.run("shell", "-v0", "-c", PIN + PINNED)
    assert files.count("b'RIFF'") == 3
    for source, target in ((first, postgres), (postgres, last)):
        source.run("backup", target.folder / "moved.quartel")
        target.run("restore", "moved.quartel")
        assert target.run("shell", "-v0", "-c", PINNED) == files


def test_a_restore_holds_few_pictures_in_memory(tmp_path):
    files = archive.Rows("pictures.picturefile", ["data"], [[bytes(4_000_000)]] * 3)
    archive.write(tmp_path / "backup", archive.Contents(archive.Header(set(), "key"), [files]))
    assert [len(batch.values) for batch in archive.batches(tmp_path / "backup")] == [1, 1, 1]
