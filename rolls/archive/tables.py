"""What an export holds beside the log. Export and import both follow this list.

To add a table, add an `ExportedTable` to `TABLES` and raise `reading.VERSION`. Its columns, their
types and its place in the order of writing come from its model. A `BinaryField` travels as base64.
An older file may lack a table, and any column that is nullable or has a default.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import models
from django.db.models import F, OrderBy, Q, QuerySet

from campaigns.games.dice import Standing
from campaigns.games.faults import GameError
from campaigns.games.files import MAX_FILE_LENGTH, checked_power
from campaigns.games.formulas.faults import MAX_LENGTH
from campaigns.games.sheets import STORED_LEVELS
from campaigns.group.seats import SEAT_LIMIT
from campaigns.lib.colours import COLOURS
from campaigns.missions import BRIEFING_LIMIT, missions_known_to
from campaigns.models import (
    PREMISE_LIMIT,
    Campaign,
    GameSession,
    Invitation,
    Member,
    Mission,
    Presence,
)
from campaigns.notebook.models import Page, PagePicture, Version
from campaigns.notebook.pages import PAGE_LIMIT, PAGE_TEXT_LIMIT, pages_known_to
from campaigns.notebook.pictures import page_pictures_known_to
from campaigns.pictures.gate import pictures_known_to
from campaigns.pictures.models import BriefingPicture, FrontPicture, Picture, PictureFile, Pin
from campaigns.pictures.storing import PICTURE_LIMIT
from characters.models import (
    Character,
    CharacterSkill,
    Item,
    LastSeen,
    LedgerEntry,
    Participation,
    Purchase,
    SheetEdit,
)
from characters.points.evolution import CITED_ROLLS_LIMIT
from characters.sheets import house_rules
from characters.sheets.checking import BACKSTORY_LIMIT
from characters.sheets.checking_parts import LONG_FIELD_LIMIT, POWERS_LIMIT
from characters.sheets.item_designs import ITEM_LIMIT
from characters.sheets.kept_rolls import NAMED_ROLLS_LIMIT, ROLL_NAME_LIMIT
from characters.sheets.partings import ledger_known_to
from characters.sheets.roster import sheets_known_to
from rolls.archive import last_known, maps, old_attacks, shapes
from rolls.archive.shapes import Shape, list_of, number, one_of, text
from rolls.archive.texts import TEXTS
from rolls.checks.rolling import SIDES
from rolls.combat.acting import MAX_TARGETS
from rolls.combat.models import (
    Blast,
    Combatant,
    Fight,
    Harm,
    Prop,
    PropTarget,
    Surroundings,
    Vitals,
)
from rolls.history.models import Bookmark, Posting, Tally
from rolls.log import NOTE_LIMIT, gate
from rolls.log.places import scenes_known_to
from rolls.maps.checking import LONGEST, MOST_COVERS, SHORTEST, is_an_area
from rolls.maps.models import LastLook, Map, Spot
from rolls.maps.pictures import maps_known_to
from rolls.models import Clock, EntryText, PostPicture, Scene, SharedEntry
from rolls.notify.discord.models import Hook, HookMessage
from rolls.notify.models import Absence, Notification, Watch
from rolls.obstacles.models import Attack, AttackTarget, Attempt, Call, Obstacle, Request
from rolls.obstacles.requests import ROUNDS_AHEAD
from rolls.reuse.models import Original, OriginalPicture
from rolls.reuse.originals import is_an_original
from rolls.rules.dying import Fate
from rolls.rules.ground import PARTS
from rolls.rules.scenery import Blow
from rolls.rules.visibility import BLIND, Condition
from rolls.story.models import (
    CLOCK_SIZES,
    Mention,
    Placement,
    PostCall,
    PreparedCall,
    PreparedPicture,
    PreparedPost,
    ProgressClock,
    ReadAhead,
    ReadMark,
)
from rolls.story.pictures import post_pictures_known_to
from rolls.story.posts import TEXT_LIMIT
from rolls.story.scenes import SCENE_LIMIT
from rolls.talk.chat import MESSAGE_LIMIT
from rolls.talk.models import EMOJI, ChatMark, ChatMessage, ChatPicture, Reaction
from rolls.talk.reactions import reactions_known_to

# Secrets of this installation, and what is worked out again from the log.
LEFT_OUT = (Invitation, Hook, HookMessage, Presence, Bookmark, Posting, Tally, Watch, Notification)


@dataclass(frozen=True)
class Share:
    """The part of a table that a player gets. Only the columns that are named leave."""

    rows: Callable[[Member], Q]
    columns: str
    own_columns: str = ""  # only for the player's own characters
    owner: str = "character__player"
    # Turns the rows into what the player last knew of them.
    as_known: Callable[[Member, Iterable[Any]], Iterable[Any]] = lambda member, rows: rows


@dataclass(frozen=True, eq=False)
class ExportedTable:
    name: str
    model: type[models.Model]
    to_campaign: str
    order: tuple[str | OrderBy, ...]
    share: Share | None = None
    left_out: tuple[str, ...] = ()
    # Where a column takes less than its type allows. A JSON column must have one.
    narrowed: Mapping[str, Shape] = field(default_factory=dict)
    limit: int = 2_000_000
    # By the version that changed a row's form: turns an older row, still unchecked, into that form.
    upgrades: Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]] = field(default_factory=dict)

    @property
    def fields(self) -> "list[models.Field[Any, Any]]":
        return [each for each in self.model._meta.fields if each.name not in self.left_out]

    def rows(self, campaign: Campaign) -> QuerySet[Any]:
        rows = self.model._base_manager.filter(**{self.to_campaign: campaign.id})
        return rows.order_by(*self.order, "pk")


def _blindness_as_a_condition(vitals: dict[str, Any]) -> dict[str, Any]:
    others = {column: value for column, value in vitals.items() if column != "blind"}
    return others | ({"conditions": {BLIND: None}} if vitals.get("blind") else {})


def _all(member: Member) -> Q:
    return Q()


def _of_known_sheets(member: Member) -> Q:
    return Q(character__in=sheets_known_to(member))


def _is_a_power(table: Any) -> bool:
    try:
        return bool(checked_power(table).as_table() == table)
    except GameError:
        return False


_GROUP = _KEY = text(80, 1)
_SKILL = shapes.written(r"[^\x00-\x1f\x7f]{1,40}")
_SKILL_OR_NONE = shapes.written(r"[^\x00-\x1f\x7f]{0,40}")
_POINTS = number(range(1000))
_SPECIALTIES = list_of(text(80), 100)
_FATE = one_of("", *Fate)
_HAND = shapes.with_keys(
    faces=list_of(number(range(-1, 1001)), 10_000),
    physical=shapes.is_flag,
    by_gm=shapes.is_flag,
    note=text(NOTE_LIMIT),
    may_lack="note",
)
_OWN_SKILL = shapes.with_keys(
    key=_SKILL, name=text(80, 1), english=text(80, 1), group=_GROUP, may_lack="english"
)
_NAMED_ROLL = shapes.with_keys(name=text(ROLL_NAME_LIMIT, 1), dice=text(MAX_LENGTH, 1))
_COUNT = number(range(30_000))
_POOLS = shapes.dict_of(text(80, 1), number(range(-999, 1000)))
_CONDITIONS = shapes.dict_of(text(80, 1), shapes.optional(number(range(-999, 30_000))))
_VITALS = shapes.with_keys(
    lost=number(range(shapes.LARGEST)),
    shown=shapes.is_flag,
    pools=_POOLS,
    conditions=_CONDITIONS,
    fate=_FATE,
    wakes_in=_COUNT,
)
_ITEM = shapes.with_keys(
    id=shapes.is_id,
    name=text(80),
    quantity=_COUNT,
    skill=_SKILL_OR_NONE,
    damage=text(200),
    range=shapes.optional(_COUNT),
    capacity=shapes.optional(_COUNT),
    ammunition=shapes.optional(_COUNT),
    armour=_COUNT,
    expendable=shapes.is_flag,
)
_METRES = shapes.measure(SHORTEST, LONGEST)
_PART = number(range(PARTS + 1))
_BY_CHARACTER = "character__created_at"

CAMPAIGN = ExportedTable(
    "campaign",
    Campaign,
    "id",
    (),
    Share(
        _all,
        "id name ruleset game_file created_at mission session budget cap award moved_skills "
        "own_skills trusts_purchases players_enter_dice "
        "premise pace borrows_dying borrows_visibility borrows_scenery",
    ),
    left_out=("deleted_at", "first_steps", "versions"),
    narrowed={
        "name": text(80, 1),
        "game_file": text(MAX_FILE_LENGTH),
        "premise": text(PREMISE_LIMIT),
        "budget": _POINTS,
        "cap": number(range(STORED_LEVELS.stop)),
        "award": _POINTS,
        "moved_skills": shapes.dict_of(_SKILL, _GROUP),
        "own_skills": list_of(_OWN_SKILL, house_rules.OWN_SKILLS_LIMIT),
        "removed_skills": list_of(_OWN_SKILL, house_rules.REMOVED_SKILLS_KEPT),
    },
)

TABLES = (
    ExportedTable(
        "seats",
        Member,
        "campaign",
        ("joined_at",),
        Share(_all, "id name role joined_at left_at"),
        left_out=("user", "former_user", "kept_points"),
        limit=SEAT_LIMIT,
    ),
    ExportedTable(
        "missions",
        Mission,
        "campaign",
        ("created_at",),
        Share(
            lambda member: Q(id__in=missions_known_to(member)),
            "id name briefing epilogue started_at closed_at",
        ),
        narrowed={"briefing": text(BRIEFING_LIMIT), "epilogue": text(BRIEFING_LIMIT)},
        limit=10_000,
    ),
    ExportedTable(
        "pictures",
        Picture,
        "campaign",
        ("created_at",),
        Share(lambda member: Q(id__in=pictures_known_to(member)), "id description width height"),
        limit=PICTURE_LIMIT,
    ),
    ExportedTable(
        "picture_files",
        PictureFile,
        "picture__campaign",
        ("picture__created_at", "size"),
        Share(
            lambda member: Q(picture__in=pictures_known_to(member)),
            "picture size data",
            as_known=maps.painted_files,
        ),
        limit=3 * PICTURE_LIMIT,
    ),
    ExportedTable(
        "briefing_pictures",
        BriefingPicture,
        "mission__campaign",
        ("mission__created_at", "place"),
        Share(lambda member: Q(mission__in=missions_known_to(member)), "mission picture place"),
    ),
    ExportedTable("front_pictures", FrontPicture, "campaign", (), Share(_all, "picture"), limit=1),
    ExportedTable("pins", Pin, "campaign", (), Share(_all, "picture")),
    ExportedTable(
        "sessions",
        GameSession,
        "mission__campaign",
        ("opened_at",),
        Share(_all, "id mission number opened_at closed_at"),
        limit=50_000,
    ),
    ExportedTable(
        "characters",
        Character,
        "campaign",
        ("created_at",),
        Share(
            lambda member: Q(id__in=sheets_known_to(member)),
            "id player name short_name colour status portrait backstory max_hit_points movement "
            "rank nationality equipment choices fields powers own_powers",
            "notes named_rolls review_comment carried_points proposed_powers declined_powers",
            owner="player",
            as_known=last_known.characters,
        ),
        narrowed={
            "colour": shapes.optional(number(COLOURS)),
            "backstory": text(BACKSTORY_LIMIT),
            "choices": shapes.dict_of(_KEY, _KEY),
            "fields": shapes.dict_of(_KEY, text(LONG_FIELD_LIMIT)),
            "powers": list_of(_KEY, POWERS_LIMIT),
            "own_powers": list_of(_is_a_power, POWERS_LIMIT),
            "proposed_powers": list_of(_is_a_power, POWERS_LIMIT),
            "declined_powers": list_of(_is_a_power, POWERS_LIMIT),
            "named_rolls": list_of(_NAMED_ROLL, NAMED_ROLLS_LIMIT),
            "imported_levels": shapes.dict_of(_SKILL, number(STORED_LEVELS)),
        },
        limit=10_000,
    ),
    ExportedTable(
        "skills",
        CharacterSkill,
        "character__campaign",
        (_BY_CHARACTER, "key"),
        Share(
            _of_known_sheets,
            "character key level justification specialties citation",
            "review_comment",
        ),
        narrowed={
            "key": _SKILL,
            "level": number(STORED_LEVELS),
            "specialties": _SPECIALTIES,
            "spare_specialties": _SPECIALTIES,
        },
    ),
    ExportedTable(
        "sheet_edits",
        SheetEdit,
        "character__campaign",
        (_BY_CHARACTER, "number"),
        narrowed={"skill": _SKILL_OR_NONE},
    ),
    ExportedTable(
        "items",
        Item,
        "campaign",
        ("created_at",),
        Share(
            lambda member: _of_known_sheets(member) & Q(quantity__gt=0),
            "id character name quantity skill damage range capacity ammunition armour expendable",
            as_known=last_known.items,
        ),
        narrowed={"skill": _SKILL_OR_NONE},
    ),
    ExportedTable(
        "participations",
        Participation,
        "mission__campaign",
        ("mission__started_at", _BY_CHARACTER),
        Share(_of_known_sheets, "mission character fell award", as_known=last_known.participations),
        narrowed={"award": _POINTS},
    ),
    ExportedTable(
        "purchases",
        Purchase,
        "character__campaign",
        ("created_at",),
        Share(
            lambda member: (
                _of_known_sheets(member) & (Q(entry__isnull=False) | Q(character__player=member))
            ),
            "id character mission skill from_level level justification specialties course state",
            "review_comment",
        ),
        narrowed={
            "skill": _SKILL,
            "from_level": number(STORED_LEVELS),
            "level": number(STORED_LEVELS),
            "specialties": _SPECIALTIES,
            "cited_rolls": list_of(shapes.is_id, CITED_ROLLS_LIMIT),
        },
    ),
    ExportedTable(
        "ledger",
        LedgerEntry,
        "character__campaign",
        (_BY_CHARACTER, "number"),
        Share(
            lambda member: _of_known_sheets(member) & ledger_known_to(member),
            "id character number kind at by mission points skill levels start price reason "
            "purchase undoes",
        ),
        narrowed={"skill": _SKILL_OR_NONE, "levels": number(range(-200, 201))},
    ),
    # "scenes", below, has held the light and the weather since version 1.
    ExportedTable(
        "story_scenes",
        Scene,
        "campaign",
        (F("opened_at").asc(nulls_last=True), "created_at"),
        Share(
            lambda member: Q(id__in=scenes_known_to(member).values("id")),
            "id mission name",
            as_known=last_known.scenes,
        ),
        limit=SCENE_LIMIT,
    ),
    ExportedTable("placements", Placement, "scene__campaign", ("created_at",)),
    ExportedTable(
        "progress_clocks",
        ProgressClock,
        "scene__campaign",
        ("created_at",),
        narrowed={"name": text(80, 1), "size": number(CLOCK_SIZES)},
    ),
    ExportedTable("shared_entries", SharedEntry, "entry__campaign", ("entry__position",)),
    ExportedTable("clocks", Clock, "campaign", ("round",)),
    ExportedTable(
        "last_seen",
        LastSeen,
        "character__campaign",
        (_BY_CHARACTER,),
        narrowed={"vitals": _VITALS, "items": list_of(_ITEM, 2 * ITEM_LIMIT)},
    ),
    ExportedTable(
        "prepared_posts",
        PreparedPost,
        "scene__campaign",
        ("created_at",),
        narrowed={"text": text(TEXT_LIMIT)},
    ),
    ExportedTable(
        "prepared_pictures", PreparedPicture, "post__scene__campaign", ("post__created_at", "place")
    ),
    ExportedTable(
        "originals",
        Original,
        "campaign",
        ("created_at",),
        narrowed={
            "preparation": is_an_original,
            "released": shapes.dict_of(shapes.is_id, shapes.is_id),
        },
    ),
    ExportedTable(
        "original_pictures", OriginalPicture, "original__campaign", ("original__created_at",)
    ),
    ExportedTable(
        "post_pictures",
        PostPicture,
        "post__campaign",
        ("post__position", "place"),
        Share(lambda member: Q(id__in=post_pictures_known_to(member)), "post picture place"),
    ),
    ExportedTable(
        TEXTS,
        EntryText,
        "entry__campaign",
        ("entry__position",),
        Share(
            lambda member: Q(entry__in=gate.entries_known_to(member.viewer, member.campaign_id)),
            "entry post salt text",
        ),
        narrowed={"text": text(TEXT_LIMIT)},
    ),
    ExportedTable("post_calls", PostCall, "character__campaign", ("post__position",)),
    ExportedTable("prepared_calls", PreparedCall, "character__campaign", ("post__created_at",)),
    ExportedTable("mentions", Mention, "seat__campaign", ("post__position",)),
    ExportedTable("absences", Absence, "seat__campaign", ("ends_at",)),
    ExportedTable("read_ahead", ReadAhead, "seat__campaign", ("entry__position",)),
    ExportedTable("read_marks", ReadMark, "seat__campaign", ("position",)),
    ExportedTable(
        "chat",
        ChatMessage,
        "campaign",
        ("at",),
        Share(_all, "id by reply_to text edits is_withdrawn at"),
        narrowed={"text": text(MESSAGE_LIMIT)},
    ),
    ExportedTable(
        "chat_pictures",
        ChatPicture,
        "message__campaign",
        ("message__at", "place"),
        Share(_all, "message picture place"),
    ),
    ExportedTable("chat_marks", ChatMark, "seat__campaign", ("up_to",)),
    ExportedTable(
        "reactions",
        Reaction,
        "campaign",
        ("changed_at",),
        Share(
            lambda member: Q(id__in=reactions_known_to(member), is_on=True), "post message by emoji"
        ),
        narrowed={"emoji": one_of(*EMOJI)},
    ),
    ExportedTable(
        "attacks",
        Attack,
        "campaign",
        ("at",),
        narrowed={
            "skill": _SKILL_OR_NONE,
            "scenery": list_of(text(80), MAX_TARGETS),
            "note": text(NOTE_LIMIT),
        },
    ),
    ExportedTable("prop_targets", PropTarget, "attack__campaign", ("attack__at",)),
    ExportedTable(
        "blasts",
        Blast,
        "attack__campaign",
        ("attack__at",),
        narrowed={"caught": list_of(shapes.is_id, 10_000)},
    ),
    ExportedTable("targets", AttackTarget, "attack__campaign", ("attack__at",)),
    ExportedTable(
        "obstacles",
        Obstacle,
        "campaign",
        ("created_at",),
        narrowed={"test": text(20, 1), "skill": _SKILL, "reactor_skill": _SKILL_OR_NONE},
        upgrades={2: old_attacks.without_target},
    ),
    ExportedTable(
        "attempts",
        Attempt,
        "obstacle__campaign",
        ("round",),
        narrowed={"standing": one_of(*Standing)},
    ),
    ExportedTable(
        "requests",
        Request,
        "obstacle__campaign",
        ("at",),
        narrowed={"rounds": number(ROUNDS_AHEAD), "note": text(2000)},
    ),
    ExportedTable(
        "calls",
        Call,
        "character__campaign",
        ("request__at",),
        narrowed={
            "hands": shapes.dict_of(one_of(*SIDES), _HAND),
            "rounds_left": number(range(ROUNDS_AHEAD.stop)),
        },
    ),
    ExportedTable(
        "scenes", Surroundings, "campaign", (), narrowed={"condition": one_of(*Condition)}
    ),
    ExportedTable(
        "vitals",
        Vitals,
        "character__campaign",
        (_BY_CHARACTER,),
        narrowed={"fate": _FATE, "pools": _POOLS, "conditions": _CONDITIONS},
        upgrades={3: _blindness_as_a_condition},
    ),
    # Back cannot go past an import.
    ExportedTable("fights", Fight, "campaign", (), left_out=("steps", "countdowns")),
    ExportedTable(
        "combatants",
        Combatant,
        "character__campaign",
        ("place",),
        narrowed={"owed": number(range(10_000))},
    ),
    ExportedTable(
        "props",
        Prop,
        "campaign",
        ("created_at",),
        narrowed={"vulnerable_to": list_of(one_of(*Blow), len(Blow))},
        limit=10_000,
    ),
    ExportedTable(
        "maps",
        Map,
        "scene__campaign",
        ("scene__created_at",),
        Share(
            lambda member: Q(id__in=maps_known_to(member)), "id scene picture width height covers"
        ),
        narrowed={"width": _METRES, "height": _METRES, "covers": list_of(is_an_area, MOST_COVERS)},
        limit=SCENE_LIMIT,
    ),
    ExportedTable(
        "positions",
        Spot,
        "map__scene__campaign",
        ("map__scene__created_at", _BY_CHARACTER, "prop__created_at"),
        Share(maps.on_known_maps, "map character prop x y", as_known=maps.visible_spots),
        narrowed={"x": _PART, "y": _PART},
    ),
    ExportedTable(
        "last_looks",
        LastLook,
        "seat__campaign",
        ("at",),
        narrowed={"spots": shapes.dict_of(shapes.is_id, list_of(_PART, 2, least=2))},
    ),
    ExportedTable(
        "harms",
        Harm,
        "entry__campaign",
        ("entry__position",),
        narrowed={"fate_before": _FATE, "condition_before": _CONDITIONS},
    ),
    ExportedTable(
        "notebook",
        Page,
        "campaign",
        ("title", "at"),
        Share(
            lambda member: Q(id__in=pages_known_to(member)),
            "id section title text by at is_removed",
        ),
        narrowed={"title": text(80, 1), "text": text(PAGE_TEXT_LIMIT)},
        limit=2 * PAGE_LIMIT,
    ),
    ExportedTable(
        "notebook_pictures",
        PagePicture,
        "page__campaign",
        ("page__title", "page__at", "place"),
        Share(lambda member: Q(id__in=page_pictures_known_to(member)), "page picture place"),
    ),
    ExportedTable(
        "notebook_versions",
        Version,
        "page__campaign",
        ("page__title", "number"),
        narrowed={"text": text(PAGE_TEXT_LIMIT)},
    ),
)
