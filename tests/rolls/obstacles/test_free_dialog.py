import re
from html import unescape

import pytest

from campaigns.lib.refusals import Forbidden, Invalid, TooLarge
from characters.models import Character
from rolls.archive.importing import import_campaign
from rolls.checks import shortcuts
from rolls.checks.free import roll_free
from rolls.combat import props, wounds
from rolls.display.storytelling import summary_of
from rolls.models import Entry
from tests.cast import signed_in
from tests.rolls.history.saga import as_file, exported, taken_away
from tests.rolls.play import log_of
from tests.rolls.story.telling import drawn, say

ALL_OF_IT = (
    "(2d6+4)*3",
    "4d6dl1",
    "4d6r1",
    "6d10>=7",
    "4dF+4",
    "d%",
    "1d8[fogo]+1d6[gelo]",
    "3d6!",
)


def previewed(member, expression, sheet=None):
    query = {"expression": expression, "sheet": sheet.id if sheet else ""}
    response = signed_in(member).get(f"/c/{member.campaign_id}/roll/free/preview/", query)
    return " ".join(unescape(re.sub("<[^>]*>", "", response.text)).split())


@pytest.mark.once
@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("4d6d1", ["4 dice of 6 sides. Drops the lowest.", "18: 1.6%", "average 12.2"]),
        ("2d10>=8", ["Counts the dice showing 8 or more.", "0: 49.0% 1: 42.0% 2: 9.0%"]),
        ("2#3d6<=10", ["must be 10 or less. All this is rolled 2 times.", "Yes: 50.0%"]),
        ("1d8[fogo]+Pilotagem", ["1 die of 8 sides (fogo). Adds 4. Piloting: 4.", "average 8.5"]),
        ("d%", ["1…2: 2.0%", "99…100: 2.0%"]),
        ("1d6!", ["Each 6 brings one more die.", "average 4.2"]),
        ("100d1000", ["100 dice of 1000 sides."]),
        ("2d6+", ["At position 5"]),
    ],
)
def test_the_preview_says_what_will_be_rolled_and_rolls_nothing(cast, expression, words):
    text = previewed(cast.ana, expression)
    assert [each for each in words if each not in text] == []
    assert not Entry.objects.exists()


def test_only_the_gm_previews_an_npcs_skill(cast):
    assert "average 6.5" in previewed(cast.gm, "1d6+atencao", cast.sentry)
    assert previewed(cast.ana, "1d6+atencao", cast.sentry).endswith("only roll for your own.")


def test_the_chooser_counts_only_where_a_skill_is_named(cast):
    for expression in ("1d6", "1d6+atencao"):
        body = {"expression": expression, "sheet": cast.sentry.id}
        signed_in(cast.gm).post(f"/c/{cast.campaign.id}/roll/free/", body)
    assert [seen.content.who for seen in log_of(cast.gm)] == ["gm", "Sentinela"]


def test_recent_rolls_come_back_once_each_as_they_were_rolled(cast):
    for expression, visibility in (("1d6", ""), ("2d6 # 2nd try", "secret"), ("d6", "")):
        roll_free(by=cast.gm, expression=expression, visibility=visibility)
    roll_free(by=cast.ana, expression="9d4", visibility="blind")
    recent = shortcuts.recent_rolls(cast.gm, [])
    assert [(roll.expression, roll.visibility) for roll in recent] == [
        ("1d6", "public"),
        ("2d6 # 2nd try", "secret"),
    ]
    assert shortcuts.recent_rolls(cast.ana, []) == []


def keep(cast, name, expression="2d6", by=None):
    keeping = {"character_id": cast.driver.id, "name": name, "expression": expression}
    shortcuts.keep_roll(by=by or cast.ana, **keeping)
    return Character.objects.get(id=cast.driver.id).named_rolls


def test_a_sheet_keeps_named_rolls(cast, monkeypatch):
    monkeypatch.setattr("characters.sheets.kept_rolls.NAMED_ROLLS_LIMIT", 2)
    keep(cast, "Faca")
    keep(cast, "", "3d6 Granada")
    assert keep(cast, "faca", "d4+Pilotagem") == [
        {"name": "faca", "dice": "1d4+Pilotagem"},
        {"name": "Granada", "dice": "3d6"},
    ]
    for refusal, arguments in (
        (TooLarge, ("Pá",)),
        (Invalid, ("faca", "2d6+")),
        (Forbidden, ("faca", "1d6", cast.bia)),
    ):
        with pytest.raises(refusal):
            keep(cast, *arguments)
    sheet = f"/c/{cast.campaign.id}/sheets/{cast.driver.id}/"
    assert "3d6 # Granada" in signed_in(cast.ana).get(sheet).text
    assert "Granada" not in signed_in(cast.bia).get(sheet).text + str(exported(cast.bia))
    shortcuts.forget_roll(by=cast.gm, character_id=cast.driver.id, name="faca")
    assert [roll["name"] for roll in keep(cast, "Pá")] == ["Granada", "Pá"]


def test_all_the_notation_works_in_damage_healing_objects_and_posts(cast):
    cast.campaign.borrows_scenery = True
    cast.campaign.save()
    door = props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=9999, ip=0))
    for expression in ALL_OF_IT:
        for change in (wounds.hurt, wounds.heal):
            change(by=cast.gm, character_id=cast.sentry.id, amount=expression)
        props.strike_prop(by=cast.gm, prop_id=door.id, strike=props.Strike(amount=expression))
        say(cast.ana, f"Lá vai: [[{expression}]]")
    with_dice = [seen for seen in log_of(cast.gm) if getattr(seen.content, "sides", None)]
    assert sum(bool(summary_of(seen).sides[0].dice) for seen in with_dice) == 4 * len(ALL_OF_IT)


def test_labels_stand_beside_their_terms_and_each_die_shows_what_it_is(cast):
    entry = roll_free(by=cast.gm, expression="1d8[fogo-frio]-2dFkh1[gelo]", dice=[(5, -1, 1)])
    (side,) = summary_of(log_of(cast.gm)[-1]).sides
    assert side.arithmetic == "5 [fogo-frio] − 1 [gelo] = 4"
    html = drawn(cast.gm, entry)
    assert 'class="die sides-8"' in html and 'aria-label="−1, dropped"' in html


def test_every_part_of_a_roll_and_the_named_rolls_survive_an_export(cast):
    kept = keep(cast, "Faca")
    for expression in (*ALL_OF_IT, "2#2d6ro<3+atencao >= 9"):
        roll_free(by=cast.gm, expression=expression, character_id=cast.sentry.id)
    before = log_of(cast.gm), log_of(cast.bia)
    import_campaign(user=cast.outsider.user, file=as_file(taken_away(cast)))
    assert (log_of(cast.gm), log_of(cast.bia)) == before
    assert Character.objects.get(id=cast.driver.id).named_rolls == kept
