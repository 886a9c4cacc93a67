"""A campaign with something of everything, and short ways to read its history."""

import io
import json
from dataclasses import replace
from types import SimpleNamespace
from uuid import uuid4

from campaigns import game_sessions, missions
from campaigns.models import Campaign
from campaigns.notebook import pages
from campaigns.notebook.pictures import illustrate_page
from campaigns.pictures.places import illustrate_briefing, pin_picture
from characters.gear.items import ItemDesign, add_item
from characters.points.missions import close_mission, start_mission
from characters.sheets.npcs import create_npc
from rolls.archive.exporting import export
from rolls.archive.verifying import PARTS, RECORD, check_after
from rolls.checks.free import roll_free
from rolls.checks.rolling import roll
from rolls.combat import acting, dying, props
from rolls.log import chain
from rolls.obstacles import obstacles, rulings
from rolls.story import pieces, posts, prepared_posts
from rolls.talk import chat
from rolls.talk.reactions import react
from tests.cast import Api, signed_in
from tests.characters.story import buy, enlist, sheet_with, url
from tests.pictures.samples import stored
from tests.releases.narration import narrate
from tests.rolls.combat import skirmish
from tests.rolls.play import (
    BEST,
    HIGH,
    LOW,
    MIDDLE,
    WORST,
    ask,
    dice,
    marsh,
    on_the_table,
    sneaking_past,
    try_it,
)
from tests.rolls.story.telling import say, scene_for

SECRETS = ("Gestapo", "ambush", "Turncoat", "Next week", "Bunker", "diary")


def rolled(by, character, *throws, note="", terms=None, **changes):
    """By the server's dice. A middling failure, unless told otherwise."""
    with dice(*(throws or (MIDDLE, HIGH))):
        return roll(by=by, character_id=character.id, terms=terms or marsh(**changes), note=note)


def play_saga(cast):
    """Bia is never told any of `SECRETS`."""
    gm, ana, bia = cast.gm, cast.ana, cast.bia
    cook = enlist(cast, sheet_with(name="Iracema", notes="Keeps a diary."))
    spy = create_npc(by=gm, name="Gestapo", levels={"camuflagem": 9}, hidden=True)
    mission = start_mission(by=gm, name="Ponte")
    illustrate_briefing(by=gm, mission_id=mission.id, picture_ids=[stored(gm, "Mapa").id])
    pin_picture(by=gm, picture_ids=[stored(gm).id])
    session = game_sessions.open_session(by=gm)
    version = game_sessions.notes_version(session)
    game_sessions.write_notes(by=gm, session_id=session.id, notes="Turncoat", version=version)
    swamp = on_the_table(cast, marsh())
    try_it(ana, swamp, cast.driver, LOW, HIGH)
    obstacles.advance_round(by=gm)
    try_it(ana, swamp, cast.driver, BEST, HIGH)
    try_it(bia, swamp, cast.scout, WORST, LOW)
    obstacles.lift_lock(by=gm, obstacle_id=swamp.id, character_id=cast.scout.id)
    concealed = rolled(gm, cast.scout, HIGH, LOW, terms=sneaking_past(cast.sentry))
    secret = rolled(gm, spy, note="ambush", skill="camuflagem")
    private = rolled(ana, cast.driver, visibility="private", note="diary")
    blind = rolled(ana, cast.driver, BEST, LOW, visibility="blind", skill="mecanica")
    rolled(bia, cast.scout, visibility="private", note="just mine")
    rulings.reveal(by=gm, entry_id=rolled(gm, cast.scout, visibility="secret").id)
    rulings.reveal(by=gm, entry_id=rolled(bia, cast.scout, visibility="blind").id)
    rulings.void(by=gm, entry_id=roll_free(by=bia, expression="4d6kh3+1d8 granada").id)
    rulings.overrule(by=gm, entry_id=rolled(ana, cook).id, outcome="success", note="Sorte")
    narrate(by=gm, note="A névoa desce. 🌫")
    skirmish.borrow(cast)
    bunker = props.make_prop(by=gm, design=props.Design(name="Bunker", dno=9), hidden=True)
    props.strike_prop(by=gm, prop_id=bunker.id, strike=props.Strike(amount="3"))
    skirmish.hurt(cast, cook, 16)
    dying.roll_dying(by=ana, character_id=cook.id)
    close_mission(by=gm, mission_id=mission.id, dead=[cast.driver.id])
    buy(cast, cook, "pilotagem", 5)
    start_mission(by=gm, name="Colina")
    skirmish.fight(cast, (cast.scout, HIGH), (cast.sentry, LOW))
    gate = props.make_prop(by=gm, design=props.Design(name="Portão", dno=9))
    acting.attack_with(
        by=cast.bia, character_id=cast.scout.id, aim=acting.Aim(target_ids=[gate.id])
    )
    skirmish.hurt(cast, cast.sentry, "1d2")
    request = ask(cast, marsh(skill="atencao"), cast.scout, note="Olhem!").request
    ask(cast, sneaking_past(cook, passive=False), cast.scout)
    missions.prepare(by=gm, name="Next week")
    add_item(by=gm, character_id=cast.scout.id, design=ItemDesign(name="Cantil"))
    draft = pages.Contents("Dona Ada", "Turncoat")
    baker = pages.add_page(by=gm, contents=draft, is_shown=False)
    pages.edit_page(by=gm, page_id=baker.id, base=draft, contents=replace(draft, text="Bakes."))
    pages.set_shown(by=gm, page_id=baker.id, is_shown=True)
    illustrate_page(by=gm, page_id=baker.id, picture_ids=[stored(gm).id])
    obstacles.prepare(by=gm, name="Bunker", terms=replace(marsh(), concealed=True))
    _tell_a_story(cast, cook, spy)
    return SimpleNamespace(
        **{"mission": mission, "session": session, "spy": spy, "cook": cook, "request": request},
        **{"concealed": concealed, "secret": secret, "private": private, "blind": blind},
    )


def _tell_a_story(cast, cook, spy):
    cellar = scene_for(cast, cook, name="Bunker", notes="Turncoat")
    pieces.add_piece(by=cast.gm, scene_id=cellar.id, npc_id=spy.id)
    plan = {"picture_ids": [stored(cast.gm, "Bunker").id]}
    prepared_posts.prepare_post(by=cast.gm, scene_id=cellar.id, text="An ambush.", **plan)
    call = say(cast.gm, "An ambush?", scene=cellar, calls=[cook], **plan)
    posts.edit_post(by=cast.gm, post_id=call.id, text="An ambush!")
    react(by=cast.gm, post_id=call.id, emoji="😮")
    message = chat.send_message(by=cast.gm, text="Friday?", picture_ids=[stored(cast.gm).id])
    chat.mark_read(by=cast.ana, message_id=message.id)


def found(member, **query):
    """The ids of what a search finds, newest first."""
    answer = Api(member).get("rolls", **query)
    assert answer.status_code == 200, answer.text
    return [item["id"] for item in answer.json()["items"]]


def ids(*entries):
    return [str(entry.id) for entry in entries]


def visit(cast, member, name, *parts, **query):
    return signed_in(member).get(url(cast, f"history:{name}", *parts), query)


def exported(member):
    return json.loads(b"".join(export(member)))


def as_file(document):
    return io.BytesIO(json.dumps(document).encode())


def forged(document):
    """With every digest worked out anew, as anyone who holds the file can do."""
    names = document["chains"]
    campaign = document["campaign"]["id"]
    heads = {name: (0, chain.genesis(campaign, known=name == "table")) for name in names}
    last, check = None, ""
    for entry in document["entries"]:
        if entry["chain"]:
            length, previous = heads[entry["chain"]]
            entry["link"] = length + 1
            parts = [
                entry[name].get("commitment") or chain.commitment(*entry[name].values())
                for name in PARTS
            ]
            entry["digest"] = chain.link(previous, {key: entry[key] for key in RECORD}, *parts)
            heads[entry["chain"]] = entry["link"], entry["digest"]
        entry["follows"] = last
        entry["check"] = check = check_after(check, entry)
        last = entry["id"]
    document["chains"] = {name: {"length": n, "head": head} for name, (n, head) in heads.items()}
    document["end"] = {"entries": len(document["entries"]), "last": last, "check": check}
    return document


def taken_away(cast):
    """The GM's export of a campaign that is then no longer here."""
    document = exported(cast.gm)
    Campaign.objects.filter(id=cast.campaign.id).delete()
    return document


def made_up():
    return str(uuid4())
