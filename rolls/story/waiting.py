"""What waits for someone in the story."""

from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.models import Member
from campaigns.web.pages import link
from characters.sheets.waiting import Waiting
from rolls.models import Visibility
from rolls.story.calls import calls_on
from rolls.story.queries import reading_only_posts
from rolls.story.unread import unread_by_scene


def story_link(member: Member, scene_id: UUID | None = None, entry_id: UUID | None = None) -> str:
    query = f"?scene={scene_id}" if scene_id else ""
    return link("table:table", member) + query + (f"#entry-{entry_id}" if entry_id else "")


def story_waits_for(member: Member) -> list[Waiting]:
    with reading_only_posts():
        called, unread = calls_on(member), unread_by_scene(member)
    calls = [
        Waiting(
            _("The GM waits to hear from %(name)s") % {"name": call.character.name},
            story_link(member, call.post.scene_id, call.post_id),
            kind="call",
            key=str(call.character_id),
            is_public=call.post.visibility == Visibility.PUBLIC,
        )
        for call in called
    ]
    return calls + [
        Waiting(_("Read the whisper"), story_link(member, scene_id, whisper_id), kind="whisper")
        for scene_id, left in unread.items()
        if (whisper_id := left.first_whisper_id)
    ]
