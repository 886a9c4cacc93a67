"""Every screen passes axe-core, light and dark, and fits a small phone.

The screens come from the URL configuration, so a new page or dialog cannot escape.
"""

from collections import defaultdict
from uuid import uuid4

import pytest
from django.test import Client
from django.utils import translation

from campaigns.accounts import links
from campaigns.accounts.models import User
from campaigns.group import password_links
from campaigns.group.deletion import delete_campaign
from campaigns.group.founding import found_campaign
from characters.sheets.ledger import Kind
from rolls.combat.battle import battle_of
from rolls.combat.turns import next_turn
from rolls.notify.discord.hooks import save_hook
from rolls.notify.discord.models import Hook
from tests.browser.inspection import faults_of
from tests.browser.lived_in import LivedIn, last_part
from tests.cast import signed_in
from tests.rolls.notify.discord.mock_discord import ADDRESS
from tests.routes import all_routes

pytestmark = pytest.mark.once

ROUTES = {route.name: route for route in all_routes() if not route.is_api}
FILES_AND_STREAMS = {"healthz", "rolls:stream", "history:csv", "history:export", "home_stream",
                     "campaigns:look", "games:download", "pictures:picture", "notify:manifest",
                     "notify:service_worker", "notify:count", "notify:renewal",
                     "server:backup_file", "maps:picture", "maps:look",
                     "reuse:download"}  # fmt: skip
PARTS_OF_DIALOGS = {"table:preview", "table:preview_free", "combat:reckoning", "story:page"}
PARTS_OF_DIALOGS |= {"talk:messages", "talk:reactions"}
REDIRECTS = {"characters:mine", "characters:new", "set_language"}
FOR_VISITORS = {"accounts:sign_in", "accounts:sign_up", "accounts:set_up", "accounts:enter",
                "campaigns:join", "accounts:recover", "accounts:new_password",
                "server:restore"}  # fmt: skip
BETWEEN_MISSIONS = {"characters:start_mission", "debrief:propose", "debrief:latest"}
ON_AN_NPCS_TURN = {"story:enemys_turn"}
OTHER_FOR_PLAYERS = {"home", "table:table", "table:request", "table:roll", "characters:list",
                     "characters:missions", "characters:sheet", "campaigns:people",
                     "debrief:latest", "history:log", "history:downloads",
                     "table:skills", "maps:page"}  # fmt: skip
OTHER_IN_MHANAN = {"table:table", "table:roll", "table:ask", "table:rules", "combat:initiative",
                   "characters:edit", "characters:sheet", "characters:correct",
                   "characters:house_rules", "history:statistics", "transfer:print"}  # fmt: skip
CLOSED_AT_THE_TABLE = (
    ".pane-switch:is([data-pane=squad], [data-pane=briefing]):visible, #scene-menu > summary"
)
# A dialog wears the styles of the page that opens it.
OPENED_FROM = {
    "accounts": "accounts:account",
    "server": "server:page",
    "campaigns": "campaigns:people",
    "characters": "characters:missions",
    "transfer": "characters:missions",
    "reuse": "characters:missions",
    "debrief": "characters:missions",
}


class Tour:
    """Opens screens as one would meet them, and notes their faults."""

    def __init__(self, screen):
        self.screen, self.pages, self.faults, self.seen = screen, {}, {}, set()

    def visit(self, member, paths):
        """`paths` are pairs of a route's name and an address."""
        client = signed_in(member) if member else Client()
        dialogs = defaultdict(list)
        for name, path in paths:
            answer = client.get(path, headers={"HX-Request": "true"})
            if answer.status_code != 200:
                if answer.status_code != 405:
                    self.faults[f"{name} as {member}"] = [f"answers {answer.status_code}"]
            elif "<html" in answer.text:
                self.look(member, name, path)
            else:
                dialogs[OPENED_FROM.get(name.split(":")[0], "table:table")].append((name, path))
        for opener, group in dialogs.items():
            page = self.page_of(member)
            page.goto(ROUTES[opener].path(campaign_id=member.campaign_id))
            for name, path in group:
                page.evaluate("path => htmx.ajax('get', path, '#dialog')", path)
                page.wait_for_selector("#dialog[open]:not(:has(.preview:empty))")
                self.note(page, f"{name} as {member} at {path}")
                page.keyboard.press("Escape")

    def look(self, member, name, path):
        page = self.page_of(member)
        page.goto(path)
        self.note(page, f"{name} as {member} at {path}")
        for closed in page.locator(CLOSED_AT_THE_TABLE).element_handles():
            closed.click()
            self.note(page, f"{name} as {member} with {closed.inner_text()} open")

    def note(self, page, where):
        self.seen.add(where.split()[0])
        if faults := faults_of(page):
            self.faults[where] = faults

    def page_of(self, member):
        if member not in self.pages:
            self.pages[member] = self.screen(member, locale="pt-BR", reduced_motion="reduce")
        return self.pages[member]


def addresses(world, names):
    """An address for each route, and more where one route has several faces."""
    hero, skill = world.hero, world.skill.key
    queries = {
        "table:roll": f"?character={hero.id}&skill={skill}",
        "table:ask": f"?character={hero.id}&skill={skill}",
        "table:ask_one": f"?character={hero.id}&skill={skill}",
        "combat:attack": f"?character={hero.id}",
        "games:new": "?from=twenty",
        "history:log": f"?skill={skill}",
        "debrief:propose": "?skill=medicina",
    }
    faces = {
        "characters:sheet": [{"character_id": c.id} for c in (hero, world.sent, world.fallen)],
        "characters:edit": [{"character_id": c.id} for c in (hero, world.draft)],
        "characters:discard": [{"character_id": world.draft.id}],
        "characters:undo": [{"entry_id": e.id} for e in hero.ledger.filter(kind=Kind.AWARD)],
        "characters:close_mission": [{"mission_id": world.gm.campaign.mission_id}],
        "history:session_recap": [{"mission_id": world.gm.campaign.mission_id}],
        "combat:fighter": [
            {"character_id": i} for i in (world.wounded.id, world.ids.get("npc_id"))
        ],
    }
    if "page_id" in world.ids:
        faces["notebook:erase"] = [{"page_id": world.removed_page.id}]
        faces["characters:item"] = [{"item_id": item.id} for item in hero.items.all()[:1]]
    # A route that only takes a POST answers 405 to any id.
    posted = ("token_id", "purchase_id", "hit_id", "piece_id", "prepared_id", "attack_id")
    ids = dict.fromkeys(posted, uuid4()) | world.ids
    return [
        (name, ROUTES[name].path(**ids | face) + queries.get(name, ""))
        for name in sorted(names)
        for face in faces.get(name, [{}])
    ]


@pytest.fixture
def tour(screen):
    return Tour(screen)


def lived_in(ruleset):
    with translation.override("pt-br"):
        return LivedIn(ruleset)


def test_every_screen_of_a_gm_in_mid_mission(tour):
    world = lived_in("vingador")
    world.go_to_war()
    User.objects.filter(id=world.gm.user_id).update(is_owner=True)
    delete_campaign(by=found_campaign(user=world.gm.user, name="W" * 80, ruleset="mhanan"))
    save_hook(by=world.gm, address=ADDRESS, site="")
    Hook.objects.update(trouble="gone", failures=1, stopped=True)
    no_screens = FILES_AND_STREAMS | PARTS_OF_DIALOGS | REDIRECTS
    not_now = FOR_VISITORS | BETWEEN_MISSIONS | ON_AN_NPCS_TURN

    tour.visit(world.gm, addresses(world, set(ROUTES) - no_screens - not_now))
    while not any(each.character.is_npc for each in battle_of(world.gm).acting):
        next_turn(by=world.gm)
    tour.visit(world.gm, addresses(world, ON_AN_NPCS_TURN))

    assert tour.faults == {}
    assert {"table:table", "table:ask", "history:log", *ON_AN_NPCS_TURN} <= tour.seen


def test_the_debrief_and_the_screens_that_differ_for_players_and_spectators(tour):
    world = lived_in("vingador")
    tour.visit(world.gm, addresses(world, BETWEEN_MISSIONS))
    tour.visit(world.player, addresses(world, {"debrief:latest"}))
    world.go_to_war()
    tour.visit(world.player, addresses(world, OTHER_FOR_PLAYERS - BETWEEN_MISSIONS))
    for member in (world.wounded.player, world.spectator):
        tour.visit(member, addresses(world, {"table:table"}))

    assert tour.faults == {}
    assert tour.seen == BETWEEN_MISSIONS | OTHER_FOR_PLAYERS


def test_the_screens_that_differ_in_planeta_mhanan(tour):
    world = lived_in("mhanan")
    world.go_to_war()

    tour.visit(world.gm, addresses(world, OTHER_IN_MHANAN))
    tour.visit(world.player, addresses(world, {"table:table"}))

    assert tour.faults == {}
    assert tour.seen == OTHER_IN_MHANAN


def test_the_ways_in_the_error_pages_and_an_empty_campaign(tour):
    set_up = ROUTES["accounts:set_up"].path(secret=last_part(links.owner_link()))
    tour.visit(None, [("accounts:set_up", set_up), ("server:restore", f"{set_up}restore/")])
    world = lived_in("vingador")
    User.objects.filter(id=world.gm.user_id).update(is_owner=True, admits_strangers=True)
    apart = {"accounts:set_up", "server:restore", "accounts:new_password"}
    tour.visit(None, addresses(world, FOR_VISITORS - apart))
    new_password = password_links.make_link(by=world.gm, seat_id=world.player.id)
    tour.visit(None, [("accounts:new_password", new_password)])
    tour.look(None, "campaigns:join", "/join/expired/")
    tour.look(world.player, "error", "/nowhere/")
    founder = found_campaign(user=world.gm.user, name="Montese", ruleset="vingador")
    empty = ["table:table", "characters:list", "characters:missions", "history:log",
             "history:statistics", "history:recaps"]  # fmt: skip

    tour.visit(founder, [(n, ROUTES[n].path(campaign_id=founder.campaign_id)) for n in empty])

    assert tour.faults == {}
    assert tour.seen == {*FOR_VISITORS, *empty, "error"}


def test_the_inspection_finds_faults_where_there_are_some(screen):
    page = screen()
    page.goto("/sign-in/")
    page.evaluate("""() => {
        document.querySelector("main").append(document.createElement("button"));
        document.querySelector("h2").style.cssText = "color: #333; min-width: 500px";
    }""")

    faults = " ".join(faults_of(page))

    for fault in ("light: button-name", "dark: color-contrast", "sideways"):
        assert fault in faults
    assert "light: color-contrast" not in faults
