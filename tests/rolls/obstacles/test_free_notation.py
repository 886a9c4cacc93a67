import pytest

from campaigns.lib.refusals import Invalid
from rolls.checks.free import roll_free
from rolls.checks.throwing import typed_faces
from rolls.combat import wounds
from rolls.display.storytelling import summary_of
from rolls.obstacles import requests, rulings
from tests.rolls.combat.skirmish import attack, table_of
from tests.rolls.play import HIGH, LOW, dice, log_of


def told(cast, expression, *faces, **more):
    roll_free(by=cast.gm, expression=expression, dice=[faces], **more)
    return summary_of(log_of(cast.bia)[-1])


def test_a_plain_sum_is_stored_as_it_always_was(cast):
    entry = roll_free(by=cast.gm, expression="-1+3d6kh2 fogo", dice=[(1, 5, 6)])
    (side,) = entry.facts["sides"]
    assert set(side) == {"character", "name", "skill", "critical", "dice", "terms", "total"}
    assert side["terms"] == [
        {"sides": 0, "faces": [], "dropped": [], "value": -1},
        {"sides": 6, "faces": [1, 5, 6], "dropped": [0], "value": 11},
    ]


def test_arithmetic_shows_its_working(cast):
    assert told(cast, "/r (2d6+4)x3", 3, 4).sides[0].arithmetic == "(7 + 4) × 3 = 33"


def test_a_pool_says_what_it_counts_and_marks_its_dice(cast):
    story = told(cast, "2d10ro1>=8", 1, 9, 4)
    assert story.lines == (
        "Dice showing 1 are thrown again, once.",
        "Counts the dice showing 8 or more.",
    )
    marks = [(die.rerolled, die.counted) for die in story.sides[0].dice]
    assert marks == [(True, False), (False, True), (False, False)]


def test_a_comparison_says_yes_or_no(cast):
    assert told(cast, "3d6<=12", 4, 4, 4).verdict == "Yes"
    story = told(cast, "3d6<=12", 6, 6, 1)
    assert (story.verdict, story.lines) == ("No", ("The total must be 12 or less.",))
    story = told(cast, "3#1d20+5>=15", 9, 10, 20)
    assert [(side.total, side.won) for side in story.sides] == [(14, False), (15, True), (25, True)]
    assert story.verdict == "No · Yes · Yes"


def test_fudge_dice_can_be_typed_in(cast):
    (faces,) = typed_faces("-1 0 +1 -1", d6_only=False)
    assert told(cast, "4dF", *faces).sides[0].total == -1


def test_a_player_names_a_skill_of_their_character(cast):
    with dice((1, 2)):
        roll_free(by=cast.ana, expression="2d6+PILOTAGEM")
    story, level = summary_of(log_of(cast.bia)[-1]), cast.driver.level("pilotagem")
    assert (story.sides[0].name, story.sides[0].total) == (cast.driver.name, 3 + level)
    assert story.lines == (f"Piloting: {level}",)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("3d6+Pilotagm", "position 5: “Pilotagm” is neither"),
        ("3d6+Pilotagem", "no character rolls"),
    ],
)
def test_a_skill_must_be_someones(cast, expression, cause):
    with pytest.raises(Invalid, match=cause):
        roll_free(by=cast.gm, expression=expression)


def test_an_npcs_level_stays_concealed_until_the_gm_shows_it(cast):
    story = told(cast, "1d6+atencao>=Atenção+2", 3, character_id=cast.sentry.id)
    assert (story.sides[0].total, story.sides[0].dice, story.lines) == (None, (), ())
    seen = log_of(cast.bia)[-1]
    assert not {"levels", "target", "terms", "total"} & set(seen.facts["sides"][0])
    rulings.reveal(by=cast.gm, entry_id=seen.id)
    assert summary_of(log_of(cast.bia)[0]).sides[0].total == 3 + cast.sentry.level("atencao")


def test_damage_adds_a_skill_of_whoever_hit(cast):
    asked = attack(cast, cast.driver, cast.sentry)
    with dice(HIGH, LOW):
        requests.answer(by=cast.ana, request_id=asked.request.id)
    hit = {"by": cast.gm, "character_id": cast.sentry.id, "hit_id": asked.request.obstacle_id}
    with pytest.raises(Invalid, match="one number"):
        wounds.hurt(amount="2#1d6", **hit)
    with dice((3,)):
        entry = wounds.hurt(amount="1d6*2+Pilotagem", **hit)
    assert entry.facts["amount"] == 6 + cast.driver.level("pilotagem")


def test_the_table_shows_the_working_and_the_marked_dice(cast):
    told(cast, "(2d10ro1>=8)*3", 1, 9, 4)
    page = table_of(cast.bia)
    assert "<span>1 × 3 =</span>" in page
    assert 'class="die sides-10 dropped rerolled"' in page
    assert 'class="die sides-10 counted"' in page
