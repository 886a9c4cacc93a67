"""What one seat sees of a map. Screens, the API, exports and attacks all ask here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple
from uuid import UUID

from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Conflict
from campaigns.models import Seat
from campaigns.slices import State
from characters.models import Status
from characters.sheets.state import CharacterState, Face, Roster, roster_slice
from rolls.combat.battle import Battle, battle_in
from rolls.combat.state import PropState, SurroundingsState, surroundings_slice
from rolls.log.state import Scenes, SceneState, scenes_slice
from rolls.maps.state import Ground, Spots, ground_of, spots_of
from rolls.models import Scene
from rolls.rules.ground import Point
from rolls.rules.visibility import Condition, sight


class Token(NamedTuple):
    """A character or an object that a seat knows to be in a scene, whether on its map or not."""

    id: UUID
    name: str
    short_name: str
    kind: Literal["player", "npc", "object"]
    hidden: bool
    may_move: bool
    face: Face | None = None
    is_own: bool = False
    may_attack: bool = False
    has_turn: bool = False
    state: str = ""
    conditions: tuple[str, ...] = ()
    movement: int | None = None
    sight: int | None = None  # in metres; None has no limit


@dataclass(frozen=True, eq=False)
class Survey:
    """A map as one seat knows it. It holds no position, so it outlasts a move."""

    ground: Ground
    light: Condition
    is_for_gm: bool
    tokens: Mapping[UUID, Token]

    def visible(self, spots: Spots) -> dict[UUID, Point]:
        """Returns those of the positions that the seat may see."""
        known = {who: spots[who] for who in self.tokens if who in spots}
        if self.is_for_gm:
            return known
        own = [each for each in self.tokens.values() if each.is_own]
        if self.light == Condition.NORMAL and not (own and all(each.sight == 0 for each in own)):
            lit = known
        else:
            eyes = [(known[each.id], each.sight) for each in own if each.sight and each.id in known]
            between = self.ground.extent.between
            lit = {
                who: point
                for who, point in known.items()
                if any(between(point, eye) <= reach for eye, reach in eyes)
            }
        return {
            who: point
            for who, point in known.items()
            if self.tokens[who].is_own or (who in lit and not self.ground.hides(point))
        }


def scene_with(state: State, seat: Seat, scene_id: UUID) -> SceneState:
    """Finds a scene that the seat is in. One that it has left is a 404, as its map goes on."""
    scene = state[scenes_slice].by_id.get(scene_id)
    if not (scene and scene.is_known_to(seat) and scene.includes(seat)):
        raise Http404
    return scene


def require_ground(state: State, scene: SceneState) -> Ground:
    if not (ground := ground_of(state, scene)):
        raise Conflict(_("This scene has no map."))
    return ground


def may_stand_in(scene: SceneState, thing: Face | PropState) -> bool:
    """Whether someone is in an open scene or, for any other scene, could be."""
    if scene.status == Scene.Status.OPEN:
        return thing.apart_in == (None if scene.cast is None else scene.id)
    is_played = isinstance(thing, Face) and not thing.is_npc
    return not is_played or scene.cast is None or thing.id in scene.cast


def may_move(seat: Seat, scene: SceneState, thing: Face | PropState) -> bool:
    is_own = isinstance(thing, Face) and thing.player_id == seat.id and seat.plays
    return scene.status != Scene.Status.CLOSED and (seat.is_gm or is_own)


def survey_of(state: State, seat: Seat, scene: SceneState) -> tuple[Survey | None, Spots]:
    """Returns the map of a scene that the seat is in, with the positions that it may see."""
    if not (ground := ground_of(state, scene)):
        return None, {}
    spots = spots_of(state, scene)
    survey = state.once(
        _survey,
        _Setting(
            seat,
            state[scenes_slice],
            ground,
            battle_in(state, seat, scene.id),
            state[roster_slice].seen_by(seat),
            state[surroundings_slice],
            frozenset(spots if seat.is_gm else ()),
        ),
    )
    return survey, survey.visible(spots)


class _Setting(NamedTuple):
    seat: Seat
    scenes: Scenes
    ground: Ground
    battle: Battle
    roster: Roster
    surroundings: SurroundingsState
    standing: frozenset[UUID]  # those on the map, for a GM

    @property
    def scene(self) -> SceneState:
        return self.scenes.by_id[self.ground.scene_id]

    @property
    def is_open(self) -> bool:
        return self.scene.status == Scene.Status.OPEN

    def lists(self, thing: Face | PropState) -> bool:
        """Whether a thing gets a token. A player gets none once the scene has closed."""
        if not may_stand_in(self.scene, thing):
            return False
        if self.is_open and not thing.hidden:
            return True
        is_played = isinstance(thing, Face) and not thing.is_npc
        belongs = is_played or thing.id in self.ground.pieces or thing.id in self.standing
        return self.seat.is_gm and (belongs or self.fights(thing.id))

    def hides(self, thing: Face | PropState) -> bool:
        """Whether a thing is hidden or, in a prepared scene, will be when it opens."""
        is_prepared = self.scene.status == Scene.Status.PREPARED
        return thing.hidden and (not is_prepared or self.ground.pieces.get(thing.id, True))

    def fights(self, who: UUID) -> bool:
        return self.is_open and self.battle.fights(who)


def _survey(setting: _Setting) -> Survey:
    tokens = {each.id: each for each in _tokens(setting)}
    return Survey(setting.ground, setting.battle.condition, setting.seat.is_gm, tokens)


def _tokens(setting: _Setting) -> Iterator[Token]:
    for each in sorted(setting.roster.characters.values(), key=lambda each: each.is_npc):
        if (each.status == Status.APPROVED or setting.fights(each.id)) and setting.lists(each.face):
            yield _token_of(each, setting)
    for prop in setting.surroundings.props if setting.battle.rules.scenery else ():
        if setting.lists(prop):
            moves = may_move(setting.seat, setting.scene, prop)
            state, hidden = "" if prop.dno_left else "broken", setting.hides(prop)
            yield Token(prop.id, prop.name, prop.name, "object", hidden, moves, state=state)


def _token_of(character: CharacterState, setting: _Setting) -> Token:
    seat, battle, face = setting.seat, setting.battle, character.face
    fighter, is_alive = battle.wounds[face.id], character.status == Status.APPROVED
    moves = is_alive and may_move(seat, setting.scene, face)
    is_own = is_alive and face.player_id == seat.id
    has_movement = battle.rules.visibility or not battle.rules.are_house_rules
    reach = sight(battle.condition, character.movement, blind=fighter.blind)
    names = (fighter.state and fighter.state_name, *(each.name for each in fighter.conditions))
    return Token(
        face.id,
        face.name,
        face.short_name,
        "npc" if face.is_npc else "player",
        setting.hides(face),
        moves,
        face,
        is_own=is_own,
        may_attack=moves and setting.is_open and (fighter.can_act or seat.is_gm),
        has_turn=setting.is_open and fighter in battle.acting,
        state=fighter.state,
        conditions=tuple(filter(None, names)),
        movement=character.movement if moves and has_movement else None,
        sight=reach if moves or is_own else None,
    )
