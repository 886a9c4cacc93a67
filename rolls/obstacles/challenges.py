"""A contest that one player starts against another. Each rolls their own dice."""

from dataclasses import asdict
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.lib.refusals import Conflict
from campaigns.models import Member
from campaigns.slices import slice_of
from rolls import log
from rolls.checks import rolling
from rolls.checks.rolling import AGENT, hands_for
from rolls.checks.terms import Terms, checked, in_play, matchup_now, own_in_play
from rolls.checks.throwing import Entered
from rolls.log.places import beside, current_place
from rolls.models import Entry
from rolls.obstacles import attempts, throws
from rolls.obstacles.state import obstacles_slice


def roll_or_challenge(
    *, by: Member, character_id: UUID | None, terms: Terms, note: str, dice: Entered | None
) -> list[Entry]:
    """Makes an unasked roll. It returns no entry while it waits for another player's dice."""
    if terms.reactor_id and not by.is_gm and _is_another_players(by, terms.reactor_id):
        challenge(by=by, character_id=character_id, terms=terms, note=note, dice=dice)
        return []
    return [rolling.roll(by=by, character_id=character_id, terms=terms, note=note, dice=dice)]


def _is_another_players(by: Member, character_id: UUID) -> bool:
    of_others = by.campaign.characters.exclude(player=None).exclude(player=by)
    return of_others.filter(id=character_id).exists()


@action
def challenge(
    *, by: Member, character_id: UUID | None, terms: Terms, note: str, dice: Entered | None
) -> None:
    """Throws the agent's dice unseen, and leaves a request for the reactor's."""
    require_player(by)
    agent, terms = own_in_play(by, character_id), checked(by, terms)
    reactor = in_play(by, terms.reactor_id, "reactor")
    if reactor.id in yet_to_react(by, agent.id):
        message = _("%(name)s has yet to answer your last contest.") % {"name": reactor.name}
        raise Conflict(message, "reactor")
    match = matchup_now(by.campaign_id, terms, agent.id)
    hands = hands_for(by, match, dice, [AGENT])
    with beside(by, [agent.id, reactor.id]):
        test = by.campaign.obstacles.create(
            mission_id=by.campaign.mission_id, scene_id=current_place().scene_id, **asdict(terms)
        )
    attempts.require_fits_its_place(by.campaign, test.state, match)
    request = test.requests.create(by=by, is_a_challenge=True)
    kept = throws.to_keep(hands, log.clean_note(note))
    request.calls.create(character_id=agent.id, rounds_left=1, hands=kept)


def yet_to_react(member: Member, agent_id: UUID) -> set[UUID | None]:
    """Returns the characters whom this one has challenged, and who have not rolled."""
    waiting = slice_of(member.campaign_id, obstacles_slice)
    own = (call for call in waiting.calls if call.character_id == agent_id and call.is_a_challenge)
    return {waiting.by_id[call.obstacle_id].terms.reactor_id for call in own}
