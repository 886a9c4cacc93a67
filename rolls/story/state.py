"""The story's slices of the state: what is unread, who is called on, and what is ready to post."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models.functions import Left
from django.utils.text import Truncator

from campaigns.lib import sql
from campaigns.models import Seat
from campaigns.slices import state_slice
from characters.models import Status
from rolls.display.prose import bare_words
from rolls.models import POST_KINDS, WHISPER_KINDS, Entry, Scene, Visibility
from rolls.story.models import PostCall, PreparedPost

# Counting stops here, so that a long absence costs no more than a short one.
MOST_COUNTED = 100
QUOTED = 1000  # This many characters of a post are read, to show how it begins.


class Unread(NamedTuple):
    count: int = 0  # type: ignore[assignment]
    first_id: UUID | None = None
    first_whisper_id: UUID | None = None
    has_more_than_whispers: bool = False

    @property
    def has_whisper(self) -> bool:
        return self.first_whisper_id is not None

    @property
    def label(self) -> str:
        return f"{MOST_COUNTED - 1}+" if self.count >= MOST_COUNTED else str(self.count)


class _UnreadRow(NamedTuple):
    seat_id: UUID
    scene_id: UUID | None
    posts: int
    first_id: UUID
    first_whisper_id: UUID | None
    has_more_than_whispers: bool


def _unread_posts(kinds: Collection[str], scene: str) -> str:
    """Returns SQL for the unread posts that `mark`'s seat may know of, as `gate.may_know` has it.

    The kinds are written out, since SQLite uses a partial index only for its very condition.
    """
    return f"""
        FROM rolls_entry post
        WHERE post.campaign_id = %(campaign)s AND post.scene_id {scene}
            AND post.position > mark.position AND post.kind IN {tuple(kinds)}
            AND post.by_id <> mark.seat
            AND (mark.is_gm OR post.known OR mark.seat IN (post.player_id, post.other_player_id)
                OR REPLACE(post.readers, '-', '') LIKE mark.among_readers)
            AND NOT EXISTS (
                SELECT 1 FROM rolls_entry
                WHERE subject_id = post.id AND subject_id IS NOT NULL AND kind = 'withdrawal')
            AND NOT EXISTS (
                SELECT 1 FROM story_readahead WHERE seat_id = mark.seat AND entry_id = post.id)"""


def _unread_in(scene_id: str, scenes: str, same_scene: str) -> str:
    own = same_scene.replace("scene.id", "mark.scene")
    posts, whispers = _unread_posts(POST_KINDS, own), _unread_posts(WHISPER_KINDS, own)
    # The order makes PostgreSQL use an index, where a bare LIMIT would read every campaign's log.
    in_order = "ORDER BY post.scene_id, post.position"
    oldest = f"{in_order} LIMIT 1"
    return f"""
        SELECT mark.seat, {scene_id.replace("scene.id", "mark.scene")},
            (SELECT COUNT(*) FROM (SELECT 1 {posts} {in_order} LIMIT {MOST_COUNTED}) counted),
            (SELECT post.id {posts} {oldest}), (SELECT post.id {whispers} {oldest}),
            (SELECT post.id {posts} AND post.kind NOT IN {WHISPER_KINDS} {oldest}) IS NOT NULL
        FROM (
            SELECT seat.id AS seat, seat.role = 'gm' AS is_gm, {scene_id} AS scene,
                '%%' || REPLACE(CAST(seat.id AS TEXT), '-', '') || '%%' AS among_readers,
                COALESCE((
                    SELECT position FROM story_readmark
                    WHERE seat_id = seat.id AND scene_id {same_scene}), 0) AS position
            FROM campaigns_member seat {scenes} WHERE seat.id IN %(seats)s) mark
        WHERE (SELECT post.id {posts} {oldest}) IS NOT NULL"""


_UNREAD = " UNION ALL ".join(
    [
        _unread_in("scene.id", "JOIN rolls_scene scene USING (campaign_id)", "= scene.id"),
        _unread_in("NULL", "", "IS NULL"),
    ]
)


@state_slice(
    "story.ReadMark story.ReadAhead rolls.EntryText rolls.Scene campaigns.Member", by_seat=True
)
def unread_slice(
    campaign_id: UUID, seats: Collection[UUID]
) -> Mapping[UUID, Mapping[UUID | None, Unread]]:
    """Reads what is unread, by seat and then by scene. The key None is outside scenes."""
    found: dict[UUID, dict[UUID | None, Unread]] = {seat_id: {} for seat_id in seats}
    if not seats:
        return found
    for row in sql.select_planned(_UnreadRow, _UNREAD, campaign=campaign_id, seats=seats):
        found[row.seat_id][row.scene_id] = Unread(*row[2:])
    return found


class CallingPost(NamedTuple):
    """A post that someone has yet to answer in front of all its readers."""

    id: UUID
    scene_id: UUID | None
    at: datetime
    is_public: bool
    readers: tuple[UUID, ...] | None  # None is the whole table
    silent: tuple[UUID, ...]  # the characters who have not answered
    answered: tuple[UUID, ...]
    seem_silent: tuple[UUID, ...]  # also those who have answered, or died, out of sight
    due_at: datetime | None
    timing: str

    @property
    def is_late(self) -> bool:
        return self.timing == PostCall.Timing.LATE

    def is_known_to(self, seat: Seat) -> bool:
        return seat.is_gm or self.readers is None or seat.id in self.readers


@state_slice("story.PostCall characters.Character campaigns.Member")
def calling_posts_slice(campaign_id: UUID) -> tuple[CallingPost, ...]:
    """Reads the posts whose calls still wait, oldest first."""
    unended = PostCall.objects.filter(
        answer=None, character__campaign=campaign_id, character__player__left_at=None
    )
    if not (status_of := dict(unended.values_list("id", "character__status"))):
        return ()
    calls = PostCall.objects.filter(post__in=unended.values("post")).select_related("post")
    by_post = defaultdict(list)
    for call in calls.order_by("post__position", "character"):
        by_post[call.post].append(call)
    return tuple(_calling_post(post, own, status_of) for post, own in by_post.items())


def _calling_post(post: Entry, calls: list[PostCall], status_of: Mapping[UUID, str]) -> CallingPost:
    living = [each for each in calls if status_of.get(each.id) == Status.APPROVED]
    silent = [each for each in living if not each.aside_id]
    return CallingPost(
        post.id,
        post.scene_id,
        post.at,
        is_public=post.visibility == Visibility.PUBLIC,
        readers=None if post.known else post.seats,
        silent=tuple(each.character_id for each in silent),
        answered=tuple(each.character_id for each in calls if each.answer_id or each.aside_id),
        seem_silent=tuple(each.character_id for each in calls if each.id in status_of),
        due_at=calls[0].due_at,
        timing=silent[0].timing if silent else "",
    )


@state_slice("story.PostCall rolls.EntryText characters.Character")
def quotes_slice(campaign_id: UUID) -> Mapping[UUID, str]:
    """Reads the beginning of each post that waits for an answer, as it was last edited."""
    query = f"""
        SELECT version.post_id, SUBSTR(version.text, 1, {QUOTED}) FROM rolls_entrytext version
        WHERE version.post_id IN (
            SELECT post_id
            FROM story_postcall JOIN characters_character who ON who.id = character_id
            WHERE who.campaign_id = %(campaign)s AND answer_id IS NULL)
        ORDER BY (SELECT position FROM rolls_entry WHERE id = version.entry_id)"""
    texts = dict(sql.select_planned(tuple[UUID, str], query, campaign=campaign_id))
    return {post_id: _beginning(text) for post_id, text in texts.items()}


def _beginning(text: str) -> str:
    return Truncator(bare_words(text)).chars(100)


class UnreadMention(NamedTuple):
    id: UUID
    seat_id: UUID
    post_id: UUID
    scene_id: UUID | None
    author_id: UUID
    is_a_reply: bool
    is_public: bool
    is_whispered: bool


@state_slice("story.Mention story.ReadMark story.ReadAhead campaigns.Member")
def mentions_slice(campaign_id: UUID) -> tuple[UnreadMention, ...]:
    """Reads the unread mentions, oldest first."""
    query = """
        SELECT mention.id, seat.id, post.id, post.scene_id, post.by_id, mention.is_a_reply,
            post.known, post.kind = 'whisper'
        FROM campaigns_member seat
        JOIN story_mention mention ON mention.seat_id = seat.id
        JOIN rolls_entry post ON post.id = mention.post_id
        WHERE seat.campaign_id = %(campaign)s
            AND (seat.role = 'gm' OR post.known OR REPLACE(post.readers, '-', '')
                LIKE '%%' || REPLACE(CAST(seat.id AS TEXT), '-', '') || '%%')
            AND NOT EXISTS (
                SELECT 1 FROM story_readmark
                WHERE seat_id = seat.id AND position >= post.position
                    AND (scene_id = post.scene_id OR (scene_id IS NULL AND post.scene_id IS NULL)))
            AND NOT EXISTS (
                SELECT 1 FROM story_readahead WHERE seat_id = seat.id AND entry_id = post.id)
        ORDER BY post.position"""
    return sql.select_planned(UnreadMention, query, campaign=campaign_id)


class ReadyPost(NamedTuple):
    id: UUID
    scene_id: UUID
    speaker: str | None
    beginning: str


@state_slice("story.PreparedPost rolls.Scene characters.Character")
def ready_posts_slice(campaign_id: UUID) -> tuple[ReadyPost, ...]:
    """Reads the prepared posts of the open scenes, which only GMs may see."""
    posts = PreparedPost.objects.filter(
        scene__campaign=campaign_id, scene__status=Scene.Status.OPEN
    )
    rows = posts.values_list("id", "scene", "character__name", Left("text", QUOTED))
    return tuple(ReadyPost(id, scene, who, _beginning(text)) for id, scene, who, text in rows)
