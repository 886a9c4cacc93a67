"""The bodies of the table's API routes."""

from typing import Annotated, Literal
from uuid import UUID

from ninja import Field, Schema
from pydantic import StrictBool, StrictInt

from campaigns.web.rest import Body
from rolls.checks.terms import Terms

Number = Annotated[StrictInt, Field(ge=-1_000_000, le=1_000_000)]
Faces = Annotated[list[Number], Field(max_length=200)]
TestName = Annotated[
    str,
    Field(max_length=20, description="A key of the game's tests.", examples=["goal", "check"]),
]


class ReactorIn(Body):
    character: UUID
    skill: str = ""
    bonus: Number = 0
    passive: StrictBool = False


class TermsIn(Body):
    skill: str = ""
    difficulty: Number | None = None
    bonus: Number = 0
    reactor: ReactorIn | None = None
    visibility: Literal["public", "private", "blind", "secret"] | None = None
    concealed: StrictBool | None = None
    marginal: StrictBool | None = None
    specialty: str = ""
    needs_specialty: StrictBool = False
    option: str = Field(default="", description="A key of the test's options, such as advantage.")
    modifier: Number = 0

    def terms(self, test: str) -> Terms:
        reactor = self.reactor
        return Terms(
            test=test,
            skill=self.skill,
            difficulty=self.difficulty,
            bonus=self.bonus,
            reactor_id=reactor.character if reactor else None,
            reactor_skill=reactor.skill if reactor else "",
            reactor_bonus=reactor.bonus if reactor else 0,
            passive=reactor.passive if reactor else False,
            visibility=self.visibility or "",
            concealed=self.concealed,
            marginal=self.marginal,
            specialty=self.specialty,
            needs_specialty=self.needs_specialty,
            option=self.option,
            modifier=self.modifier,
        )


class RollIn(TermsIn):
    """One of `test`, `request` and `obstacle` says what kind of roll it is.

    The test `free` rolls an `expression`.
    """

    test: TestName | None = None
    request: UUID | None = None
    obstacle: UUID | None = None
    scene: UUID | None = None
    character: UUID | None = None
    expression: str = ""
    note: str | None = None
    dice: Annotated[list[Faces], Field(max_length=40)] | None = None


class ObstacleIn(TermsIn):
    test: TestName
    name: Annotated[str, Field(pattern=r"\S")]
    gm_notes: str = ""
    revealed: StrictBool = False


class RequestIn(TermsIn):
    """Give either an `obstacle`, or a `test` with its terms and perhaps a `name`."""

    characters: list[UUID]
    scene: UUID | None = None
    obstacle: UUID | None = None
    test: TestName | None = None
    name: str = ""
    rounds: Number = 1
    note: str = ""


class RulingIn(Body):
    ruling: Literal["overrule", "grant_marginal", "refuse_marginal", "void", "reveal"]
    outcome: str = ""
    note: str = ""


class Made(Schema):
    id: UUID | None


class Waiting(Schema):
    waiting: bool


class RoundOut(Schema):
    round: int


class ObstacleOut(Schema):
    id: UUID
    name: str
    test: str
    skill: str


class RequestOut(ObstacleOut):
    character: UUID | None
    note: str


class ObstacleList(Schema):
    items: list[ObstacleOut]
    next: str | None


class RequestList(Schema):
    items: list[RequestOut]
    next: str | None
