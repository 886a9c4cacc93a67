"""Scripted games. Each is performed twice, and Bia must not be able to tell the two apart."""

from campaigns import game_sessions, missions
from campaigns.games.sheets import Sheet
from characters.points.evolution import approve_purchase
from characters.points.missions import close_mission, start_mission
from characters.sheets import edits, npcs
from characters.sheets.building import start_draft, submit_sheet
from characters.sheets.review import approve
from rolls.checks.free import roll_free
from rolls.checks.rolling import roll
from rolls.checks.terms import Terms
from rolls.obstacles import obstacles, requests, rulings
from tests.characters.story import propose, rewrite, sheet_with
from tests.releases.narration import narrate
from tests.rolls.play import (
    BEST,
    HIGH,
    LOW,
    MIDDLE,
    WORST,
    ask,
    ask_at,
    dice,
    marsh,
    on_the_table,
    sneaking_past,
    try_it,
)  # fmt: skip


def with_and_without_secrets(stage):
    cast, gm = stage.cast, stage.cast.gm
    recruit = submit_sheet(by=cast.ana, sheet=sheet_with(notes="Owes the cook."))
    said = stage.either("", "She knows of the ambush.")
    approve(by=gm, character_id=recruit.id, comment=said, by_skill={"frieza": said})
    mission = start_mission(by=gm, name="The bridge")
    session = game_sessions.open_session(by=gm)
    bog = on_the_table(cast, marsh())
    stage.glance()

    if stage.variant:
        _the_gm_plots(cast, session, bog)
    try_it(cast.ana, bog, cast.driver, LOW, HIGH)
    ask_at(cast, bog, cast.scout)
    stage.glance()

    if stage.variant:
        _ana_acts_in_private(cast)
        _ana_edits_her_sheet(cast, recruit)
    obstacles.advance_round(by=gm)
    try_it(cast.bia, bog, cast.scout, BEST, LOW)
    narrate(by=gm, note="The road is quiet.")
    with dice(MIDDLE, LOW):
        roll(by=cast.bia, character_id=cast.scout.id, terms=marsh(visibility="private"))
    if stage.variant:
        roll_free(by=gm, expression="1d6 ambush", visibility="secret")
    stage.crawl()

    close_mission(by=gm, mission_id=mission.id)
    approve_purchase(by=gm, purchase_id=propose(recruit, "frieza", 5).id, comment=said)
    stage.crawl(only="debrief|history|characters:(missions|record)")


def _ana_edits_her_sheet(cast, character):
    """She changes her private notes, and swaps her story for a while, which the GM is told of."""
    story = character.backstory
    rewrite(character, notes="Saw the sniper.", backstory="She set the ambush.")
    character.refresh_from_db()
    edits.mark_seen(by=cast.gm, character_id=character.id, revision=character.revision)
    rewrite(character, backstory=story)


def _the_gm_plots(cast, session, bog):
    gm = cast.gm
    sniper = npcs.create_npc(by=gm, name="Sniper", levels={"camuflagem": 8}, hidden=True)
    npcs.retire_npc(by=gm, npc_id=npcs.duplicate_npc(by=gm, npc_id=sniper.id).id)
    missions.prepare(by=gm, name="The ambush")
    version = game_sessions.notes_version(session)
    game_sessions.write_notes(by=gm, session_id=session.id, notes="An ambush.", version=version)
    notes = {"name": bog.name, "gm_notes": "An ambush.", "difficulty": 3, "marginal": None}
    obstacles.edit(by=gm, obstacle_id=bog.id, **notes)
    obstacles.prepare(by=gm, name="The ambush", terms=sneaking_past(sniper))

    spotting = marsh(skill="atencao", visibility="secret")
    with dice(WORST, LOW, BEST, LOW):
        first, second = ask(cast, spotting, cast.scout, cast.driver, name="Ambush").entries
    rulings.overrule(by=gm, entry_id=first.id, outcome="success", note="The ambush is sloppy.")
    rulings.void(by=gm, entry_id=second.id)
    ask(cast, sneaking_past(cast.scout), sniper, name="The sniper creeps up")
    ask_at(cast, bog, sniper)
    narrate(by=gm, note="You know of the ambush.", to_id=cast.ana.id)


def _ana_acts_in_private(cast):
    ana, driver = cast.ana, cast.driver
    roll(by=ana, character_id=driver.id, terms=marsh(skill="medicina", visibility="private"))
    roll_free(by=ana, expression="2d6 ambush", visibility="private")
    start_draft(by=ana, sheet=Sheet(name="The sniper's sister"))

    safe = ask(cast, marsh(visibility="private"), driver, name="The safe").request.obstacle
    try_it(ana, safe, driver, WORST, LOW)
    obstacles.lift_lock(by=cast.gm, obstacle_id=safe.id, character_id=driver.id)
    ask_at(cast, safe, driver, rounds=2)

    theft = ask(cast, sneaking_past(cast.scout), driver, name="Picking a pocket").request
    (entry,) = requests.answer(by=ana, request_id=theft.id)
    rulings.void(by=cast.gm, entry_id=entry.id)


def with_other_concealed_numbers(stage):
    cast, gm, either = stage.cast, stage.cast.gm, stage.either
    start_mission(by=gm, name="The bridge")
    levels = either({"atencao": 2, "frieza": 6}, {"atencao": 5, "raciocinio": 4})
    npcs.edit_npc(by=gm, npc_id=cast.sentry.id, name="Sentinela", levels=levels)
    post = on_the_table(cast, sneaking_past(cast.sentry, reactor_bonus=either(0, 2)), "The post")
    cliff = on_the_table(cast, marsh(difficulty=either(1, 4), concealed=True), "The cliff")
    door = on_the_table(cast, marsh(difficulty=either(0, 5), visibility="blind"), "The door")
    for obstacle in (post, cliff, door):
        ask_at(cast, obstacle, cast.scout)
    stage.glance()

    try_it(cast.bia, post, cast.scout, LOW, either(HIGH, MIDDLE))
    try_it(cast.bia, cliff, cast.scout, HIGH, either(LOW, MIDDLE))
    blind = try_it(cast.bia, door, cast.scout, *either((BEST, LOW), (WORST, HIGH)))
    stage.glance()

    obstacles.advance_round(by=gm)
    if stage.variant:
        obstacles.extend_lock(by=gm, obstacle_id=door.id)
        rulings.overrule(by=gm, entry_id=blind.id, outcome="failure")
    terms = marsh(skill=either("atencao", "medicina"), visibility="blind")
    with dice(*either((HIGH, LOW), (WORST, LOW))):
        roll(by=cast.ana, character_id=cast.driver.id, terms=terms, note=either("", "An ambush?"))
    roll_free(by=gm, expression=either("1d6", "9d20 ambush"), visibility="blind")
    with dice(HIGH, either(LOW, (2, 2, 2))):
        bluff = Terms(test="contest", skill="persuasao", reactor_id=cast.sentry.id)
        roll(by=cast.bia, character_id=cast.scout.id, terms=bluff)
    stage.crawl()


def with_a_passive_or_an_active_reactor(stage):
    """Bia is the agent, and has not rolled yet."""
    cast, passive = stage.cast, stage.variant
    on_the_table(cast, sneaking_past(cast.sentry, passive=passive), "The post")
    ask(cast, sneaking_past(cast.sentry, passive=passive), cast.scout)
    prank = ask(cast, sneaking_past(cast.driver, passive=passive), cast.scout, name="A prank")
    stage.glance()
    if not passive:
        requests.answer(by=cast.ana, request_id=prank.request.id)
    stage.crawl()
