"""What the server says of each entry's line. tests/browser/test_story_lines.py joins them."""

import pytest

from campaigns import missions
from campaigns.games.files import shipped_file
from campaigns.games.playing import rules_of
from characters.gear import armoury, items
from characters.points.missions import start_mission
from characters.sheets.short_names import set_short_name
from rolls.checks.rolling import roll
from rolls.combat import damage
from rolls.combat.acting import Aim, Ruling, attack_with
from rolls.display.storytelling import line_of, summary_of
from rolls.obstacles import rulings
from rolls.obstacles.models import Obstacle
from rolls.story import reading
from tests.cast import signed_in
from tests.rolls.combat.skirmish import attack, hurt, table_of, url
from tests.rolls.play import HIGH, LOW, dice, log_of, marsh, sneaking_past
from tests.rolls.story.telling import say, scene_for


def lines(member):
    return [line_of(seen, summary_of(seen)) for seen in reading.page_before(member, None).entries]


def arm(cast, who):
    rifle = next(item for item in armoury.armoury_of(cast.campaign) if item.damage == "2d6+3")
    return items.hand_out(by=cast.gm, item_id=rifle.id, character_ids=[who.id])[0]


@pytest.mark.parametrize("visibility", ["private", "blind", "secret"])
def test_a_wound_is_not_tied_to_an_attack_that_its_reader_does_not_know(cast, visibility):
    aim = Aim(target_ids=[cast.sentry.id], unarmed=True)
    terms = {"ruling": Ruling(difficulty=2, visibility=visibility), "dice": [HIGH, LOW]}
    shot = attack_with(by=cast.gm, character_id=cast.scout.id, aim=aim, **terms)
    damage.deal_damage(by=cast.gm, attack_id=shot.attack.id, amount="3")
    assert {line.deed for line in lines(cast.gm)} == {str(shot.attack.id)}
    assert lines(cast.ana)[-1].text == "Sentinela takes 3 damage"
    assert str(shot.attack.id) not in table_of(cast.ana) + repr(log_of(cast.ana))


def test_damage_follows_an_attack_whose_terms_the_gm_set_by_hand(cast):
    attack(cast, cast.scout, cast.sentry, dice=[HIGH, LOW])
    hurt(cast, cast.sentry, 2, hit_id=Obstacle.objects.get().id)
    hit, wound = lines(cast.ana)
    assert hit.deed == wound.deed != ""


def test_a_contest_names_its_winner_and_hides_the_sentrys_total(cast):
    set_short_name(by=cast.bia, character_id=cast.scout.id, name="Ti")
    with dice(HIGH, LOW):
        made = roll(by=cast.gm, character_id=cast.scout.id, terms=sneaking_past(cast.sentry))
    assert lines(cast.ana)[0].text == "Ti tests Stealth against Sentinela: rolls 24, Ti wins"
    assert lines(cast.gm)[0].figures == "24 against 8"
    rulings.overrule(by=cast.gm, entry_id=made.id, outcome="reactor")
    assert [(line.outcome, line.run) for line in lines(cast.ana)] == [
        ("Sentinela wins", ""),
        ("Sentinela wins", "rulings"),
    ]


def test_a_blind_roll_says_only_that_it_was_made(cast):
    roll(by=cast.gm, character_id=cast.driver.id, terms=marsh(visibility="blind"))
    assert lines(cast.ana)[0].text == "Conceição rolls: only the GM sees the result"


@pytest.mark.parametrize(
    ("game", "own", "target", "limit"),
    [("under", 12, 2, 10), ("tide", 60, 40, 40), ("twenty", 3, 12, None), ("pool", 3, 2, None)],
)
def test_only_a_roll_under_has_a_number_to_stay_under(game, own, target, limit):
    rule = rules_of("", shipped_file(game)).solo
    assert rule.number_to_stay_under(own, target, target) == limit


def test_kitting_out_is_in_the_history_and_not_in_the_story(cast):
    arm(cast, cast.scout)
    start_mission(by=cast.gm, name="The bridge")
    cast.campaign.refresh_from_db()
    arm(cast, cast.sentry)
    arm(cast, cast.driver)
    assert [line.run for line in lines(cast.gm)] == ["bookkeeping"]
    assert [each.content.is_preparation(each) for each in log_of(cast.gm)].count(True) == 2


def test_a_briefing_is_on_the_page_where_its_mission_began(cast, settings):
    settings.ROLLS_PER_MINUTE = 1000
    before = say(cast.gm, "Before.")
    missions.prepare(by=cast.gm, name="Later", briefing="Not yet.")
    mission = missions.prepare(by=cast.gm, name="The bridge", briefing="Hold it.")
    start_mission(by=cast.gm, mission_id=mission.id)
    posts = [say(cast.gm, f"Post {n}.") for n in range(reading.PAGE_SIZE + 1)]

    def page(**query):
        return signed_in(cast.ana).get(url(cast, "story:page"), query).text

    earlier = page(before=posts[1].id)
    assert earlier.index("Before.") < earlier.index("Hold it.") < earlier.index("Post 0.")
    assert "Hold it." in page(around=before.id)
    assert "Hold it." not in page() + page(after=posts[0].id) + page(scene=scene_for(cast).id)
    assert "Not yet." not in earlier + page()
