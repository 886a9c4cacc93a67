"""Writes every kind of entry, in every way that it can be secret.

`every_kind.jsonl` is what `written()` gave in release 0.1.0.
"""

import json
import re
from itertools import cycle, product
from unittest import mock

from campaigns.accounts.models import User
from campaigns.models import Campaign, Member
from characters.models import Character
from characters.sheets.house_rules import set_borrowing
from characters.sheets.npcs import create_npc
from rolls.checks import throwing
from rolls.checks.free import roll_free
from rolls.checks.rolling import roll
from rolls.checks.terms import Terms
from rolls.combat import attacks, dying, props, sight, turns, wounds
from rolls.combat.kinds.fight import FightEvent, fighter
from rolls.log import gate
from rolls.obstacles import obstacles, requests, rulings
from tests.releases.narration import narrate


def written():
    """The three parts of each entry, a line each, with ids numbered as they appear."""
    faces, ids = cycle([3, 3, 3, 3, 6, 6, 6, 1, 2, 5, 4]), {}
    with mock.patch.object(throwing, "die", lambda sides: min(next(faces), sides)):
        campaigns = [_play("vingador", "goal", "contest", "atencao")]
        campaigns.append(_play("mhanan", "check", "resisted", "int"))
    rows = [
        json.dumps([e.kind, e.visibility, e.facts, e.sealed, e.gm_only], sort_keys=True)
        for campaign in campaigns
        for e in campaign.entries.order_by("position")
    ]
    return [
        re.sub("[-0-9a-f]{36}", lambda id: f"id{ids.setdefault(id[0], len(ids))}", row)
        for row in rows
    ]


def _play(game, solo, opposed, skill):
    campaign = Campaign.objects.create(name=game, ruleset=game)
    gm, ana = (
        Member.objects.create(
            campaign=campaign, user=User.objects.create(username=game + role), name=role, role=role
        )
        for role in ("gm", "player")
    )
    hero = Character.objects.create(campaign=campaign, player=ana, name="Tião", status="approved")
    guard = create_npc(by=gm, name="Sentinela", levels={}, hidden=False)
    spy = create_npc(by=gm, name="Spy", levels={}, hidden=True)
    pairs = [(hero, None), (spy, None), (hero, guard), (hero, spy), (spy, hero)]
    for (agent, other), visibility in product(pairs, ("public", "private", "blind", "secret")):
        how = {"by": gm, "character_id": agent.id, "note": "Hush."}
        terms = {"skill": skill, "visibility": visibility, "specialty": "night"}
        terms |= {"reactor_id": other.id} if other else {"difficulty": 3}
        entry = roll(**how, terms=Terms(test=opposed if other else solo, **terms))
        if visibility != "private":
            rulings.overrule(by=gm, entry_id=entry.id, outcome="agent" if other else "success")
        if not other:
            free = roll_free(**how, expression="3d6kh2+1 luck", visibility=visibility)
            rulings.void(by=gm, entry_id=free.id, note="Oops.")
    roll_free(by=ana, expression="1d6")
    narrate(by=gm, note="Fog.")
    narrate(by=gm, note="A click.", to_id=ana.id)

    terms = Terms(test=solo, skill=skill, difficulty=3, concealed=True)
    now = requests.Asking(character_ids=[hero.id], roll_now=True)
    requests.ask_anew(by=gm, terms=terms, asking=now, name="The marsh")
    obstacles.extend_lock(by=gm, obstacle_id=campaign.obstacles.get().id, note="Alarm.")
    if game == "vingador":
        set_borrowing(by=gm, dying=True, visibility=True, scenery=True)
    sight.set_condition(by=gm, condition="darkness")
    turns.roll_initiative(by=gm, character_ids=[hero.id, guard.id, spy.id])
    for target in (guard, spy):
        shot = attacks.Shot(distance=9, overruled=True)
        attacks.attack(by=gm, target_id=target.id, terms=terms, asking=now, shot=shot)
    for character in (hero, guard, spy):
        about = {"by": gm, "character_id": character.id}
        FightEvent(event="blinded", sides=[fighter(character)]).write(gm)
        wounds.heal(**about, amount="1d6 bandage")
        wounds.hurt(**about, amount="19", note="Ouch.")
        dying.roll_dying(**about)
        dying.rule_fate(**about, fate="days", duration=2, note="Spared.")
    dying.wake(by=gm, character_id=hero.id)
    dying.confirm_death(by=gm, character_id=spy.id)
    dying.pass_time(by=gm, hours=2)
    door = props.make_prop(by=gm, design=props.Design(name="Door", dno=9), hidden=True)
    props.strike_prop(by=gm, prop_id=door.id, strike=props.Strike(amount="1d6"))
    turns.end_fight(by=gm)
    for seen in gate.seen_all(gm.viewer, campaign.entries.order_by("position")):
        if seen.can_reveal and "sides" in seen.facts and game == "vingador":
            rulings.reveal(by=gm, entry_id=seen.id)
    return campaign
