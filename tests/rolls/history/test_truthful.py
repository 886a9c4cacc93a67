"""The history says what happened, and claims no more than it can show."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.utils import translation
from django.utils.formats import date_format

from campaigns import missions
from characters.points.missions import start_mission
from characters.sheets.npcs import create_npc, edit_npc
from rolls.checks.free import roll_free
from rolls.combat import dying, wounds
from rolls.display import markup
from rolls.models import Entry
from rolls.obstacles import rulings
from tests.cast import signed_in
from tests.characters.story import url
from tests.rolls.combat import skirmish
from tests.rolls.history.saga import exported, found, ids, rolled, visit
from tests.rolls.history.test_finding import rolled_at
from tests.rolls.history.test_forum import copied
from tests.rolls.history.test_spreadsheet import download, rows_of
from tests.rolls.history.test_verify import run
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, ask, dice, marsh, sneaking_past


def edit_in_the_database(entry, **columns):
    """The table refuses updates, so the row is taken out and put back."""
    row = Entry.objects.get(id=entry.id)
    Entry.objects.filter(id=row.id)._raw_delete(connection.alias)
    vars(row).update(columns)
    Entry.objects.bulk_create([row])


def latest(cast):
    return cast.campaign.entries.latest("position")


@pytest.mark.parametrize("edited", ["the roll", "its sealed part", "its ruling"])
def test_a_permalink_does_not_vouch_for_a_row_that_was_edited(cast, edited):
    rolled(cast.ana, cast.driver)
    roll = rolled(cast.gm, cast.scout, LOW, HIGH, terms=sneaking_past(cast.sentry))
    rulings.overrule(by=cast.gm, entry_id=roll.id, outcome="agent", note="Sorte")
    ruling = latest(cast)
    intact = visit(cast, cast.bia, "entry", roll.id).text
    assert roll.digest[:16] in intact and "says nothing of other entries" in intact

    if edited == "its sealed part":
        edit_in_the_database(roll, sealed={})
    else:
        row = roll if edited == "the roll" else ruling
        edit_in_the_database(row, facts=row.facts | {"note": "Forged"})

    page = visit(cast, cast.bia, "entry", roll.id).text
    assert "changed outside Quartel" in page
    assert roll.digest[:16] not in page and "og:description" not in page
    assert visit(cast, cast.bia, "copy_entry", roll.id).status_code == 422


@pytest.mark.parametrize("visibility", ["public", "secret"])
def test_verify_tells_what_became_of_a_roll_after_its_post(cast, tmp_path, visibility):
    roll = rolled(cast.gm, cast.driver, HIGH, LOW, visibility=visibility)
    if visibility == "secret":
        rulings.reveal(by=cast.gm, entry_id=roll.id)
    posted = latest(cast).digest[:16]
    assert "Later" not in run(tmp_path, exported(cast.bia), "--fingerprint", posted)
    rulings.overrule(by=cast.gm, entry_id=roll.id, outcome="failure", note="No fuel")
    rulings.void(by=cast.gm, entry_id=roll.id, note="Wrong skill")

    said = run(tmp_path, exported(cast.bia), "--fingerprint", posted)

    assert re.search(r"(?s)Success.*Later.*Failure.*No fuel.*Voided.*Wrong skill", said)


def test_search_finds_a_roll_by_its_number_or_fingerprint(cast):
    first, second = rolled(cast.ana, cast.driver, note="2 jipes"), rolled(cast.ana, cast.driver)
    secret = rolled(cast.gm, cast.driver, visibility="secret")

    assert found(cast.bia, q="#2") == found(cast.bia, q=second.digest[:16].upper()) == ids(second)
    assert found(cast.bia, q=f"Entry 1, fingerprint {first.digest[:16]}") == ids(first)
    assert found(cast.bia, q="#3") == found(cast.bia, q=secret.digest[:16]) == []
    assert found(cast.bia, q="#" + "9" * 30) == []
    assert found(cast.gm, q=secret.digest[:16]) == ids(secret)

    rulings.reveal(by=cast.gm, entry_id=secret.id)

    assert found(cast.bia, q="#3") == found(cast.bia, q=latest(cast).digest[:16]) == ids(secret)
    assert found(cast.bia, q=secret.digest[:16]) == []


def test_search_finds_what_a_card_says_in_either_language(cast):
    failed = rolled(cast.ana, cast.driver, MIDDLE, HIGH)
    rolled(cast.ana, cast.driver, MIDDLE, HIGH, visibility="blind")
    skirmish.fight(cast, (cast.scout, HIGH), (cast.sentry, LOW))
    initiative = latest(cast)
    skirmish.hurt(cast, cast.scout, 3)

    assert found(cast.bia, q="iniciativa") == found(cast.bia, q="initiative") == ids(initiative)
    assert found(cast.bia, q="dano tiao") == found(cast.bia, q="damage") == ids(latest(cast))
    assert found(cast.bia, q="fracasso") == found(cast.bia, q="failure") == ids(failed)


def test_search_knows_missions_and_npcs_by_the_names_that_they_have_now(cast):
    rolled(cast.ana, cast.driver)
    mission = start_mission(by=cast.gm, name="Ponte")
    sneak = rolled(cast.gm, cast.scout, terms=sneaking_past(cast.sentry))
    missions.rewrite(by=cast.gm, mission_id=mission.id, name="Operação Encore", briefing="")
    edit_npc(by=cast.gm, npc_id=cast.sentry.id, name="Cabo Fritz", levels={})
    create_npc(by=cast.gm, name="Fritz Gestapo", levels={}, hidden=True)

    for words in ("operacao", "encore tiao", "fritz", "sentinela"):
        assert found(cast.bia, q=words) == ids(sneak)
    assert found(cast.bia, q="encore conceicao") == []


def test_a_natural_18_belongs_to_the_side_that_threw_it(cast):
    terms = sneaking_past(cast.driver, passive=False, reactor_skill="atencao")
    duel = ids(rolled(cast.gm, cast.scout, LOW, BEST, terms=terms))

    def eighteens(**query):
        return found(cast.gm, outcome="natural_18", **query)

    assert eighteens(character=cast.scout.id) == eighteens(skill="camuflagem") == []
    assert eighteens(character=cast.driver.id) == eighteens(skill="atencao") == duel
    assert eighteens(character=cast.driver.id, skill="atencao") == eighteens() == duel


def test_a_shared_day_is_the_same_day_for_a_friend_in_lisbon(cast):
    late = rolled_at(cast, datetime(2026, 3, 7, 22, 30, tzinfo=ZoneInfo("America/Sao_Paulo")))
    ana, bia = signed_in(cast.ana), signed_in(cast.bia)
    ana.cookies["zone"], bia.cookies["zone"] = "America%2FSao_Paulo", "Europe%2FLisbon"
    form = ana.get(url(cast, "history:log")).text
    (zone,) = re.findall(r'name="zone" value="(.*?)"', form)

    saturday = {"since": "2026-03-07", "until": "2026-03-07", "zone": zone}
    page = bia.get(url(cast, "history:log"), saturday).text

    assert str(late.id) in page and "Days are counted in America/Sao_Paulo." in page


def test_the_csv_names_who_was_hurt_and_keeps_every_face(cast):
    skirmish.fight(cast, (cast.scout, HIGH), (cast.sentry, MIDDLE), (cast.driver, LOW))
    skirmish.hurt(cast, cast.scout, 3)
    with dice([2, 5]):
        wounds.hurt(by=cast.gm, character_id=cast.scout.id, amount="2d6 granada")
    rulings.void(by=cast.gm, entry_id=latest(cast).id)
    with dice([1, 6]):
        roll_free(by=cast.ana, expression="2d6kh1")

    initiative, plain, thrown, void, free = rows_of(download(cast.gm))

    assert "Conceição: 1 2 2" in initiative["Details"]
    assert [row["Character"] for row in (plain, thrown, void)] == ["Tião"] * 3
    assert (thrown["Skill"], thrown["Dice"]) == ("granada (2d6)", "[2] [5]")
    assert free["Dice"] == "([1]) [6]"


def test_the_csv_names_the_dead(cast):
    start_mission(by=cast.gm, name="Ponte")
    skirmish.hurt(cast, cast.driver, 16)
    dying.confirm_death(by=cast.gm, character_id=cast.driver.id)
    deaths = [row for row in rows_of(download(cast.bia)) if row["Title"] == "Death"]
    assert [row["Character"] for row in deaths] == ["Conceição"]


def test_the_gms_recap_marks_what_the_table_does_not_know(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    ask(cast, marsh(), cast.driver, name="The ford", roll_now=True, dice=[LOW, HIGH])
    with dice(HIGH, LOW):
        ask(cast, marsh(visibility="secret"), cast.scout, name="The ambush")

    gms, bias = (visit(cast, seat, "recap", mission.id).text for seat in (cast.gm, cast.bia))

    assert re.findall(r"<b>(The \w+)</b>\s*<span class=\"tag", gms) == ["The ambush"]
    assert "The table does not know these odds" in gms
    assert "The table does not know" not in bias


def test_a_voided_roll_needs_no_tag_that_phpbb_lacks(cast):
    roll = rolled(cast.ana, cast.driver, HIGH, LOW)
    rulings.void(by=cast.gm, entry_id=roll.id)

    text = copied(cast, cast.ana, "entry", roll.id)

    assert set(re.findall(r"\[(\w+)", text)) <= {"b", "i", "u", "color", "quote", "url"}
    assert "[b]Success[/b] (Voided)" in text and markup.COLOURS["good"] not in text


def test_discord_gets_an_address_as_it_was_typed():
    escaped = markup.DISCORD.escape(
        "*Mapa*: https://e.test/a_b?x=1&y=@2, ou http://e.test/**[a](b)"
    )
    assert escaped == (
        r"\*Mapa\*: <https://e.test/a_b?x=1&y=@2>, ou <http://e.test/%2A%2A%5Ba%5D(b)>"
    )


def test_rolled_damage_is_posted_with_no_empty_name(cast):
    with dice([2, 5]):
        wounds.hurt(by=cast.gm, character_id=cast.scout.id, amount="2d6")
    assert "\n2d6: 2 5 → 7\n" in copied(cast, cast.ana, "entry", latest(cast).id, format="text")


def test_portuguese_counts_nothing_and_writes_months_as_a_brazilian_does(cast):
    client = signed_in(cast.ana, accept_language="pt-br")
    assert "0 entrada " not in client.get(url(cast, "history:log"), {"q": "nada"}).text
    with translation.override("pt-br"):
        assert date_format(datetime(1944, 12, 25).date()) == "25 de dezembro de 1944"
