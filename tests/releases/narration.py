"""Writes narration and private notes as release 0.1.0 did, since its logs still hold them."""

from campaigns.actions import action
from campaigns.notices import changed
from rolls import log
from rolls.log import NewEntry
from rolls.models import EntryText, Visibility
from rolls.obstacles.kinds.notes import Narration, PrivateNote


@action
def narrate(*, by, note, to_id=None):
    changed(by.campaign_id, EntryText)
    if not to_id:
        return log.append(by, NewEntry.of(Narration(note=note)))
    content = PrivateNote(note=note, to=by.campaign.members.get(id=to_id).name)
    return log.append(by, NewEntry.of(content, Visibility.PRIVATE, players=(to_id,)))
