"""A fight over the API, through the same actions as the pages."""

from typing import Annotated, Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import Field, Router, Schema
from pydantic import StrictBool

from campaigns.models import Member
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from rolls.combat import acting, attack_api, turns
from rolls.combat.battle import Battle, Fighter, battle_of
from rolls.combat.models import fight_of
from rolls.obstacles.schemas import Faces, Number

router = Router(auth=SeatAuth(), tags=["fights"])
router.add_router("", attack_api.router)
Ids = Annotated[list[UUID], Field(max_length=1000)]


class FightIn(Body):
    characters: Ids
    reveal: Ids = Field([], description="Hidden NPCs among them, whom the table now sees.")
    group_alike: StrictBool = False
    difficulty: Number | None = Field(None, description="The standing one, for attacks.")
    skill: str = Field("", description="For initiative, where the game names none.")
    dice: dict[UUID, Faces] = Field({}, description="Physical faces, by character.")


class TurnIn(Body):
    seen: str | None = Field(default=None, description="The fight's `mark`. A stale one gets 409.")


class FightTerms(Body):
    difficulty: Number | None = Field(None, description="With none, a player's attack waits.")
    applies_damage: StrictBool = Field(False, description="A player's does not wait for the GM.")


class EndIn(Body):
    clear_fallen: StrictBool = False


class FighterOut(Schema):
    character: UUID
    name: str
    state: str
    acted: bool
    hit_points: int | None = None
    initiative: int | None = None
    hidden: bool | None = Field(None, description="For a GM only.")


class FightOut(Schema):
    round: int
    turn: UUID | None
    acting: list[UUID]
    mark: str
    order: list[FighterOut]


def _fight_json(member: Member) -> dict[str, Any]:
    battle = battle_of(member)
    if not battle.order:
        raise Http404
    return {
        "round": battle.round,
        "turn": battle.acting[0].character.id if battle.acting else None,
        "acting": [each.character.id for each in battle.acting],
        "mark": battle.mark,
        "order": [_fighter_json(member, battle, each) for each in battle.order],
    }


def _fighter_json(member: Member, battle: Battle, fighter: Fighter) -> dict[str, Any]:
    if_known = {
        "hit_points": fighter.hit_points,
        "initiative": battle.initiative_of(fighter.character),
        "hidden": fighter.character.hidden if member.is_gm else None,
    }
    return {
        "character": fighter.character.id,
        "name": fighter.character.name,
        "state": fighter.state or "standing",
        "acted": battle.has_acted(fighter.character.id),
    } | {key: value for key, value in if_known.items() if value is not None}


@router.get(f"{CAMPAIGN}/fight", response={200: FightOut, **REFUSALS})
def get_fight(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    return JsonResponse(_fight_json(seat(request)))


@router.post(f"{CAMPAIGN}/fight", response={201: FightOut, **REFUSALS})
def start_fight(request: HttpRequest, campaign_id: UUID, body: FightIn) -> HttpResponse:
    """During a fight, it brings latecomers in."""
    by = seat(request)

    def start() -> dict[str, Any]:
        turns.roll_initiative(
            by=by,
            character_ids=body.characters,
            skill=body.skill,
            dice=body.dice,
            reveal_ids=body.reveal,
            group_alike=body.group_alike,
        )
        if body.difficulty is not None:
            applies = fight_of(by.campaign).applies_damage
            acting.set_terms(by=by, difficulty=body.difficulty, applies_damage=applies)
        return _fight_json(by)

    return json_once(request, 201, start)


@router.post(f"{CAMPAIGN}/fight/next", response={200: FightOut, **REFUSALS})
def end_turn(request: HttpRequest, campaign_id: UUID, body: TurnIn = TurnIn()) -> HttpResponse:  # noqa: B008
    def step() -> dict[str, Any]:
        turns.next_turn(by=seat(request), seen=body.seen)
        return _fight_json(seat(request))

    return json_once(request, 200, step)


@router.post(f"{CAMPAIGN}/fight/back", response={200: FightOut, **REFUSALS})
def turn_back(request: HttpRequest, campaign_id: UUID, body: TurnIn = TurnIn()) -> HttpResponse:  # noqa: B008
    def step() -> dict[str, Any]:
        turns.previous_turn(by=seat(request), seen=body.seen)
        return _fight_json(seat(request))

    return json_once(request, 200, step)


@router.post(f"{CAMPAIGN}/fight/terms", response={200: FightOut, **REFUSALS})
def set_fight_terms(request: HttpRequest, campaign_id: UUID, body: FightTerms) -> HttpResponse:
    def settle() -> dict[str, Any]:
        acting.set_terms(by=seat(request), **body.model_dump())
        return _fight_json(seat(request))

    return json_once(request, 200, settle)


@router.post(f"{CAMPAIGN}/fight/end", response={200: dict[str, bool], **REFUSALS})
def end_fight(request: HttpRequest, campaign_id: UUID, body: EndIn = EndIn()) -> HttpResponse:  # noqa: B008
    def end() -> dict[str, Any]:
        turns.end_fight(by=seat(request), clear_fallen=body.clear_fallen)
        return {"ended": True}

    return json_once(request, 200, end)
