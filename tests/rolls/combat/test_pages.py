import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.slices import forget_everything
from rolls.checks.rolling import roll
from rolls.combat import acting, props
from rolls.combat.dying import confirm_death, roll_dying
from rolls.routes import combat
from tests.cast import make_character, signed_in
from tests.rolls.combat.skirmish import attack, fight, hurt, table_of, url
from tests.rolls.play import HIGH, LOW, log_of, marsh

FIELDS = [
    "amount",
    "note",
    "skill",
    "seen",
    "characters",
    "reactor",
    "difficulty",
    "distance",
    "weapon_range",
    "dice",
    "maximum",
    "movement",
    "fate",
    "duration",
    "hours",
    "days",
    "condition",
    "name",
    "dno",
    "ip",
    "maker",
    "weakness",
    "vulnerable_to",
    "blow",
    "final",
    "other",
    "other_final",
    "replaces",
    "hit",
    "character",
    "test",
]


@pytest.fixture
def routes(borrower):
    """Every address of a fight, with a fight under way and the sentry down."""
    cast = borrower
    fight(cast, (cast.scout, HIGH), (cast.sentry, LOW))
    attack(cast, cast.scout, cast.sentry, dice=[HIGH, LOW])
    hurt(cast, cast.sentry, 12)
    door = props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=5))
    ids = {"character_id": cast.sentry.id, "prop_id": door.id, "hit_id": door.id}
    aim = acting.Aim(target_ids=[door.id])
    ids["attack_id"] = acting.attack_with(by=cast.gm, character_id=cast.scout.id, aim=aim).attack.id

    def named(patterns, wanted=()):
        for each in patterns:
            taken = [*wanted, *(ids[key] for key in each.pattern.converters if key in ids)]
            if hasattr(each, "url_patterns"):
                yield from named(each.url_patterns, taken)
            else:
                yield url(cast, f"combat:{each.name}", *taken)

    return list(named(combat.urlpatterns))


@pytest.mark.parametrize(("who", "status"), [("ana", 403), ("spectator", 403), ("outsider", 404)])
def test_only_the_gm_runs_the_fight(borrower, routes, who, status):
    client, before = signed_in(getattr(borrower, who)), len(log_of(borrower.gm))
    form = {"duration": 1, "dno": 1}
    for route in routes:
        answers = {client.get(route).status_code, client.post(route, form).status_code}
        assert answers - {405} == {status}, route
    assert len(log_of(borrower.gm)) == before


@pytest.mark.parametrize("junk", ["", "\x00", "9" * 5000, "-1", "1e9", "<b>", "٣"])
def test_junk_in_any_field_is_never_a_server_error(borrower, routes, junk):
    gm, form = signed_in(borrower.gm), dict.fromkeys(FIELDS, junk)
    for route in routes:
        assert gm.get(route, dict.fromkeys(FIELDS, junk[:50])).status_code < 500, route
        assert gm.post(route, form).status_code < 500, route


def test_every_dialog_is_also_a_page(borrower, routes):
    gm = signed_in(borrower.gm)
    answers = [gm.get(route, {"character": borrower.driver.id}).status_code for route in routes]
    assert set(answers) == {200, 405}


def queries(work):
    with CaptureQueriesContext(connection) as captured:
        work()
    return len(captured)


@pytest.mark.parametrize("who", ["gm", "ana"])
def test_the_tables_queries_do_not_grow_with_the_fight(borrower, routes, who):
    cast, client = borrower, signed_in(getattr(borrower, who))

    def load_afresh():
        forget_everything()
        client.get(url(cast, "table:table"))

    attack(cast, cast.driver, cast.sentry, dice=[HIGH, LOW])
    small = queries(load_afresh)
    for number in range(6):
        soldier = make_character(cast.campaign, f"Soldier {number}", {"resistencia": 2})
        fight(cast, (soldier, LOW))
        attack(cast, soldier, cast.driver, dice=[HIGH, LOW])
        hurt(cast, soldier, 3 * number)
        props.make_prop(by=cast.gm, design=props.Design(name="Crate", dno=5))
    assert queries(load_afresh) == small


def test_a_wound_costs_a_plain_roll_no_query(cast):
    def plain_roll():
        roll(by=cast.ana, character_id=cast.driver.id, terms=marsh())

    plain_roll()
    unhurt = queries(plain_roll)
    hurt(cast, cast.driver, 3)
    plain_roll()  # It reads the wound into the state.
    assert queries(plain_roll) == unhurt


@pytest.mark.parametrize(("damage", "shown"), [(0, "10"), (3, "7/10"), (15, "−5/10")])
def test_a_sheet_shows_its_wounds(mhanan, damage, shown):
    hurt(mhanan, mhanan.driver, damage)
    sheet = signed_in(mhanan.ana).get(url(mhanan, "characters:sheet", mhanan.driver.id))
    assert f'<dd id="hit-points">{shown}</dd>' in sheet.text


def test_numbers_below_zero_have_a_true_minus_sign(mhanan):
    for character in (mhanan.driver, mhanan.sentry):
        character.skills.filter(key="int").update(level=-3)
    hurt(mhanan, mhanan.driver, 22)
    roll_dying(by=mhanan.gm, character_id=mhanan.driver.id, faces=[2, 2])
    sheet = signed_in(mhanan.ana).get(url(mhanan, "characters:sheet", mhanan.driver.id)).text
    for page in (table_of(mhanan.gm), table_of(mhanan.ana), sheet):
        assert "−" in page and not re.search(r"[> ]-\d", page)


def test_a_memorial_shows_no_wounds(mhanan):
    hurt(mhanan, mhanan.driver, 15)
    confirm_death(by=mhanan.gm, character_id=mhanan.driver.id)
    sheet = signed_in(mhanan.ana).get(url(mhanan, "characters:sheet", mhanan.driver.id))
    assert '<dd id="hit-points">10</dd>' in sheet.text
