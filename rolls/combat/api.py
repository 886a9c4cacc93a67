"""A fight over the API, through the same actions as the pages."""

from collections.abc import Callable
from typing import Annotated, Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import Field, Router, Schema
from pydantic import StrictBool

from campaigns.access import require_gm
from campaigns.models import Member
from campaigns.slices import slice_of
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from characters.sheets.state import roster_of
from rolls.checks.terms import own_in_play
from rolls.combat import acting, attack_api, sheet_api, turns
from rolls.combat.battle import Battle, Fighter, battle_of
from rolls.combat.choosing import require_there, scene_of_the_fight, scene_of_the_round
from rolls.combat.models import fight_of
from rolls.log.places import in_scene, on_stage, stages_of
from rolls.log.state import scenes_slice
from rolls.obstacles.obstacles import advance_round
from rolls.obstacles.schemas import Faces, Number, RoundOut

router = Router(auth=SeatAuth(), tags=["fights"])
router.add_router("", attack_api.router)
router.add_router("", sheet_api.router)
Ids = Annotated[list[UUID], Field(max_length=1000)]


class InScene(Body):
    scene: UUID | None = Field(default=None, description="Needed only while the party is split.")


class FightIn(InScene):
    characters: Ids
    reveal: Ids = Field([], description="Hidden NPCs among them, whom the table now sees.")
    group_alike: StrictBool = False
    by_sides: StrictBool | None = Field(None, description="A whole side has the turn at once.")
    difficulty: Number | None = Field(None, description="The standing one, for attacks.")
    skill: str = Field("", description="For initiative, where the game names none.")
    dice: dict[UUID, Faces] = Field({}, description="Physical faces, by character.")


class TurnIn(InScene):
    seen: str | None = Field(default=None, description="The fight's `mark`. A stale one gets 409.")


class NextIn(TurnIn):
    character: UUID | None = Field(default=None, description="By sides, whose turn ends.")


class FightTerms(InScene):
    difficulty: Number | None = Field(None, description="With none, a player's attack waits.")
    applies_damage: StrictBool = Field(False, description="A player's does not wait for the GM.")


class EndIn(InScene):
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
    by_sides: bool
    mark: str
    order: list[FighterOut]


def _fight_json(member: Member, scene_id: UUID | None) -> dict[str, Any]:
    battle = battle_of(member, scene_id)
    if not battle.order:
        raise Http404
    return {
        "round": battle.round,
        "turn": battle.acting[0].character.id if battle.acting else None,
        "acting": [each.character.id for each in battle.acting],
        "by_sides": battle.by_sides,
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


def _in_the_fight(
    request: HttpRequest, body: InScene, step: Callable[[Member], None], about: UUID | None = None
) -> HttpResponse:
    by = seat(request)

    def answer() -> dict[str, Any]:
        if about and not body.scene:
            scene_id = own_in_play(by, about).face.apart_in
        else:
            scene_id = scene_of_the_fight(by, body.scene)
        with in_scene(by, scene_id):
            step(by)
        return _fight_json(by, scene_id)

    return json_once(request, 200, answer)


@router.get(f"{CAMPAIGN}/fight", response={200: FightOut, **REFUSALS})
def get_fight(request: HttpRequest, campaign_id: UUID, scene: UUID | None = None) -> HttpResponse:
    member = seat(request)
    scene_id = scene_of_the_fight(member, scene)
    if scene and slice_of(campaign_id, scenes_slice).by_id[scene].status_for(member.seat) != "open":
        raise Http404
    return JsonResponse(_fight_json(member, scene_id))


@router.post(f"{CAMPAIGN}/fight", response={201: FightOut, **REFUSALS})
def start_fight(request: HttpRequest, campaign_id: UUID, body: FightIn) -> HttpResponse:
    """Starts a fight or, during one, brings latecomers in."""
    by = seat(request)

    def start() -> dict[str, Any]:
        require_gm(by)
        known = roster_of(campaign_id).characters
        is_placed = stages_of(known[who].face for who in body.characters if who in known)
        with in_scene(by, body.scene if is_placed else scene_of_the_fight(by, body.scene)):
            require_there(by, body.scene, body.characters)
            stage_id = turns.roll_initiative(
                by=by,
                character_ids=body.characters,
                skill=body.skill,
                dice=body.dice,
                reveal_ids=body.reveal,
                group_alike=body.group_alike,
                by_sides=body.by_sides,
            )
        if body.difficulty is not None:
            applies = fight_of(by.campaign, stage_id).applies_damage
            with on_stage(campaign_id, stage_id):
                acting.set_terms(by=by, difficulty=body.difficulty, applies_damage=applies)
        return _fight_json(by, stage_id)

    return json_once(request, 201, start)


@router.post(f"{CAMPAIGN}/fight/next", response={200: FightOut, **REFUSALS})
def end_turn(request: HttpRequest, campaign_id: UUID, body: NextIn = NextIn()) -> HttpResponse:  # noqa: B008
    def end(by: Member) -> None:
        require_there(by, body.scene, [body.character] if body.character else [])
        turns.next_turn(by=by, seen=body.seen, character_id=body.character)

    return _in_the_fight(request, body, end, about=body.character)


@router.post(f"{CAMPAIGN}/fight/back", response={200: FightOut, **REFUSALS})
def turn_back(request: HttpRequest, campaign_id: UUID, body: TurnIn = TurnIn()) -> HttpResponse:  # noqa: B008
    return _in_the_fight(request, body, lambda by: turns.previous_turn(by=by, seen=body.seen))


@router.post(f"{CAMPAIGN}/fight/terms", response={200: FightOut, **REFUSALS})
def set_fight_terms(request: HttpRequest, campaign_id: UUID, body: FightTerms) -> HttpResponse:
    terms = body.model_dump(exclude={"scene"})
    return _in_the_fight(request, body, lambda by: acting.set_terms(by=by, **terms))


@router.post(f"{CAMPAIGN}/fight/end", response={200: dict[str, bool], **REFUSALS})
def end_fight(request: HttpRequest, campaign_id: UUID, body: EndIn = EndIn()) -> HttpResponse:  # noqa: B008
    def end() -> dict[str, Any]:
        require_gm(by := seat(request))
        with in_scene(by, scene_of_the_fight(by, body.scene)):
            turns.end_fight(by=by, clear_fallen=body.clear_fallen)
        return {"ended": True}

    return json_once(request, 200, end)


@router.post(f"{CAMPAIGN}/rounds", response={201: RoundOut, **REFUSALS}, tags=["table"])
def next_round(request: HttpRequest, campaign_id: UUID, body: InScene = InScene()) -> HttpResponse:  # noqa: B008
    def advance() -> dict[str, Any]:
        require_gm(by := seat(request))
        with in_scene(by, scene_of_the_round(by, body.scene)):
            return {"round": advance_round(by=by)}

    return json_once(request, 201, advance)
