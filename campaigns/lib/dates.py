"""Dates with the names of their days and months, as the reader's language writes them."""

from datetime import date, datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import get_language


def written(when: date, pattern: str = "DATE_FORMAT") -> str:
    """Formats a date. Django's Portuguese has capitals that it should not, and misspells "sáb"."""
    if isinstance(when, datetime) and timezone.is_aware(when):
        when = timezone.localtime(when)
    text = date_format(when, pattern)
    return text.lower().replace("sab ", "sáb ") if get_language().startswith("pt") else text
