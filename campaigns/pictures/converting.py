"""Turns an uploaded file into the sizes that are stored, or says what is wrong with it."""

import io
import json
import re
import subprocess
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid, Refusal, TooLarge
from campaigns.pictures import worker

PIXEL_LIMIT = 70_000_000
SECONDS = 60
_SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF.{4}WEBP|.{4}ftyp(he|avi[fs]|m[is]f1)", re.DOTALL
)
# One at a time in each server process, which bounds their memory.
_turn = threading.Lock()


@dataclass(frozen=True)
class Converted:
    width: int
    height: int
    files: dict[str, bytes]  # by `Size`


def convert(data: bytes, covers: Sequence[Sequence[int]] = ()) -> Converted:
    """Makes a picture's stored sizes. It can take seconds, so call it outside any transaction.

    With `covers`, the data is a stored file, and those parts of it are painted over.
    """
    if not _SIGNATURE.match(data):
        if b"<svg" in data[:4096]:
            raise Invalid(_("SVG is not accepted. Save the drawing as PNG."), "file")
        raise Invalid(_("This file is not a JPEG, PNG, WebP, GIF, AVIF or HEIC picture."), "file")
    command = [sys.executable, "-P", worker.__file__, str(PIXEL_LIMIT), json.dumps(covers)]
    try:
        with _turn:
            run = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise _refusal(worker.NO_MEMORY) from None
    if run.returncode:
        raise _refusal(run.returncode)
    output = io.BytesIO(run.stdout)
    header = json.loads(output.readline())
    width, height = header["size"]
    return Converted(width, height, {name: output.read(n) for name, n in header["lengths"].items()})


def _refusal(status: int) -> Refusal:
    match status:
        case worker.TOO_MANY_PIXELS:
            message = _("This picture has too many pixels. The limit is %(limit)d megapixels.")
            return TooLarge(message % {"limit": PIXEL_LIMIT // 1_000_000}, "file")
        case worker.NO_MEMORY:
            message = _("This picture is too heavy for the server. Send a smaller copy.")
            return TooLarge(message, "file")
        case worker.NO_HEIC:
            return Invalid(_("This server cannot read HEIC. Send the photo as JPEG."), "file")
    return Invalid(_("This picture is damaged or incomplete. Save it again."), "file")
