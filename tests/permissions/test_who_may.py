"""Every route and method, tried by six kinds of people."""

from dataclasses import replace
from uuid import UUID, uuid4

import pytest

from tests.permissions.rows import NAME_OF_A_THING, PEOPLE, ROUTES
from tests.permissions.table import NOT_A_PAGE, ROWS
from tests.permissions.visits import is_sent_to_sign_in, succeeded, told
from tests.permissions.world import TAG

pytestmark = [pytest.mark.django_db, pytest.mark.once]

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
JUNK = (b"{not json", b"note=%00", b'{"note": "\xff"}')
BY_ADDRESS = {row.route.pattern: row for row in reversed(ROWS)}.values()
IN_A_CAMPAIGN = [row for row in ROWS if row.is_in_a_campaign]


def test_the_table_has_every_route_and_no_other():
    assert {row.name for row in ROWS} | NOT_A_PAGE == set(ROUTES)


def is_refused(row, who, response):
    if row.name in ("pictures:picture", "maps:picture"):
        return response.status_code == 404
    if who == "anonymous" and row.allowed:
        return response.status_code == 401 if row.route.is_api else is_sent_to_sign_in(response)
    if who == "outsider" and row.is_in_a_campaign:
        return response.status_code == 404
    return response.status_code in ((403, 404) if row.unknown else (403,))


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_those_who_may_succeed_and_the_rest_are_refused_and_change_nothing(site, row):
    wrong = []
    with site.ready_for(row) as things:
        before = site.contents()
        for who in PEOPLE:
            response, changed = site.attempt(site.call(row, things, who), who, before)
            if who in row.allowed:
                must_store = row.method == "POST" and row.stores
                is_right = succeeded(response) and (changed or not must_store)
            else:
                is_right = is_refused(row, who, response) and not changed
            if not is_right:
                wrong.append(f"{who}: {told(response)}, changing {changed}")
            if "html" in response.get("Content-Type", "") and TAG in response.shown:
                wrong.append(f"{who} is shown someone's text as markup")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("row", BY_ADDRESS, ids=lambda row: row.name)
def test_a_method_that_the_table_lacks_is_not_allowed(site, row):
    listed = {each.method for each in ROWS if each.route.pattern == row.route.pattern}
    with site.ready_for(row) as things:
        call = site.call(row, things, "gm")
        answers = {
            method: site.send(replace(call, method=method), "gm").status_code
            for method in METHODS
            if method not in listed
        }
    assert answers == dict.fromkeys(answers, 405)


@pytest.mark.parametrize(
    "row", [row for row in BY_ADDRESS if row.is_in_a_campaign], ids=lambda row: row.name
)
def test_an_outsider_gets_404_whatever_the_method_or_body(site, row):
    with site.ready_for(row) as things:
        call, before = site.call(row, things, "outsider"), site.contents()
        calls = [replace(call, method=method) for method in (*METHODS, "HEAD")]
        calls += [replace(call, method="POST", body=junk) for junk in JUNK]
        for each in calls:
            response, changed = site.attempt(each, "outsider", before)
            assert (response.status_code, changed) == (404, []), each


def ids_named_by(row):
    return {*row.ids.split(), *NAME_OF_A_THING.findall(f"{row.query} {row.body}")}


@pytest.mark.parametrize("row", [row for row in IN_A_CAMPAIGN if ids_named_by(row)], ids=str)
def test_another_campaigns_gm_can_do_nothing_with_an_id_of_ours(site, row):
    """They use their own campaign and their own ids, all but one."""
    with site.ready_for(row, site.theirs) as theirs:
        before = site.contents()

        def attempt(**swapped):
            return site.attempt(site.call(row, theirs | swapped, "outsider"), "outsider", before)

        assert succeeded(attempt()[0])
        for name in ids_named_by(row):
            if not isinstance(site.ours.things.get(name), UUID):
                continue
            response, changed = attempt(**{name: site.ours[name]})
            assert not changed, name
            assert "Ours" not in response.shown, name
            if response.status_code < 400 and row.method == "GET" and name not in row.ids.split():
                # A filter or a preselection, which an unknown id leaves without effect.
                assert attempt(**{name: uuid4()})[0].status_code == response.status_code, name
            else:
                assert 400 <= response.status_code < 500, f"{name}: {told(response)}"
