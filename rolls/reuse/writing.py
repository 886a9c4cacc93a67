"""Turns a preparation into new rows, through the same checks as the GM's own forms.

All that it makes is hidden or prepared, so the players learn nothing of it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns import missions
from campaigns.actions import action
from campaigns.lib.refusals import Refusal, TooLarge
from campaigns.lib.text import clean_line, clean_number, composed
from campaigns.models import NAME_LIMIT, Member, Mission
from campaigns.pictures.places import illustrate_briefing
from characters.sheets import npcs
from characters.sheets.checking_parts import clean_own_powers
from characters.sheets.item_designs import ITEM_LIMIT, ItemDesign, checked_design
from characters.sheets.kept_rolls import with_kept_roll
from characters.sheets.notation import read_formula
from rolls.checks.terms import Terms
from rolls.combat import props, sight
from rolls.combat.wounds import set_figures
from rolls.maps.checking import MOST_ON_A_MAP, check_map, check_spot
from rolls.maps.models import Map, Spot
from rolls.models import Scene
from rolls.obstacles import obstacles
from rolls.reuse import preparation as values
from rolls.reuse.preparation import Preparation, ids_of
from rolls.story import pieces, prepared_posts, progress_clocks, scenes
from rolls.story.models import Placement

# The picture of this campaign that stands for each one of the preparation.
Pictures = Mapping[UUID, UUID]


@action
def write_mission(*, by: Member, prepared: Preparation, pictures: Pictures) -> Mission:
    mission = missions.prepare(by=by, name=prepared.name, briefing=prepared.briefing)
    shown = [pictures[each] for each in prepared.picture_ids if each in pictures]
    illustrate_briefing(by=by, mission_id=mission.id, picture_ids=shown)
    write_scenes(by=by, prepared=prepared, pictures=pictures, mission_id=mission.id)
    return mission


@action
def write_scenes(
    *, by: Member, prepared: Preparation, pictures: Pictures, mission_id: UUID | None
) -> list[Scene]:
    pieces.make_room(by, len(prepared.npcs))
    writer = _Writer(by, pictures)
    # The scenes come first, since discarding one spares whatever is older than it.
    made = [writer.scene(each, mission_id) for each in prepared.scenes]
    for npc in prepared.npcs:
        with naming(npc.name):
            writer.new_ids[npc.id] = writer.npc(npc)
    for prop in prepared.props:
        with naming(prop.name):
            design = props.Design(**prop.model_dump(exclude={"id"}))
            writer.new_ids[prop.id] = props.make_prop(by=by, design=design, hidden=True).id
    for scene, contents in zip(made, prepared.scenes, strict=True):
        writer.fill(scene, contents)
    return made


def printable(name: str) -> str:
    """Makes an unchecked name fit to be shown in a refusal."""
    return " ".join("".join(filter(str.isprintable, composed(name[:NAME_LIMIT]))).split())


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Makes a refusal say which thing it is about."""
    try:
        yield
    except Refusal as refusal:
        if shown := printable(name):
            raise type(refusal)(f"“{shown}”: {refusal}") from refusal
        raise


@dataclass
class _Writer:
    by: Member
    pictures: Pictures
    new_ids: dict[UUID, UUID] = field(default_factory=dict)

    def npc(self, npc: values.Npc) -> UUID:
        by, campaign = self.by, self.by.campaign
        if len(npc.gear) > ITEM_LIMIT:
            message = _("A character carries at most %(limit)d different items.")
            raise TooLarge(message % {"limit": ITEM_LIMIT})
        row = npcs.create_npc(
            by=by,
            name=npc.name,
            levels=npc.levels,
            hidden=True,
            notes=npc.notes,
            choices=npc.choices,
            powers=npc.powers,
        )
        row.portrait_id = self.picture(npc.portrait_id)
        row.own_powers = list(clean_own_powers(campaign, npc.own_powers))
        for roll in npc.named_rolls:
            formula = read_formula(roll.dice, campaign)
            row.named_rolls = with_kept_roll(row.named_rolls, roll.name, formula)
        row.save()
        set_figures(by=by, npc_id=row.id, maximum=npc.max_hit_points, movement=npc.movement)
        npcs.arm(row, [checked_design(campaign, ItemDesign(**dict(each))) for each in npc.gear])
        return row.id

    def picture(self, picture_id: UUID | None) -> UUID | None:
        return self.pictures.get(picture_id) if picture_id else None

    def scene(self, prepared: values.Scene, mission_id: UUID | None) -> Scene:
        with naming(prepared.name):
            return scenes.make_scene(
                by=self.by,
                name=prepared.name,
                notes=prepared.notes,
                prepared=True,
                mission_id=mission_id,
            )

    def fill(self, scene: Scene, prepared: values.Scene) -> None:
        new = self.new_ids
        with naming(prepared.name):
            sight.prepare_light(scene, prepared.light)
            placed = [_piece(scene, each, character_id=new[each.id]) for each in prepared.npcs]
            placed += [_piece(scene, each, prop_id=new[each.id]) for each in prepared.props]
            for obstacle in prepared.obstacles:
                with naming(obstacle.name):
                    placed.append(
                        _piece(scene, obstacle, obstacle_id=self.obstacle(scene, obstacle))
                    )
            Placement.objects.bulk_create(placed)
            for post in prepared.posts:
                self.post(scene, post)
            for clock in prepared.clocks:
                with naming(clock.name):
                    self.clock(scene, clock)
            if prepared.map:
                self.map(scene, prepared.map, ids_of(prepared.npcs))

    def obstacle(self, scene: Scene, obstacle: values.Obstacle) -> UUID:
        reactor_id = obstacle.terms.reactor_id
        terms = obstacle.terms.but(
            reactor_id=reactor_id and self.new_ids[reactor_id],
            reactor_skill=obstacle.terms.reactor_skill if reactor_id else "",
        )
        name = clean_line(
            obstacle.name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True
        )
        row = obstacles.prepare(
            by=self.by, name=name, terms=Terms(**dict(terms)), gm_notes=obstacle.gm_notes
        )
        return obstacles.move_to_scene(by=self.by, obstacle_id=row.id, scene=scene).id

    def post(self, scene: Scene, post: values.Post) -> None:
        prepared_posts.prepare_post(
            by=self.by,
            scene_id=scene.id,
            text=post.text,
            character_id=post.character_id and self.new_ids[post.character_id],
            picture_ids=list(filter(None, map(self.picture, post.picture_ids))),
            calling=prepared_posts.Calling((), post.calls_everyone, post.days_to_answer),
        )

    def clock(self, scene: Scene, clock: values.ProgressClock) -> None:
        row = progress_clocks.add_clock(
            by=self.by, scene_id=scene.id, name=clock.name, size=clock.size, hidden=clock.hidden
        )
        allowed = range(row.size + 1)
        row.ticks = clean_number(clock.ticks, field="ticks", label=_("Progress"), allowed=allowed)
        row.save()

    def map(self, scene: Scene, ground: values.Map, npc_ids: set[UUID]) -> None:
        row = Map(
            scene=scene,
            picture_id=self.picture(ground.picture_id),
            **ground.model_dump(include={"width", "height", "covers"}),
        )
        check_map(row)
        row.save()
        spots = []
        for each in ground.spots[:MOST_ON_A_MAP]:
            thing = {"character_id" if each.id in npc_ids else "prop_id": self.new_ids[each.id]}
            spots.append(Spot(map=row, x=each.x, y=each.y, **thing))
            check_spot(spots[-1])
        Spot.objects.bulk_create(spots)


def _piece(scene: Scene, piece: values.Piece, **thing: UUID) -> Placement:
    return Placement(scene=scene, stays_hidden=piece.stays_hidden, **thing)
