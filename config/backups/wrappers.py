"""Opens a backup that a browser has unzipped, or that someone has zipped again."""

import gzip
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

_MOST_LAYERS = 3


class MustUnzipError(Exception):
    """The zip holds several files, has a password, or is packed in an unusual way."""


@contextmanager
def unwrapped(file: IO[bytes]) -> Iterator[IO[bytes]]:
    with ExitStack() as layers:
        for _layer in range(_MOST_LAYERS):
            start = file.read(2)
            file.seek(0)
            if start == b"\x1f\x8b":
                file = cast(IO[bytes], layers.enter_context(gzip.open(file)))
            elif start == b"PK":
                file = layers.enter_context(_only_file_in(file))
        yield file


def _only_file_in(file: IO[bytes]) -> IO[bytes]:
    try:
        folder = ZipFile(file)
    except BadZipFile as error:
        raise EOFError from error  # A zip's list of files is at its end.
    # macOS adds hidden files of its own.
    names = [name for name in folder.namelist() if name.rpartition("/")[2][:1] not in ("", ".")]
    if len(names) != 1 or folder.getinfo(names[0]).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise MustUnzipError
    try:
        return folder.open(names[0])
    except RuntimeError as error:
        raise MustUnzipError from error
