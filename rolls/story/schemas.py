"""The bodies of the story's API routes."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from ninja import Field, Schema
from pydantic import AwareDatetime, StrictBool, StrictInt

from campaigns.pictures.api import PictureOut
from campaigns.web.rest import Body
from rolls.combat.attack_api import AimIn, AttackIn
from rolls.display.payloads import EntryOut
from rolls.obstacles.kinds.post import Voice
from rolls.obstacles.schemas import RollIn
from rolls.story.post_turns import PlannedAttack, Turn
from rolls.story.posts import Draft
from rolls.story.queries import MAX_NAMED

Ids = Annotated[list[UUID], Field(max_length=MAX_NAMED)]


class DraftIn(Body):
    text: str
    chat: StrictBool = Field(False, description="For the group's chat, outside the story.")
    scene: UUID | None = None
    character: UUID | None = None
    out_of_character: StrictBool = False
    to: Ids | None = Field(None, description="A whisper to these characters' players and the GMs.")
    reply_to: UUID | None = Field(None, description="A post, whose scene and readers this takes.")
    answers: UUID | None = Field(None, description="The same as `reply_to`.")
    calls: Ids = Field(default_factory=list)
    due: AwareDatetime | None = Field(None, description="With `calls`: when the answers are due.")
    pictures: Ids = Field(default_factory=list)
    rolls: Annotated[list[RollIn], Field(max_length=100)] = Field(default_factory=list)
    attack: AimIn | None = Field(None, description="By `character`. A hit's damage is rolled too.")
    attacks: list[AttackIn] = Field(
        default_factory=list, max_length=1000, description="Each by a character of its own."
    )
    ends_turn: StrictBool = False

    def draft(self) -> Draft:
        aims: list[tuple[UUID | None, AimIn]] = [(each.character, each) for each in self.attacks]
        if self.attack:
            aims.insert(0, (self.character, self.attack))
        attacks = [
            PlannedAttack(who, each.aim(), each.ruling(overruled=each.overruled), each.dice)
            for who, each in aims
        ]
        return Draft(
            text=self.text,
            scene_id=self.scene or next((each.scene for _who, each in aims if each.scene), None),
            turn=Turn(attacks=attacks, ends=self.ends_turn, character_id=self.character),
            character_id=self.character,
            out_of_character=self.out_of_character,
            to=self.to,
            reply_to_id=self.reply_to or self.answers,
            calls=self.calls,
            due_at=self.due,
            rolls=self.rolls,
            picture_ids=self.pictures,
        )


class EditIn(Body):
    text: str
    edits: StrictInt | None = Field(None, description="The count that you saw: 409 if it moved.")


class PassIn(Body):
    character: UUID


class ReadIn(Body):
    post: UUID


class CastIn(Body):
    characters: Ids | None = Field(None, description="Without it, the whole table.")
    move: StrictBool = Field(False, description="They leave their other scenes and fights.")


class CloseIn(Body):
    end_fight: StrictBool = Field(default=False, description="A scene apart in mid-fight needs it.")


class LightIn(Body):
    condition: str


class SceneIn(CastIn):
    name: str
    notes: str = ""
    prepared: StrictBool = False
    mission: UUID | None = None


class PieceIn(Body):
    """Give either `npc` or `obstacle`."""

    npc: UUID | None = None
    obstacle: UUID | None = None
    stays_hidden: StrictBool = False


class VersionOut(Schema):
    at: datetime
    text: str


class ReactionOut(Schema):
    emoji: str
    count: int
    by: list[str]
    mine: bool


class PostOut(Schema):
    id: UUID
    at: datetime
    chat: bool
    scene: UUID | None
    character: UUID | None
    name: str
    by: str
    voice: Voice
    whispered_to: list[str] | None
    reply_to: UUID | None
    called: list[str]
    due: datetime | None
    text: str
    edits: int
    earlier: list[VersionOut]
    withdrawn: bool
    rolls: list[EntryOut]
    pictures: list[PictureOut]
    reactions: list[ReactionOut]


class PostList(Schema):
    items: list[PostOut]
    next: str | None
    unread: int | None = Field(None, description="Of the chat only.")


class UnreadOut(Schema):
    unread: int
    unread_whisper: bool


class SceneOut(UnreadOut):
    id: UUID
    name: str
    status: Literal["prepared", "open", "closed"]
    mission: UUID | None
    characters: list[UUID] | None
    notes: str | None = Field(None, description="For a GM only.")


class SceneList(Schema):
    items: list[SceneOut]
    next: str | None
    outside_scenes: UnreadOut


class CallOut(Schema):
    post: UUID
    since: datetime
    due: datetime | None
    silent: list[UUID]
    answered: list[UUID] | None = Field(None, description="For a GM only.")


class CallList(Schema):
    items: list[CallOut]
    next: str | None
