import re
from datetime import UTC, datetime

import pytest
from django.conf import settings
from django.utils import timezone, translation

from campaigns.lib.dates import written


@pytest.mark.parametrize(
    ("language", "pattern", "text"),
    [
        ("pt-br", "DATE_FORMAT", "2 de janeiro de 2027"),
        ("pt-br", "D j M H:i", "sáb 2 jan 22:30"),
        ("en", "D j M H:i", "Sat 2 Jan 22:30"),
    ],
)
def test_days_and_months_have_capitals_only_in_english(language, pattern, text):
    with translation.override(language), timezone.override("America/Sao_Paulo"):
        assert written(datetime(2027, 1, 3, 1, 30, tzinfo=UTC), pattern) == text


def test_templates_leave_to_django_only_the_dates_that_are_all_numbers():
    with_names = re.compile(r"""\|date\b(?!:["'](SHORT_|c["']|Y-m-d|H:i))""")
    templates = (settings.BASE_DIR / "templates").rglob("*.html")
    assert [each.name for each in templates if with_names.search(each.read_text("utf-8"))] == []
