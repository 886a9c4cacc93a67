"""What a post shows beside its text: its pictures, and its speaker's portrait as it is today."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from uuid import UUID

from campaigns.lib import sql
from campaigns.models import Viewer
from rolls.log.facts import merged
from rolls.log.kind import kind_of
from rolls.models import Entry, Portrayed, PostPicture


def _speaker(post: Entry, *, for_gm: bool) -> str | None:
    facts = merged(post.facts, post.gm_only) if for_gm else post.facts
    return kind_of(post.kind).model_validate(facts).speaker_id()


def _pictures_of(posts: list[Entry]) -> Iterable[PostPicture]:
    """Most posts have none, which plain SQL finds out more quickly."""
    query = "SELECT DISTINCT post_id FROM rolls_postpicture WHERE post_id IN %(posts)s"
    ids = [id for (id,) in sql.select(tuple[UUID], query, posts=[post.id for post in posts])]
    return PostPicture.objects.filter(post__in=ids).select_related("picture") if ids else ()


def _portrayed(campaign_id: UUID, ids: set[UUID]) -> Sequence[Portrayed]:
    query = """
        SELECT who.id, who.portrait_id, who.colour, who.apart_in, who.hidden,
            COALESCE(seen.hidden, who.hidden)
        FROM characters_character who
        LEFT JOIN characters_lastseen seen ON seen.character_id = who.id AND seen.seat_id IS NULL
        WHERE who.id IN %(ids)s AND who.campaign_id = %(campaign)s"""
    return sql.select(Portrayed, query, ids=ids, campaign=campaign_id) if ids else ()


def load_illustrations(posts: Sequence[Entry]) -> None:
    """Loads the pictures and the speaker of each post."""
    pictures = defaultdict(list)
    for row in _pictures_of(list(posts)):
        pictures[row.post_id].append(row.picture)
    speakers = {post.id: _speaker(post, for_gm=True) for post in posts}
    ids = {UUID(each) for each in speakers.values() if each}
    found = {str(each.id): each for each in _portrayed(posts[0].campaign_id, ids)}
    for post in posts:
        post.shown_pictures = tuple(pictures[post.id])
        post.speaker = found.get(speakers[post.id] or "")


def portrait_for(viewer: Viewer, post: Entry) -> UUID | None:
    """Returns the id of the speaker's portrait, unless the speaker is hidden from the viewer."""
    if not (post.speaker and post.speaker.portrait_id):
        return None
    is_there = post.speaker.apart_in == post.scene_id
    is_hidden = post.speaker.hidden if is_there else post.speaker.hidden_elsewhere
    is_known = viewer.is_gm or (not is_hidden and _speaker(post, for_gm=False))
    return post.speaker.portrait_id if is_known else None
