from campaigns import game_sessions
from characters.points.deaths import record_death, undo_death
from characters.points.missions import start_mission
from rolls.checks.rolling import roll
from rolls.obstacles import rulings
from tests.rolls.history.saga import SECRETS, rolled, visit
from tests.rolls.play import BEST, HIGH, LOW, sneaking_past


def recap_of(cast, member, mission):
    return visit(cast, member, "recap", mission.id).context["recap"]


def test_a_mission_is_told_from_the_marsh_to_the_debrief(cast, saga):
    recap = recap_of(cast, cast.bia, saga.mission)

    assert [(each.name, each.in_words) for each in recap.obstacles] == [
        ("The marsh", "2 rounds, 3 attempts. Got past: Conceição.")
    ]
    assert [seen.facts["outcome"] for seen in recap.criticals] == [
        "critical_success",
        "catastrophe",
    ]
    assert [line.character.name for line in recap.fallen] == ["Conceição"]
    assert [(each.name, each.in_words) for each in recap.points] == [
        ("Tião", "won 4, spent 0"),
        ("Iracema", "won 4, spent 1 (Piloting 5)"),
    ]


def test_a_recap_that_leaves_rolls_out_says_so_on_the_page_and_in_its_copies(
    cast, saga, monkeypatch
):
    def says_so():
        page = visit(cast, cast.bia, "recap", saga.mission.id)
        story = page.text.partition("<h2>What happened</h2>")[2]
        return [
            "too much to sum up" in text for text in (story, *dict(page.context["posts"]).values())
        ]

    assert not any(says_so())
    monkeypatch.setattr("rolls.history.recap.MOST_READ", 2)
    assert all(says_so())


def test_what_the_gm_copies_holds_only_what_the_table_may_see(cast, saga):
    page = visit(cast, cast.gm, "recap", saga.mission.id)
    posts = dict(page.context["posts"])

    assert saga.blind.id in [seen.id for seen in page.context["recap"].criticals]
    assert posts == dict(visit(cast, cast.bia, "recap", saga.mission.id).context["posts"])
    assert "[b]The marsh[/b]: 2 rounds" in posts["BBCode"]
    assert "**The marsh**: 2 rounds" in posts["Markdown"]
    assert not [word for word in (*SECRETS, str(saga.blind.id)) if word in str(posts)]


def test_the_least_likely_success_is_one_that_stands_and_whose_odds_are_known(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    rolled(cast.ana, cast.driver, HIGH, LOW, difficulty=0)
    even = rolled(cast.ana, cast.driver, HIGH, LOW, difficulty=4)
    voided = rolled(cast.bia, cast.scout, BEST, LOW, difficulty=5)
    rulings.void(by=cast.gm, entry_id=voided.id)
    terms = sneaking_past(cast.sentry, skill="carisma", reactor_skill="atencao", reactor_bonus=5)
    concealed = rolled(cast.gm, cast.scout, HIGH, LOW, terms=terms)

    seen, chance = recap_of(cast, cast.ana, mission).upset

    assert (seen.id, chance) == (even.id, "45.4%")
    assert recap_of(cast, cast.gm, mission).upset[0].id == concealed.id
    assert recap_of(cast, cast.gm, mission).criticals == []


def test_each_session_has_its_own_rolls_and_its_own_fallen(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    first = game_sessions.open_session(by=cast.gm)
    rolled(cast.ana, cast.driver, BEST, LOW)
    game_sessions.close_session(by=cast.gm)
    second = game_sessions.open_session(by=cast.gm)
    for character in (cast.driver, cast.scout, cast.sentry):
        record_death(by=cast.gm, character_id=character.id)
    undo_death(by=cast.gm, character_id=cast.driver.id)

    one, two = (
        visit(cast, cast.ana, "session_recap", mission.id, session.id).context["recap"]
        for session in (first, second)
    )

    assert (len(one.criticals), one.fallen) == (1, [])
    assert (two.criticals, [line.character.name for line in two.fallen]) == ([], ["Tião"])


def test_a_prepared_mission_has_no_recap_and_is_not_listed(cast, saga):
    prepared = cast.campaign.missions.get(started_at=None)
    assert visit(cast, cast.ana, "recap", prepared.id).status_code == 404
    listed = visit(cast, cast.ana, "recaps").text
    assert "Ponte" in listed and prepared.name not in listed


def test_a_critical_that_is_revealed_is_listed_once(cast):
    mission = start_mission(by=cast.gm, name="The bridge")
    terms = sneaking_past(cast.sentry)
    entry = roll(by=cast.gm, character_id=cast.scout.id, terms=terms, dice=[BEST, LOW])
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    assert visit(cast, cast.ana, "recap", mission.id).text.count("natural-18") == 1
