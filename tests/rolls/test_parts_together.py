"""Where the story, fights, gear, pictures and games from files meet."""

from types import SimpleNamespace

import pytest

from campaigns.games.files import shipped_file
from campaigns.group.deletion import erase_campaign
from characters.gear import items
from characters.points.missions import start_mission
from characters.sheets.item_designs import ItemDesign
from rolls.archive.importing import import_campaign
from rolls.combat import acting
from rolls.history.recap import Recap
from rolls.obstacles.changing_game import change_game
from rolls.story import pieces, scenes
from tests.campaigns.notebook.secret_play import a_notebook_with_and_without_the_gms_pages
from tests.cast import Api, signed_in
from tests.characters.story import url
from tests.rolls.combat.secret_play import a_fight_with_and_without_the_hidden
from tests.rolls.combat.skirmish import fight
from tests.rolls.history.saga import as_file, exported
from tests.rolls.play import HIGH, LOW
from tests.rolls.story.secret_play import a_story_with_and_without_secrets
from tests.rolls.story.telling import say, scene_for
from tests.secrecy.pictures import with_and_without_secret_pictures


def unwatched(cast):
    """A stage for the secrecy comparison's scripts, with every secret and no onlooker."""
    looks = dict.fromkeys(("beat", "glance", "crawl"), lambda only="": None)
    return SimpleNamespace(cast=cast, variant=True, either=lambda plain, varied: varied, **looks)


def comes_back_whole(cast):
    document = exported(cast.gm)
    erase_campaign(cast.campaign)
    gm = import_campaign(user=cast.outsider.user, file=as_file(document))
    return exported(gm) == document


@pytest.mark.parametrize(
    "scripts",
    [
        [a_fight_with_and_without_the_hidden],
        [
            a_story_with_and_without_secrets,
            with_and_without_secret_pictures,
            a_notebook_with_and_without_the_gms_pages,
        ],
    ],
)
def test_a_campaign_full_of_secrets_changes_its_game_and_moves_house(cast, scripts):
    for script in scripts:
        script(unwatched(cast))
    change_game(by=cast.gm, ruleset="twenty")
    for seat in (cast.gm, cast.ana):
        assert signed_in(seat).get(url(cast, "table:table")).status_code == 200
    assert comes_back_whole(cast)


@pytest.fixture
def rifle(cast):
    fight(cast, (cast.scout, HIGH), (cast.sentry, LOW))
    design = ItemDesign(name="Rifle", skill="persuasao", damage="1d6+Persuasão", capacity=5)
    return items.add_item(by=cast.gm, character_id=cast.scout.id, design=design)


def shoot(cast, by, character, target):
    aim = acting.Aim(target_ids=[target.id])
    return acting.attack_with(by=by, character_id=character.id, aim=aim)


def test_a_fight_forgets_the_difficulties_that_its_new_game_lacks(cast, rifle):
    acting.set_terms(by=cast.gm, difficulty=0, applies_damage=False)
    shoot(cast, cast.gm, cast.sentry, cast.driver)
    change_game(by=cast.gm, ruleset="twenty")

    assert shoot(cast, cast.bia, cast.scout, cast.sentry).attack.waits
    assert shoot(cast, cast.gm, cast.sentry, cast.driver).entries


def test_a_fight_keeps_a_difficulty_that_an_edit_of_its_game_leaves(cast, rifle):
    acting.set_terms(by=cast.gm, difficulty=2, applies_damage=False)
    change_game(by=cast.gm, game_file=shipped_file("vingador").replace("award = 4", "award = 5"))
    assert shoot(cast, cast.bia, cast.scout, cast.sentry).entries


@pytest.mark.parametrize("is_allowed", [False, True])
def test_an_attack_that_the_new_game_cannot_roll_gives_its_shot_back(cast, rifle, is_allowed):
    cast.campaign.players_enter_dice = True
    cast.campaign.save()
    attack = shoot(cast, cast.bia, cast.scout, cast.sentry).attack
    if is_allowed:
        acting.allow_attack(by=cast.gm, attack_id=attack.id, ruling=acting.Ruling(difficulty=0))
    change_game(by=cast.gm, ruleset="twenty")

    rifle.refresh_from_db()
    assert (rifle.ammunition, Api(cast.gm).get("attacks").json()["items"]) == (5, [])
    assert signed_in(cast.bia).get(url(cast, "table:table")).status_code == 200
    assert comes_back_whole(cast)


def test_the_recap_remembers_an_npc_whom_its_scene_cleared_away(cast):
    mission, inn = start_mission(by=cast.gm, name="Ponte"), scene_for(cast, name="The inn")
    (host,) = pieces.add_npcs(by=cast.gm, scene_id=inn.id, name="Innkeeper", levels={})
    (spy,) = pieces.add_npcs(by=cast.gm, scene_id=inn.id, name="Spy", levels={}, stays_hidden=True)
    say(cast.gm, "- A room?", host, inn)
    say(cast.bia, "- Two.", cast.scout, inn)
    scenes.close_scene(by=cast.gm, scene_id=inn.id)
    (for_the_gm,) = Recap(cast.gm, mission, None).events
    assert for_the_gm.secrecy == ""

    # What the GM makes of him behind the scenes is not for the table.
    cast.campaign.characters.filter(id=host.id).update(name="The traitor")
    scenes.open_scene(by=cast.gm, scene_id=inn.id)
    say(cast.gm, "- Psst.", spy, inn)
    scenes.close_scene(by=cast.gm, scene_id=inn.id)
    (for_bia,) = Recap(cast.bia, mission, None).events
    assert for_bia.in_words == "With Tião, Innkeeper."
