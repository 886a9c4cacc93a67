from uuid import uuid4

import pytest

from rolls.models import Entry
from tests.cast import Api, make_cast, make_character
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, WORST, dice


def jeep(cast, **changes):
    return {
        "test": "goal",
        "character": cast.driver.id,
        "skill": "pilotagem",
        "difficulty": 3,
    } | changes


def sentry(cast, reactor=None, **changes):
    reactor = {"character": cast.sentry.id, "skill": "atencao"} | (reactor or {})
    return {
        "test": "contest",
        "character": cast.driver.id,
        "skill": "camuflagem",
        "reactor": reactor,
    } | changes


def test_a_player_drives_the_jeep_against_an_agreed_difficulty(cast):
    with dice((6, 5, 1), MIDDLE):
        response = Api(cast.ana).post("rolls", jeep(cast, note="Slowly."))
    entry = response.json()
    assert response.status_code == 201
    assert entry.items() >= {
        "number": 1, "test": "goal", "visibility": "public", "outcome": "success", "retry": False,
        "note": "Slowly.", "physical": False, "self_set": True, "tied_throws": [],
    }.items()  # fmt: skip
    fields = ("character", "skill", "dice", "total", "critical")
    assert [[side[field] for field in fields] for side in entry["sides"]] == [
        [str(cast.driver.id), "pilotagem", [6, 5, 1], 16, None],
        [None, None, [3, 3, 4], 13, None],
    ]


def test_each_side_of_a_contest_keeps_its_own_critical(cast):
    entry = Api(cast.gm).post("rolls", sentry(cast, dice=[BEST, WORST])).json()
    assert [side["critical"] for side in entry["sides"]] == [18, 3]
    assert (entry["outcome"], entry["physical"], entry["self_set"]) == ("agent", True, False)


def test_an_npcs_numbers_are_left_out_for_a_player(cast):
    with dice(HIGH, LOW):
        entry = Api(cast.ana).post("rolls", sentry(cast)).json()
    assert (entry["outcome"], entry["sides"][0]["total"]) == ("agent", 20)
    assert set(entry["sides"][1]) == {"character", "name", "npc", "skill"}


def test_a_blind_roll_shows_its_roller_no_die_total_or_outcome(cast):
    entry = Api(cast.ana).post("rolls", jeep(cast, visibility="blind")).json()
    assert entry["sides"] == [{"character": str(cast.driver.id), "name": "Conceição"}]
    assert not {"outcome", "retry", "difficulty", "meaning"} & set(entry)


def test_a_private_roll_is_seen_by_its_own_roller(cast):
    with dice(HIGH, LOW):
        entry = Api(cast.ana).post("rolls", jeep(cast, visibility="private")).json()
    assert (entry["outcome"], entry["number"], entry["fingerprint"]) == ("success", None, None)


@pytest.mark.parametrize(
    ("who", "body", "status", "message"),
    [
        ("ana", lambda c: jeep(c, difficulty=6), 422, "Difficulty must be from 0 to 5, not 6."),
        ("gm", lambda c: jeep(c, difficulty=-1), 422, "Difficulty must be from 0 to 5, not -1."),
        ("bia", jeep, 403, "Conceição is not your character"),
        ("ana", lambda c: jeep(c, character=c.sentry.id), 403, "Sentinela is not your character"),
        ("spectator", jeep, 403, "A spectator watches"),
        ("ana", lambda c: jeep(c, character=uuid4()), 422, "Choose a character"),
        ("ana", lambda c: jeep(c, skill="magia"), 422, "no skill “magia”"),
        ("ana", lambda c: jeep(c, test="check"), 422, "“goal” and “contest”"),
        ("ana", lambda c: jeep(c, visibility="secret"), 403, "Only the GM rolls in secret."),
        ("ana", lambda c: jeep(c, dice=[BEST, LOW]), 403, "only the GM enters physical dice"),
        ("gm", lambda c: jeep(c, dice=[[7, 1, 1], LOW]), 422, "each from 1 to 6"),
        ("gm", lambda c: jeep(c, dice=[[6, 6]]), 422, "give 3 faces"),
        ("gm", lambda c: jeep(c, dice=[LOW, LOW, LOW]), 422, "one list of faces for each side"),
        ("gm", lambda c: jeep(c, note="x" * 2001), 422, "at most 2000 characters"),
        ("ana", lambda c: sentry(c, bonus=2), 403, "Only the GM gives a bonus."),
        (
            "ana",
            lambda c: sentry(c, {"passive": True}),
            403,
            "Only the GM calls a reactor passive.",
        ),
        ("ana", lambda c: sentry(c, concealed=False), 403, "Only the GM"),
        ("gm", lambda c: sentry(c, bonus=6), 422, "Bonus must be from 0 to 5"),
        ("gm", lambda c: sentry(c, {"bonus": 1}, bonus=1), 422, "to one side"),
        ("gm", lambda c: sentry(c, {"character": c.driver.id}), 422, "both sides"),
        ("ana", lambda c: {"test": "free", "expression": "3d6q1"}, 422, "At position 4: “q1”"),
        ("ana", lambda c: {"test": "free", "expression": "9999999d6"}, 422, "1 to 100 dice"),
        ("ana", lambda c: {"test": "free", "expression": "4"}, 422, "no dice in this"),
        ("ana", lambda c: {"obstacle": uuid4(), "difficulty": 0}, 403, "supplies “difficulty”"),
        ("ana", lambda c: {}, 422, "Name a test"),
    ],
)
def test_a_refusal_names_its_cause_and_stores_nothing(cast, who, body, status, message):
    response = Api(getattr(cast, who)).post("rolls", body(cast))
    assert (response.status_code, Entry.objects.count()) == (status, 0)
    assert message in response.json()["errors"][0]["message"]


def test_where_players_enter_dice_they_cannot_probe_a_concealed_level(cast):
    cast.campaign.players_enter_dice = True
    cast.campaign.save()
    ana = Api(cast.ana)
    assert ana.post("rolls", jeep(cast, dice=[BEST, LOW])).json()["physical"] is True
    assert ana.post("rolls", sentry(cast, dice=[HIGH, LOW])).status_code == 403
    assert ana.post("rolls", sentry(cast, dice=[HIGH])).status_code == 201
    assert ana.post("rolls", jeep(cast, dice=[HIGH], visibility="blind")).status_code == 422


def test_a_hidden_npc_is_refused_like_one_that_does_not_exist(cast):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    real, made_up = (
        Api(cast.ana).post("rolls", sentry(cast, {"character": i})) for i in (sniper.id, uuid4())
    )
    assert (real.status_code, real.json()) == (422, made_up.json())


def test_a_free_roll_adds_up_and_keeps_its_label(cast):
    with dice((1, 5, 3, 6)):
        entry = (
            Api(cast.ana).post("rolls", {"test": "free", "expression": "4D6kh3 − 2 loot"}).json()
        )
    side = entry["sides"][0]
    assert (entry["label"], side["dice"], side["total"]) == ("loot", [1, 5, 3, 6], 12)


def test_a_resisted_check_shows_every_tied_throw(db):
    cast = make_cast("mhanan", driver={"int": 1}, scout={"int": 1})
    body = {"test": "resisted", "character": cast.driver.id, "skill": "int"}
    with dice((3, 4), (2, 5), (1, 1), (1, 1), (2, 2), (6, 1)):
        entry = Api(cast.gm).post("rolls", body | {"reactor": {"character": cast.scout.id}}).json()
    assert entry["tied_throws"] == [[[3, 4], [2, 5]], [[1, 1], [1, 1]]]
    assert (entry["outcome"], [side["total"] for side in entry["sides"]]) == ("reactor", [5, 8])


def test_a_bot_runs_an_obstacle_from_start_to_ruling(cast):
    gm, ana = Api(cast.gm), Api(cast.ana)
    terms = {"test": "goal", "skill": "pilotagem", "difficulty": 4}
    obstacle = gm.post("obstacles", terms | {"name": "The marsh"}).json()["id"]
    assert ana.get("obstacles").json()["items"] == []

    gm.post("requests", {"obstacle": obstacle, "characters": [cast.driver.id]})
    (request,) = ana.get("requests").json()["items"]
    with dice(LOW, HIGH):
        assert ana.post("rolls", {"request": request["id"]}).json()["self_set"] is False
    again = {"obstacle": obstacle, "character": cast.driver.id}
    assert ana.post("rolls", again).status_code == 409

    assert gm.post("rounds", {}).json() == {"round": 2}
    with dice(MIDDLE, MIDDLE):
        tie = ana.post("rolls", again).json()
    ruling = gm.post(f"rolls/{tie['id']}/rulings", {"ruling": "grant_marginal"}).json()
    assert (ruling["subject"], ruling["ruling"]["marginal"]) == (tie["id"], True)


def test_a_revealed_secret_roll_comes_in_the_shape_of_any_other(cast):
    gm = Api(cast.gm)
    secret = gm.post("rolls", jeep(cast, visibility="secret", dice=[HIGH, LOW])).json()
    gm.post(f"rolls/{secret['id']}/rulings", {"ruling": "reveal"})
    (shown,) = Api(cast.bia).get("rolls").json()["items"]
    assert (shown["test"], shown["kind"], shown["outcome"]) == ("reveal", "goal", "success")
    assert shown["sides"] == secret["sides"]


def test_a_player_cannot_choose_another_players_dice(cast):
    cast.campaign.players_enter_dice = True
    cast.campaign.save()
    contest = sentry(cast, {"character": cast.scout.id})
    assert Api(cast.ana).post("rolls", contest | {"dice": [LOW, WORST]}).status_code == 403
    assert Api(cast.ana).post("rolls", contest | {"dice": [LOW]}).status_code == 202


def test_a_reactors_bot_answers_with_what_its_list_gives_it(cast):
    terms = {"test": "contest", "skill": "intimidacao", "characters": [cast.scout.id]}
    Api(cast.gm).post("requests", terms | {"reactor": {"character": cast.driver.id}})
    answers = {}
    for bot in (Api(cast.ana), Api(cast.bia)):
        (asked,) = bot.get("requests").json()["items"]
        answer = bot.post("rolls", {"request": asked["id"], "character": asked["character"]})
        answers[asked["skill"]] = answer.status_code
    assert answers == {"frieza": 202, "intimidacao": 201}
