import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rolls.checks.free import roll_free
from rolls.history.index.indexing import catch_up
from rolls.history.paging import PAGE_SIZE
from tests.cast import Api, signed_in
from tests.characters.story import url
from tests.rolls.history.saga import found, ids, made_up, rolled, visit


@pytest.mark.parametrize("query", [{}, {"q": "granada"}])
def test_paging_while_rolls_arrive_has_no_repeat_and_no_gap(cast, query):
    made = [roll_free(by=cast.ana, expression="1d6 granada") for _ in range(7)]
    api, read, cursor = Api(cast.bia), [], ""
    while cursor is not None:
        answer = api.get("rolls", limit=3, cursor=cursor, **query).json()
        read += [item["id"] for item in answer["items"]]
        cursor = answer["next"]
        roll_free(by=cast.ana, expression="1d6 granada")
    assert read == ids(*reversed(made))


def test_older_keeps_the_filters_and_leads_to_the_first_roll(cast):
    first, *_ = (rolled(cast.ana, cast.driver) for _ in range(PAGE_SIZE + 1))
    page = visit(cast, cast.bia, "log", skill="pilotagem")
    cursor = page.context["found"].next

    assert str(first.id) not in page.text
    assert f"?skill=pilotagem&amp;cursor={cursor}" in page.text
    assert str(first.id) in visit(cast, cast.bia, "log", skill="pilotagem", cursor=cursor).text


@pytest.mark.parametrize("query", [{}, {"q": "conceicao"}])
def test_secret_rolls_make_no_short_page_and_no_further_one(cast, query):
    rolled(cast.gm, cast.driver, visibility="secret")
    first = rolled(cast.ana, cast.driver)
    rolled(cast.gm, cast.driver, visibility="secret")
    second = rolled(cast.ana, cast.driver)

    answer = Api(cast.bia).get("rolls", limit=2, **query).json()

    assert ([item["id"] for item in answer["items"]], answer["next"]) == (ids(second, first), None)


def test_a_secret_entry_is_no_better_a_cursor_than_a_made_up_one(cast):
    secret = rolled(cast.gm, cast.driver, visibility="secret")
    answers = [Api(cast.bia).get("rolls", cursor=each) for each in (secret.id, made_up(), "x")]
    assert {(each.status_code, each.text) for each in answers} == {(422, answers[0].text)}
    assert found(cast.gm, cursor=secret.id) == []


@pytest.mark.parametrize(
    "query",
    [
        *({"limit": limit} for limit in (0, 201, "many", 10**30)),
        *({"q": q} for q in ("x" * 201, "a\x00b", " ".join(f"w{n}" for n in range(21)))),
        *({"since": day} for day in ("0001-01-01", "9999-12-31", "soon")),
        *({"zone": zone} for zone in ("Mars/Olympus", "../../etc", "America", "x" * 5000)),
        {"since": "2026-02-02", "until": "2026-02-01"},
        {"mission": "7"},
        {"outcome": "glory"},
    ],
)
def test_a_bad_query_is_refused_and_names_its_field(cast, query):
    answer = Api(cast.ana).get("rolls", **query)
    assert answer.status_code == 422
    assert answer.json()["errors"][0]["field"] == list(query)[-1]


def test_a_bad_filter_keeps_what_was_typed(cast):
    page = visit(cast, cast.ana, "log", q="jipe", since="2026-02-02", until="2026-02-01")
    assert page.status_code == 422
    assert 'value="jipe"' in page.text
    assert "The last day comes before the first." in page.text


@pytest.mark.parametrize("seat", ["gm", "bia"])
@pytest.mark.parametrize("name, query", [("log", {}), ("log", {"q": "con"}), ("statistics", {})])
def test_size_and_queries_do_not_grow_with_the_log(cast, seat, name, query):
    client, costs = signed_in(getattr(cast, seat)), []
    for count in (PAGE_SIZE + 1, 3 * PAGE_SIZE):
        for _ in range(count):
            rolled(cast.ana, cast.driver)
        catch_up(cast.campaign.id)
        client.get(url(cast, f"history:{name}"))  # The first visit reads the state.
        with CaptureQueriesContext(connection) as queries:
            page = client.get(url(cast, f"history:{name}"), query)
        costs.append((len(queries), len(page.content)))
    assert costs[0][0] == costs[1][0] <= 14
    assert costs[1][1] < costs[0][1] * 1.01
