"""Keeps a scene as it was when it opened, and gives it back with what was prepared for it since.

Play wounds NPCs, releases posts and moves faces on the map. So an original always wins over the
rows, which only add the things that it lacks.
"""

from uuid import UUID

from django.db.models import Q

from campaigns.models import Mission
from campaigns.pictures.models import Picture
from campaigns.pictures.storing import delete_if_unused
from rolls.models import Entry, Scene
from rolls.reuse import preparation as values
from rolls.reuse.models import Original, OriginalPicture
from rolls.reuse.preparation import Preparation, first_of_each, ids_of, of_scenes
from rolls.reuse.reading import as_it_stands, has_left_the_table, with_their_rows
from rolls.story.models import CLOCKS_IN_A_SCENE, Placement, PreparedPost
from rolls.story.prepared_posts import MAX_PREPARED


def of_scene(scene: Scene) -> Preparation:
    return _Originals(scene.mission_id, scene.id).of(_loaded(scene))


def of_mission(mission: Mission) -> Preparation:
    """Returns a mission as it was prepared, less the scenes that were only made up in play."""
    originals = _Originals(mission.id)
    parts = [
        (scene.created_at, part)
        for scene in with_their_rows(mission.scenes.all())
        if not (part := originals.of(scene)).scenes[0].is_blank or not scene.opened_at
    ]
    parts += [(row.prepared_at, kept) for row, kept in originals.all if not row.scene_id]
    in_order = [part for _at, part in sorted(parts, key=lambda each: each[0])]
    return of_scenes([each.scenes[0] for each in in_order], [*originals.kept, *in_order]).but(
        name=mission.name,
        briefing=mission.briefing,
        picture_ids=list(mission.pictures.values_list("picture", flat=True)),
    )


def keep_scene(scene: Scene, mission_id: UUID | None) -> None:
    """Keeps a scene that is about to open in this mission."""
    originals = _Originals(mission_id, scene.id)
    prepared = originals.of(_loaded(scene))
    if not prepared.scenes[0].is_blank:
        _store(originals.row_for(scene), prepared)


def keep_mission(mission: Mission) -> None:
    """Keeps all the scenes of a mission that is closing, which parts with its unopened ones."""
    originals = _Originals(mission.id)
    for scene in with_their_rows(mission.scenes.all()):
        prepared, row = originals.of(scene), originals.row_for(scene)
        if not scene.opened_at:
            row.scene = None
        if not (scene.opened_at and prepared.scenes[0].is_blank):
            _store(row, prepared)


def keep_post(ready: PreparedPost, post: Entry) -> None:
    """Keeps a post that is being released, and notes which entry it became."""
    row = Original.objects.filter(scene=ready.scene_id).first()
    kept = ids_of(_read(row).scenes[0].posts if row else ())
    if not row or ready.id not in kept:
        originals = _Originals(ready.scene.mission_id, ready.scene_id)
        row, prepared = originals.row_for(ready.scene), originals.of(_loaded(ready.scene))
        # The posts that still wait may yet be rewritten or discarded.
        _store(row, _with_posts(prepared, kept | {ready.id}))
    row.released[str(post.id)] = str(ready.id)
    row.save(update_fields=["released"])


def erase_post(post: Entry) -> None:
    """Erases the original of a released post, since a withdrawal leaves no copy of the text."""
    for row in Original.objects.filter(scene=post.scene_id, released__has_key=str(post.id)):
        kept, gone = _read(row), UUID(row.released.pop(str(post.id)))
        _store(row, _with_posts(kept, ids_of(kept.scenes[0].posts) - {gone}))


def is_an_original(text: object) -> bool:
    """Whether a value from a campaign's export can be read as a kept scene."""
    try:
        kept = Preparation.model_validate_json(text) if isinstance(text, str) else Preparation()
    except ValueError:
        return False
    return len(kept.scenes) == 1 and kept.is_whole and "\x00" not in str(text)


class _Originals:
    """The originals of one mission, and of one scene that may be in none."""

    def __init__(self, mission_id: UUID | None, scene_id: UUID | None = None) -> None:
        wanted = Q(mission__in=[mission_id]) | Q(scene__in=[scene_id])
        self.mission_id = mission_id
        self.all = [(row, _read(row)) for row in Original.objects.filter(wanted)]
        # An NPC who is in several scenes is as it was before the first of them.
        self.kept = [kept for _row, kept in self.all]
        self._npcs = ids_of(npc for each in self.kept for npc in each.npcs)
        self._by_scene = {row.scene_id: (row, kept) for row, kept in self.all}

    def row_for(self, scene: Scene) -> Original:
        if found := self._by_scene.get(scene.id):
            return found[0]
        return Original(
            campaign_id=scene.campaign_id,
            mission_id=self.mission_id,
            scene=scene,
            prepared_at=scene.created_at,
        )

    def of(self, scene: Scene) -> Preparation:
        row, kept = self._by_scene.get(scene.id, (None, None))

        def is_wanted(piece: Placement) -> bool:
            """Leaves out what the GM put away before play, but not what fell in it."""
            if not has_left_the_table(piece) or piece.character_id in self._npcs:
                return True
            return bool(scene.opened_at) and not (row and piece.created_at < row.created_at)

        now = as_it_stands(scene, is_wanted)
        joined = _joined(kept.scenes[0], now.scenes[0]) if kept else now.scenes[0]
        return of_scenes([joined], [*self.kept, now])


def _joined(kept: values.Scene, now: values.Scene) -> values.Scene:
    ground = kept.map or now.map
    if kept.map and now.map:
        known = ids_of(kept.npcs + kept.props)
        newcomers = [each for each in now.map.spots if each.id not in known]
        ground = kept.map.but(spots=kept.map.spots + newcomers)
    return kept.but(
        notes=kept.notes or now.notes,
        npcs=first_of_each(kept.npcs, now.npcs),
        props=first_of_each(kept.props, now.props),
        obstacles=first_of_each(kept.obstacles, now.obstacles),
        posts=first_of_each(kept.posts, now.posts)[:MAX_PREPARED],
        clocks=first_of_each(kept.clocks, now.clocks)[:CLOCKS_IN_A_SCENE],
        map=ground,
    )


def _with_posts(prepared: Preparation, wanted: set[UUID]) -> Preparation:
    (scene,) = prepared.scenes
    return prepared.but(scenes=[scene.but(posts=[it for it in scene.posts if it.id in wanted])])


def _loaded(scene: Scene) -> Scene:
    return with_their_rows(Scene.objects.filter(id=scene.id))[0]


def _read(row: Original) -> Preparation:
    return Preparation.model_validate_json(row.preparation)


def _store(row: Original, prepared: Preparation) -> None:
    row.preparation = prepared.model_dump_json(exclude_defaults=True)
    row.save()
    before = list(row.pictures.values_list("picture", flat=True))
    row.pictures.all().delete()
    pictures = Picture.objects.filter(campaign=row.campaign_id, id__in=prepared.every_picture_id)
    OriginalPicture.objects.bulk_create(
        OriginalPicture(original=row, picture=each) for each in pictures
    )
    delete_if_unused(before)
