"""A post that is still being written: how it will look, and who may know that it is coming.

Nothing here is stored, and nothing takes the campaign's lock.
"""

from django.utils.safestring import SafeString

from campaigns.lib.markdown import as_html
from campaigns.models import Member
from campaigns.notices import pass_on
from campaigns.slices import slice_of
from campaigns.state import group_slice
from rolls.log.places import THE_TABLE, open_place
from rolls.story import post_rolls, whispers
from rolls.story.posts import Draft, destination_for, ready_to_post, speaker_of


def preview_of(by: Member, draft: Draft) -> SafeString:
    """Draws the text as its readers will see it. Its dice are checked, and not thrown."""
    draft = ready_to_post(draft)
    post_rolls.check_typed(by, draft.text, speaker_of(by, draft))
    return as_html(draft.text)


def announce_writing(by: Member, draft: Draft) -> None:
    """Tells those who would read this post that its author is writing.

    It names the person and never the speaker, who may be a hidden NPC.
    """
    to, scene_id = destination_for(by, draft)
    scene = open_place(by, scene_id) if scene_id else THE_TABLE
    readers = scene.narrowed(whispers.place_for(by, to, scene)).audience
    if readers is not None:
        readers |= {
            seat.id for seat in slice_of(by.campaign_id, group_slice).occupied if seat.is_gm
        }
    writer = {"seat": by.id, "name": by.name, "scene": scene_id}
    pass_on(by.campaign_id, readers, "writing", writer)
