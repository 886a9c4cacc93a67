"""What waits for someone in the story."""

from collections.abc import Iterator
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.lib.dates import written
from campaigns.models import Member, Seat
from campaigns.slices import State
from campaigns.state import group_slice
from campaigns.web.pages import link
from characters.sheets.state import Face
from characters.sheets.waiting import Waiting
from rolls.story.state import CallingPost, calling_posts_slice, mentions_slice
from rolls.story.storyline import calls_on, unread_by_scene


def story_link(
    seat: Member | Seat, scene_id: UUID | None = None, entry_id: UUID | None = None
) -> str:
    query = f"?scene={scene_id}" if scene_id else ""
    return link("table:table", seat) + query + (f"#entry-{entry_id}" if entry_id else "")


def story_waits_for(state: State, seat: Seat) -> list[Waiting]:
    whispers = [
        Waiting(_("Read the whisper"), story_link(seat, scene_id, whisper_id), kind="whisper")
        for scene_id, left in unread_by_scene(state, seat).items()
        if (whisper_id := left.first_whisper_id)
    ]
    return [*_calls(state, seat), *whispers, *_mentions(state, seat)]


def _calls(state: State, seat: Seat) -> Iterator[Waiting]:
    """Yields the latest call on each character and, if that is secret, the latest public one.

    Otherwise Discord would tell of the secret one, by calling again for the other when it ends.
    """
    for character, latest in calls_on(state, seat):
        posts = state[calling_posts_slice]
        public = [each for each in posts if each.is_public and character.id in each.silent]
        for post in dict.fromkeys([latest, *public[-1:]]):
            yield _call(seat, character, post)


def _call(seat: Seat, character: Face, post: CallingPost) -> Waiting:
    """Describes a call. Its key changes once as time runs out, which sends the reminder."""
    text = _("The GM waits to hear from %(name)s") % {"name": character.name}
    if post.due_at:
        when = f"{written(post.due_at, 'D j M H:i')} {timezone.localtime(post.due_at).tzname()}"
        text = _("%(call)s, by %(time)s") % {"call": text, "time": when}
    if post.timing:
        text = _("A reminder: %(text)s") % {"text": text}
    return Waiting(
        text,
        story_link(seat, post.scene_id, post.id),
        kind="call",
        key=f"{character.id} again" if post.timing else str(character.id),
        is_public=post.is_public,
    )


def _mentions(state: State, seat: Seat) -> Iterator[Waiting]:
    """Yields the latest mention in each scene. Whispers are left out, as they notify anyway."""
    spoken = (each for each in state[mentions_slice] if not each.is_whispered)
    for each in {each.scene_id: each for each in spoken if each.seat_id == seat.id}.values():
        text = _("%(name)s replied to you") if each.is_a_reply else _("%(name)s mentioned you")
        yield Waiting(
            text % {"name": state[group_slice].seats[each.author_id].name},
            story_link(seat, each.scene_id, each.post_id),
            kind="mention",
            is_public=each.is_public,
        )


def news_waits_for(state: State, seat: Seat) -> list[Waiting]:
    """Returns one line while any post is unread. Whispers have lines of their own."""
    unread = unread_by_scene(state, seat).values()
    if not any(each.has_more_than_whispers for each in unread):
        return []
    return [Waiting(_("There are new posts to read"), story_link(seat), kind="news")]
