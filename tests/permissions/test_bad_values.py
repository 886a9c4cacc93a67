"""The table's valid requests, with one field at a time spoilt."""

import re
from contextlib import ExitStack
from unittest import mock

import pytest
from django.http import QueryDict

from campaigns.models import Campaign
from tests.permissions.table import ROWS
from tests.permissions.visits import Call, succeeded, told, undone
from tests.permissions.world import MARKUP, TAG
from tests.pictures.samples import PNG

pytestmark = [pytest.mark.django_db, pytest.mark.bad_values]

# A picture is sent as a file, with no field to spoil.
PAGES = [row for row in ROWS if row.allowed and not row.route.is_api and row.body != PNG]
TOO_LONG = "x" * 60_000
BAD_VALUES = {
    "missing": None,
    "empty": "",
    "a huge number": "9" * 30,
    "past 16 bits": "40000",
    "a negative number": "-1",
    "other digits": "٣²",
    "endless digits": "1" * 5000,
    "very long": TOO_LONG,
    "a malformed id": "00000000-0000-0000-0000-00000000000g",
    "NUL": "a\x00",
    "broken Unicode": b"\xed\xa0\x80",
    "markup": MARKUP + "%s{0}\r\n",
}
# The rest are sent as the page's script sends them, which costs no whole page for each refusal.
WITHOUT_SCRIPT = ("missing", "a huge number", "markup")
ON_EVERY_FORM = {"csrfmiddlewaretoken", "key"}


def fields_read(site, call, who):
    """Every field that the view looks for, so that a new one is tried without being listed."""
    read = []

    def spy(method):
        def noting(self, name, *more):
            read.append((self, name))
            return method(self, name, *more)

        return noting

    with undone(), ExitStack() as spies:
        for name in ("__getitem__", "__contains__", "getlist"):
            spies.enter_context(mock.patch.object(QueryDict, name, spy(getattr(QueryDict, name))))
        response = site.send(call, who)
    assert succeeded(response), told(response)
    request = response.wsgi_request
    fields = [("query", name) for name in call.query] + [("body", name) for name in call.body or ()]
    fields += [("query", name) for source, name in read if source is request.GET]
    if call.method == "POST":
        fields += [("body", name) for source, name in read if source is request.POST]
    # One of `skills.frieza`, `skills.medicina`… stands for them all.
    kinds = {(part, re.sub(r"^\d+-|[.-].*", "", name)): name for part, name in reversed(fields)}
    return [(part, name) for (part, _), name in kinds.items() if name not in ON_EVERY_FORM]


def shows_markup(response):
    return "html" in response.get("Content-Type", "") and TAG in response.shown


def fault_with(site, call, who, kind):
    headers = {} if kind in WITHOUT_SCRIPT else {"HX-Request": "true"}
    with undone():
        response = site.send(call, who, **headers)
        if response.status_code >= 500:
            return told(response)
        if kind in ("NUL", "broken Unicode") and response.status_code != 422:
            return "let through"
        if kind == "very long" and succeeded(response) and TOO_LONG in str(site.contents()):
            return "stored, with no limit"
        return "shown as markup" if shows_markup(response) else None


@pytest.mark.parametrize("name", dict.fromkeys(row.name for row in PAGES))
def test_a_bad_value_in_any_field_never_breaks_the_server(site, name):
    tried, wrong = set(), []
    for row in (row for row in PAGES if row.name == name):
        who = row.allowed[-1]
        with site.ready_for(row) as things:
            call = site.call(row, things, who)
            values = BAD_VALUES | {"the wrong kind of id": things["invitation"]}
            for part, field in fields_read(site, call, who):
                # A route's later rows repeat a field only where they send it themselves.
                if (row.method, part, field) in tried and field not in (getattr(call, part) or ()):
                    continue
                tried.add((row.method, part, field))
                for kind, value in values.items():
                    if fault := fault_with(site, call.but(part, field, value), who, kind):
                        wrong.append(f"{row}: {field}, {kind}: {fault}")
    assert not wrong, "\n".join(wrong)


def columns_with_markup(contents):
    return {
        (table, column)
        for table, rows in contents.items()
        for row in rows
        for column, value in enumerate(row)
        if "x-raid" in str(value)
    }


@pytest.mark.parametrize("row", [row for row in PAGES if TAG in str(row.body)], ids=str)
def test_typed_markup_comes_back_as_text(site, row):
    """test_who_may.py opens every page of a world with markup in all that can hold it.

    So it is enough here that the markup went nowhere new, and that notices and the log escape it.
    """
    who = row.allowed[-1]
    with site.ready_for(row) as things:
        before = site.contents()
        answers = [site.send(site.call(row, things, who), who)]
        if answers[0].status_code == 302:
            answers.append(site.follow(answers[0]))
        after = site.contents()
        if row.name in ("games:new", "games:edit") and row.stores:
            # The world plays a built-in game, so the new one's pages are opened here.
            campaign = Campaign.objects.get(game_file__contains="x-raid")
            paths = ("", "rules/", "sheets/", "history/", "history/statistics/", "people/")
            visits = (Call("GET", f"/c/{campaign.id}/{path}", {}) for path in paths)
            answers += [site.send(visit, who) for visit in visits]
        else:
            assert columns_with_markup(after) == columns_with_markup(before)
        if after["rolls_entry"] != before["rolls_entry"]:
            table = Call("GET", f"/c/{things['campaign']}/", {})
            answers += [site.send(table, viewer) for viewer in ("gm", "owner")]
    assert all(map(succeeded, answers))
    assert not any(map(shows_markup, answers))
