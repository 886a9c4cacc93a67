"""A campaign ready to play, made through the same actions as a real one."""

import secrets
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from campaigns import missions
from campaigns.accounts.models import User, issue_token
from campaigns.accounts.registration import create_account
from campaigns.games.files import BUILT_IN
from campaigns.games.playing import Rules, rules_of
from campaigns.group.founding import chosen_game, found_campaign
from campaigns.group.seats import rename_seat, seat_user
from campaigns.models import Campaign, Member
from characters.models import Character
from characters.points.missions import close_mission, start_mission
from characters.sheets.building import submit_sheet
from characters.sheets.npcs import create_npc
from characters.sheets.review import approve
from config.demo.any_game import troupe_for
from config.demo.past import play_past_mission
from config.demo.script import has_a_story, read_script
from config.demo.troupes import TROUPES, DemoObstacle, Troupe
from config.demo.written_cast import troupe_of
from rolls.checks.terms import Terms, checked
from rolls.combat.props import make_prop
from rolls.obstacles import obstacles

DEFAULT_ROLLS = 40
PLAIN_STORY = "any_game"


@dataclass
class Person:
    user: User
    password: str
    token: str
    character: Character | None = None


@dataclass(frozen=True)
class Demo:
    campaign: Campaign
    gm: Person
    players: list[Person]
    hidden_npc: Character
    story: str = PLAIN_STORY  # the file of `stories/` that suits its characters


def make_demo(ruleset: str = BUILT_IN[0], rolls: int = DEFAULT_ROLLS, game_file: str = "") -> Demo:
    rules, tag = rules_of(*chosen_game(ruleset, game_file)), secrets.token_hex(3)
    story = ruleset if has_a_story(ruleset) and not game_file else PLAIN_STORY
    troupe = _troupe(story, rules)
    with transaction.atomic():
        master = _person(f"demo-{tag}-gm")
        players = [_person(f"demo-{tag}-{n + 1}") for n in range(len(troupe.sheets))]
        gm = found_campaign(
            user=master.user, name=troupe.campaign, ruleset=ruleset, game_file=game_file
        )
        rename_seat(by=gm, seat_id=gm.id, name=_("GM"))
        for number, (player, sheet) in enumerate(zip(players, troupe.sheets, strict=True), 1):
            seat = seat_user(campaign=gm.campaign, user=player.user)
            rename_seat(by=gm, seat_id=seat.id, name=_("Player %(number)d") % {"number": number})
            player.character = approve(by=gm, character_id=submit_sheet(by=seat, sheet=sheet).id)
        npcs = {
            name: create_npc(by=gm, name=name, levels=levels, hidden=name == troupe.hidden_npc)
            for name, levels in troupe.npcs.items()
        }
        mission = start_mission(by=gm, name=troupe.past_mission)
    play_past_mission(gm, [(s.name, _terms(gm, s, npcs)) for s in troupe.past_scenes], rolls)
    close_mission(by=gm, mission_id=mission.id)
    missions.prepare(by=gm, name=troupe.next_mission, briefing=troupe.briefing)
    for scene in troupe.next_scenes:
        obstacles.prepare(by=gm, name=scene.name, terms=_terms(gm, scene, npcs))
    for design in troupe.next_props:
        make_prop(by=gm, design=design, hidden=True)
    return Demo(gm.campaign, master, players, npcs[troupe.hidden_npc], story)


def _troupe(story: str, rules: Rules) -> Troupe:
    if story in TROUPES:
        return TROUPES[story]()
    cast = read_script(story).cast
    return troupe_of(cast, rules) if cast else troupe_for(rules)


def _person(username: str) -> Person:
    password = secrets.token_urlsafe(12)
    user = create_account(username=username, password=password)
    return Person(user, password, issue_token(user=user, name="demo"))


def _terms(gm: Member, scene: DemoObstacle, npcs: dict[str, Character]) -> Terms:
    game = gm.campaign.rules
    if not (scene.against and game.opposed):
        return Terms(test=game.main.key, skill=scene.skill, difficulty=scene.difficulty)
    terms = Terms(
        test=game.opposed.key,
        skill=scene.skill,
        reactor_id=npcs[scene.against].id,
        bonus=scene.bonus,
        passive=scene.passive,
    )
    return checked(gm, terms)
