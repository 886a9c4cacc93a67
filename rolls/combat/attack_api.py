"""Attacks and their damage over the API."""

from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Field, Router, Schema
from pydantic import StrictBool, StrictFloat

from campaigns.models import Member
from campaigns.slices import state_of
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from rolls.combat import acting, damage
from rolls.combat.bearings import Circle
from rolls.combat.choosing import require_there, scene_of_the_fight
from rolls.combat.open_attacks import open_attacks
from rolls.display.payloads import EntryOut, entry_json
from rolls.log import gate
from rolls.log.places import in_scene
from rolls.log.state import scenes_slice
from rolls.models import Entry
from rolls.obstacles.schemas import Faces, Number

router = Router(auth=SeatAuth(), tags=["fights"])
ATTACK = CAMPAIGN + "/attacks/{uuid:attack_id}"
Dice = Annotated[list[Faces], Field(max_length=40)]


class RulingIn(Body):
    """Only a GM may send these fields, except `dice`."""

    difficulty: Number | None = None
    opposed: StrictBool = Field(False, description="Each target rolls a defence instead.")
    defence: str = ""
    visibility: Literal["public", "private", "blind", "secret"] | None = None
    dice: Dice | None = None

    def ruling(self, *, overruled: bool = False) -> acting.Ruling:
        return acting.Ruling(
            difficulty=self.difficulty,
            opposed=self.opposed,
            defence=self.defence,
            visibility=self.visibility or "",
            overruled=overruled,
        )


class CircleIn(Body):
    x: StrictFloat
    y: StrictFloat
    radius: StrictFloat


class AimIn(RulingIn):
    scene: UUID | None = Field(None, description="By default, where the attacker is.")
    targets: list[UUID] = Field([], max_length=1000, description="Characters and objects.")
    circle: CircleIn | None = Field(None, description="In place of targets, on the map, in metres.")
    item: UUID | None = Field(None, description="By default, the attacker's usual weapon.")
    unarmed: StrictBool = False
    distance: Number | None = None
    overruled: StrictBool = Field(False, description="The GM allows the shot anyway.")
    option: str = ""
    modifier: Number = 0
    note: str = ""

    def aim(self) -> acting.Aim:
        return acting.Aim(
            target_ids=self.targets,
            circle=Circle(**self.circle.model_dump()) if self.circle else None,
            item_id=self.item,
            unarmed=self.unarmed,
            distance=self.distance,
            option=self.option,
            modifier=self.modifier,
            note=self.note,
        )


class AttackIn(AimIn):
    character: UUID


class AllowIn(RulingIn):
    standing: StrictBool = Field(False, description="The difficulty holds for the whole fight.")


class DamageIn(Body):
    dice: Dice | Faces | None = None
    amount: str = Field(
        default="", description="The GM's number or dice, in place of the weapon's."
    )

    @property
    def faces(self) -> list[list[int]] | None:
        if self.dice is None:
            return None
        return [[each] if isinstance(each, int) else each for each in self.dice]


class AttackOut(Schema):
    id: UUID
    entries: list[EntryOut]


class OpenAttackOut(Schema):
    id: UUID
    character: UUID
    weapon: str
    targets: list[str]
    awaits: Literal["difficulty", "damage", "apply"]


class OpenAttackList(Schema):
    items: list[OpenAttackOut]
    next: str | None


def _json(member: Member, attack_id: UUID, entries: list[Entry]) -> dict[str, Any]:
    known = gate.seen_all(member.viewer, entries)
    return {"id": attack_id, "entries": [entry_json(seen) for seen in known]}


@router.get(f"{CAMPAIGN}/attacks", response={200: OpenAttackList, **REFUSALS})
def list_attacks(
    request: HttpRequest, campaign_id: UUID, scene: UUID | None = None
) -> HttpResponse:
    """Lists the attacks that are not over: the token's owner's or, for a GM, anyone's."""
    state, member = state_of(campaign_id), seat(request)
    stage_id = scene and state[scenes_slice].stage_of(scene_of_the_fight(member, scene))
    items = [
        {
            "id": each.id,
            "character": each.attacker.id,
            "weapon": each.weapon,
            "targets": [target.name for target in each.targets],
            "awaits": each.awaits,
        }
        for each in open_attacks(state, member.seat)
        if not scene or each.attacker.apart_in == stage_id
    ]
    return JsonResponse({"items": items, "next": None})


@router.post(f"{CAMPAIGN}/attacks", response={201: AttackOut, **REFUSALS})
def make_attack(request: HttpRequest, campaign_id: UUID, body: AttackIn) -> HttpResponse:
    """Makes an attack. It has no entries while it waits for a difficulty or a defender's dice."""
    by = seat(request)

    def make() -> dict[str, Any]:
        ruling = body.ruling(overruled=body.overruled)
        with in_scene(by, body.scene):
            require_there(by, body.scene, [body.character])
            made = acting.attack_with(
                by=by, character_id=body.character, aim=body.aim(), ruling=ruling, dice=body.dice
            )
        return _json(by, made.attack.id, made.entries)

    return json_once(request, 201, make)


@router.post(f"{ATTACK}/allow", response={200: AttackOut, **REFUSALS})
def allow_attack(
    request: HttpRequest, campaign_id: UUID, attack_id: UUID, body: AllowIn
) -> HttpResponse:
    by = seat(request)

    def allow() -> dict[str, Any]:
        made = acting.allow_attack(
            by=by, attack_id=attack_id, ruling=body.ruling(), dice=body.dice, standing=body.standing
        )
        return _json(by, attack_id, made.entries)

    return json_once(request, 200, allow)


@router.post(f"{ATTACK}/withdraw", response={200: AttackOut, **REFUSALS})
def withdraw_attack(request: HttpRequest, campaign_id: UUID, attack_id: UUID) -> HttpResponse:
    def withdraw() -> dict[str, Any]:
        acting.withdraw_attack(by=seat(request), attack_id=attack_id)
        return _json(seat(request), attack_id, [])

    return json_once(request, 200, withdraw)


@router.post(f"{ATTACK}/damage", response={201: AttackOut, **REFUSALS})
def deal_damage(
    request: HttpRequest,
    campaign_id: UUID,
    attack_id: UUID,
    body: DamageIn = DamageIn(),  # noqa: B008
) -> HttpResponse:
    by = seat(request)

    def deal() -> dict[str, Any]:
        made = damage.deal_damage(by=by, attack_id=attack_id, dice=body.faces, amount=body.amount)
        return _json(by, attack_id, made)

    return json_once(request, 201, deal)
