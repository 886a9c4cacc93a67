"""Spending and regaining pools, and the breaks that refill them."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from django.db.models import Q
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.games.figures import Figure
from campaigns.games.parts import MOST_IN_A_POOL
from campaigns.lib.refusals import Forbidden, Invalid, TooLarge
from campaigns.lib.text import clean_number
from campaigns.models import Campaign, Member
from characters.models import Character
from characters.sheets.catalogue import name_of
from characters.sheets.state import roster_of
from rolls import log
from rolls.checks.state import figure_now
from rolls.checks.terms import character_in_play, require_able
from rolls.combat.effects import Effects
from rolls.combat.models import Harm, Vitals, vitals_of
from rolls.models import Entry
from rolls.rules.dying import Change

CHANGES = range(-MOST_IN_A_POOL, MOST_IN_A_POOL + 1)
MAX_RESTING = 100


def played_by(by: Member, character_id: UUID) -> Character:
    """Finds a character that is this seat's own or, for a GM, any. It need not be able to act."""
    require_player(by)
    character = character_in_play(by, character_id)
    if not by.is_gm and character.player_id != by.id:
        raise Forbidden(_("This character belongs to another player."))
    return character


@action
def change_pool(*, by: Member, character_id: UUID, pool: str, change: int, note: str = "") -> Entry:
    """Spends or regains points of a pool. While a character is down, only the GM may."""
    character = played_by(by, character_id)
    if not by.is_gm and vitals_of(character).is_down:
        require_able(roster_of(by.campaign_id)[character.id].face)
    if pool not in (pools := by.campaign.rules.pools):
        keys = get_text_list([f"“{each}”" for each in pools], _("and"))
        raise Invalid(_("This game's pools are: %(keys)s.") % {"keys": keys}, "pool")
    if not clean_number(change, field="change", label=_("Amount"), allowed=CHANGES):
        raise Invalid(_("Say how much is spent or regained."), "change")
    if change < 0:
        require_enough(character, figure_now(character), pool, -change, "change")
    effects = Effects()
    effects.add(character, pool, change)
    return effects.write(by, character, note=log.clean_note(note))


def require_enough(character: Character, figure: Figure, pool: str, cost: int, field: str) -> None:
    if (now := figure.pool(pool).now) < cost:
        message = _("%(name)s has %(now)d of %(pool)s, and this takes %(cost)d.")
        names = {"name": character.name, "pool": name_of(figure.rules.pools[pool])}
        raise Invalid(message % (names | {"now": now, "cost": cost}), field)


@action
def rest(*, by: Member, character_ids: Sequence[UUID] | None = None) -> list[Entry]:
    """Rests these characters or, with None, the whole squad. Each stage gets an entry."""
    require_gm(by)
    if character_ids is None:
        character_ids = [each.id for each in roster_of(by.campaign_id).squad]
    if not (ids := list(dict.fromkeys(character_ids))):
        raise Invalid(_("Choose who rests."), "characters")
    if len(ids) > MAX_RESTING:
        message = _("At most %(limit)d characters rest at once.") % {"limit": MAX_RESTING}
        raise TooLarge(message, "characters")
    stages: dict[UUID | None, list[Character]] = {}
    for who in ids:
        character = character_in_play(by, who, "characters")
        stages.setdefault(character.apart_in, []).append(character)
    return [_refilled(each, "rest").write(by, *each, cause="rest") for each in stages.values()]


def refill_after_a_scene(by: Member, stage_id: UUID | None) -> None:
    """Refills pools after a scene. Call it before closing, so the entry stays with the cast."""
    if not any(pool.refills_at("scene") for pool in by.campaign.game.pools):
        return
    living = (each for each in roster_of(by.campaign_id).living if each.face.apart_in == stage_id)
    present = by.campaign.characters.filter(id__in=[each.id for each in living])
    # The NPCs have an entry of their own, or the players' would tell that one had spent something.
    for side in (list(present.exclude(player=None)), list(present.filter(player=None))):
        if effects := _refilled(side, "scene"):
            effects.write(by, *side, cause="scene")


def _refilled(characters: Sequence[Character], moment: Literal["rest", "scene"]) -> Effects:
    effects = Effects()
    for character in characters:
        for pool in character.campaign.game.pools:
            if pool.refills_at(moment):
                effects.refill(character, pool.key)
    return effects


def recover_after_a_mission(campaign: Campaign) -> None:
    """Resets the squad, except pools that never refill and conditions with no end in rounds."""
    kept = [pool.key for pool in campaign.game.pools if not pool.refills_at("mission")]
    squad = campaign.characters.exclude(player=None)
    stays = Q(key__in=kept) & ~Q(change=Change.CONDITION)
    Harm.objects.filter(character__in=squad).exclude(stays).delete()
    for vitals in Vitals.objects.filter(character__in=squad):
        vitals.lost = 0
        vitals.pools = {key: change for key, change in vitals.pools.items() if key in kept}
        vitals.conditions = {key: None for key, left in vitals.conditions.items() if left is None}
        vitals.forget_fate()
        vitals.save()
