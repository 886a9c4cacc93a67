"""What waits for someone in the story."""

from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.models import Member, Seat
from campaigns.slices import State
from campaigns.web.pages import link
from characters.sheets.waiting import Waiting
from rolls.story.storyline import calls_on, unread_by_scene


def story_link(
    seat: Member | Seat, scene_id: UUID | None = None, entry_id: UUID | None = None
) -> str:
    query = f"?scene={scene_id}" if scene_id else ""
    return link("table:table", seat) + query + (f"#entry-{entry_id}" if entry_id else "")


def story_waits_for(state: State, seat: Seat) -> list[Waiting]:
    calls = [
        Waiting(
            _("The GM waits to hear from %(name)s") % {"name": character.name},
            story_link(seat, post.scene_id, post.id),
            kind="call",
            key=str(character.id),
            is_public=post.is_public,
        )
        for character, post in calls_on(state, seat)
    ]
    return calls + [
        Waiting(_("Read the whisper"), story_link(seat, scene_id, whisper_id), kind="whisper")
        for scene_id, left in unread_by_scene(state, seat).items()
        if (whisper_id := left.first_whisper_id)
    ]
