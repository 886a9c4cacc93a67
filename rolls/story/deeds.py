"""The slices of the state that tell what was done last in each open scene, and outside scenes."""

from functools import cache
from typing import Literal, NamedTuple
from uuid import UUID

from django.db import connection

from campaigns.lib import sql
from campaigns.models import Seat
from campaigns.slices import state_slice
from rolls.models import POST_KINDS, WHISPER_KINDS
from rolls.obstacles.state import IN_PLAY, IS_SHARED


class Deed(NamedTuple):
    """Something that was said or done. `told` is the GM's narration, or an NPC's speech."""

    scene_id: UUID | None
    what: Literal["told", "acted", "passed", "rolled"]
    at: sql.Time
    is_known_to_all: bool
    readers: str | None
    is_whispered: bool
    call_id: UUID | None  # the post whose call it answered
    # These say who was asked, and when, if a whisper or a post apart answered a shared request.
    character_id: UUID | None = None
    asked_at: sql.Time | None = None

    def is_open_to(self, seat: Seat) -> bool:
        """Whether it was done in front of this player, and of all who were there."""
        was_there = self.is_known_to_all or str(seat.id) in (self.readers or "")
        return was_there and not self.is_whispered


# A post that carries a test, such as one that was requested, counts as that test.
_CARRIES_A_TEST = """EXISTS (
    SELECT 1 FROM rolls_entry WHERE post_id = post.id AND post_id IS NOT NULL AND kind <> 'free')"""


def _last(condition: str, kinds: tuple[str, ...] = POST_KINDS) -> str:
    """Returns SQL for the position of the last matching post that was not withdrawn.

    The kinds are written out, since SQLite uses a partial index only for its very condition.
    """
    return f"""(
        SELECT post.position FROM rolls_entry post
        WHERE post.campaign_id = %(campaign)s AND post.kind IN {kinds} AND {condition}
            AND NOT EXISTS (
                SELECT 1 FROM rolls_entry
                WHERE subject_id = post.id AND subject_id IS NOT NULL AND kind = 'withdrawal')
        ORDER BY post.position DESC LIMIT 1)"""


def _posts_in(places: str, same_scene: str, voice: str) -> str:
    """Returns SQL for the GM's last post in each place, and the last of each sort after it."""
    later = f"post.scene_id {same_scene} AND post.position > place.told"
    acted = f"{later} AND post.kind = 'post' AND {voice} = 'character'"
    uncalled = "NOT EXISTS (SELECT 1 FROM story_postcall WHERE answer_id = post.id)"
    unasked = f"{uncalled} AND NOT {_CARRIES_A_TEST}"
    whispered = f"{later} AND {voice} <> 'out_of_character'"
    return f"""
        SELECT place.scene,
            CASE WHEN {voice} <> 'character' THEN 'told'
                WHEN {uncalled} AND {_CARRIES_A_TEST} THEN 'rolled' ELSE 'acted' END,
            post.at, post.known, post.readers, post.kind = 'whisper',
            (SELECT post_id FROM story_postcall
                WHERE answer_id = post.id OR aside_id = post.id LIMIT 1)
        FROM ({places}) place
        JOIN rolls_entry post ON post.campaign_id = %(campaign)s AND post.position IN (
            place.told, {_last(acted)}, {_last(f"{acted} AND {unasked}")},
            {_last(whispered, WHISPER_KINDS)})
        UNION ALL
        SELECT place.scene, 'passed', passing.passed_at, post.known, post.readers,
            post.kind = 'whisper', post.id
        FROM ({places}) place
        LEFT JOIN rolls_entry told ON told.campaign_id = %(campaign)s AND told.position = place.told
        JOIN characters_character who ON who.campaign_id = %(campaign)s
        JOIN story_postcall passing ON passing.character_id = who.id
            AND passing.passed_at IS NOT NULL
            AND passing.passed_at > COALESCE(told.at, who.created_at)
        JOIN rolls_entry post ON post.id = passing.post_id AND post.scene_id {same_scene}"""


@cache
def _posts_query(vendor: str) -> str:
    """Returns SQL for the last posts. Any public post answers what was done outside scenes."""
    is_sqlite = vendor == "sqlite"
    voice = "json_extract(post.facts, '$.voice')" if is_sqlite else "(post.facts ->> 'voice')"
    told = f"post.kind = 'post' AND {voice} IN ('narration', 'npc')"
    in_its_scene = _last(f"post.scene_id = scene.id AND {told}")
    scenes = f"""
        SELECT scene.id AS scene, COALESCE({in_its_scene}, 0) AS told
        FROM rolls_scene scene WHERE scene.campaign_id = %(campaign)s AND scene.status = 'open'"""
    outside = f"""
        SELECT NULLIF(id, id) AS scene, COALESCE({_last(f"post.known AND {told}")}, 0) AS told
        FROM campaigns_campaign WHERE id = %(campaign)s"""
    return f"""
        WITH deed (scene, what, at, known, readers, is_whispered, call_id) AS (
            {_posts_in(scenes, "= place.scene", voice)}
            UNION ALL {_posts_in(outside, "IS NULL", voice)})
        SELECT * FROM deed WHERE scene IS NOT NULL OR NOT EXISTS (
            SELECT 1 FROM campaigns_mission
            WHERE campaign_id = %(campaign)s AND COALESCE(closed_at, started_at) > deed.at)"""


@state_slice(
    "rolls.EntryText rolls.Scene story.PostCall campaigns.Mission characters.Character"
    " campaigns.Campaign"
)
def last_posts_slice(campaign_id: UUID) -> tuple[Deed, ...]:
    """Reads the last posts. Those outside scenes are forgotten when a mission starts or ends."""
    return sql.select_planned(Deed, _posts_query(connection.vendor), campaign=campaign_id)


@state_slice(
    "table.Attempt table.Obstacle table.Call table.Request characters.Character"
    " campaigns.Campaign rolls.Scene rolls.Clock"
)
def last_rolls_slice(campaign_id: UUID) -> tuple[Deed, ...]:
    """Reads the players' last tests of this round."""
    query = f"""
        SELECT obstacle.scene_id, 'rolled', MAX(roll.at), roll.known, roll.readers, FALSE, NULL,
            aside.character_id, (SELECT at FROM table_request WHERE id = aside.request_id)
        FROM {IN_PLAY}
        JOIN table_attempt attempt ON attempt.obstacle_id = obstacle.id
            AND attempt.round >= COALESCE(
                (SELECT round FROM rolls_clock WHERE scene_id = obstacle.scene_id),
                (SELECT round FROM rolls_clock
                    WHERE campaign_id = campaign.id AND scene_id IS NULL),
                1)
        JOIN rolls_entry roll ON roll.id = attempt.entry_id
        JOIN characters_character who ON who.id = attempt.character_id
        LEFT JOIN table_call aside ON aside.id = attempt.call_id AND {IS_SHARED} AND EXISTS (
            SELECT 1 FROM rolls_entry post WHERE post.id = roll.post_id AND NOT post.known
                AND (post.kind = 'whisper' OR COALESCE(post.scene_id, campaign.id)
                    <> COALESCE(obstacle.scene_id, campaign.id)))
        WHERE NOT attempt.void AND roll.by_id = who.player_id
        GROUP BY obstacle.scene_id, roll.known, roll.readers,
            aside.character_id, aside.request_id"""
    return sql.select_planned(Deed, query, campaign=campaign_id)
