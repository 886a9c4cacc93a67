"""A file's bytes as text, whichever computer saved them."""

import re
from contextlib import suppress

import chardet
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.lib.text import composed
from characters.transfer import limits

# Unicode, and Excel's three kinds of CSV. Among all encodings, a short `JOÃO` passes for Romanian.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac_roman", "cp850"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")


def not_a_sheet() -> Invalid:
    return Invalid(
        _(
            "This is not a text, JSON, CSV or spreadsheet file. "
            "From a PDF or a Word document, copy the text and paste it."
        )
    )


def decode(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=limits.CHARACTERS, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise not_a_sheet()
    try:
        return tidy(data.decode(found["encoding"]))
    except UnicodeError:
        raise Invalid(_("The file's text is damaged. Save it again as UTF-8.")) from None


def tidy(text: str) -> str:
    """Normalises a text's line ends and accents, and checks its length and control characters."""
    if len(text) > limits.CHARACTERS:
        message = _("The text is too long: the limit is %(limit)d characters.")
        raise TooLarge(message % {"limit": limits.CHARACTERS})
    text = re.sub("\r{1,2}\n|[\r\x0b\x0c]", "\n", text.lstrip("\ufeff").rstrip("\x00\x1a"))
    if control := _CONTROL.search(text):
        if len(_CONTROL.findall(text)) > len(text) / 20:
            raise not_a_sheet()
        message = _("Line %(line)d has a character that is not text (%(code)s). Remove it.")
        line = text.count("\n", 0, control.start()) + 1
        raise Invalid(message % {"line": line, "code": f"U+{ord(control[0]):04X}"})
    return composed(text)


def mend_accents(text: str) -> str:
    """Mends UTF-8 that Excel opened as Windows-1252 and saved again, such as `AtenÃ§Ã£o`."""
    with suppress(UnicodeError):
        return tidy(text.encode("cp1252").decode())
    return text
