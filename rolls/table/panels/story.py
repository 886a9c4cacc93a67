"""The panels round the story: its scenes, the mission, and the choices of the writing box."""

from collections.abc import Sequence
from uuid import UUID

from campaigns.live.panels import Panel, panel
from campaigns.models import Seat
from campaigns.pictures.state import pictures_slice
from campaigns.state import Group, group_slice
from characters.models import Status
from characters.sheets.catalogue import name_of
from characters.sheets.state import Face, Roster, roster_slice
from rolls.combat.state import order_slice, surroundings_slice
from rolls.log.state import Scenes, scenes_slice
from rolls.story.audience import must_choose_a_place
from rolls.story.sharing import can_be_shared
from rolls.story.state import Unread, ready_posts_slice
from rolls.story.storyline import CLOSED, SceneCard, Storyline
from rolls.story.views.list_rolls import TextWithLists
from rolls.table.panels.outlook import Listed, Outlook, Place


def unread_badge(look: Outlook) -> Panel:
    return panel("badge", unread=_count(look.all_unread))


def scenes(look: Outlook) -> Panel:
    def line(card: SceneCard) -> tuple[SceneCard, str, tuple[str, bool] | None]:
        address = look.state.once(_address_of, look.place, card.id)
        return card._replace(notes=None), address, _count(look.unread.get(card.id))

    first = frozenset([look.place.scene_id, *look.unread])
    closed = look.state.once(_closed, look.story, look.place, first)
    return panel(
        "scenes",
        is_gm=look.seat.is_gm,
        scene_id=look.place.scene_id,
        looked_as=look.place.seat_id,
        unread=_count(look.all_unread),
        open=tuple(map(line, look.story.open)),
        fought_in=tuple(look.state[order_slice]) if look.seat.is_gm else (),
        prepared=look.place.listed("prepared", prepared_scenes(look)),
        can_open=tuple(card.id for card in look.story.prepared if is_due(look, card)),
        closed=closed._replace(items=tuple(map(line, closed.items))),  # type: ignore[arg-type]
    )


def _count(unread: Unread | None) -> tuple[str, bool] | None:
    return (unread.label, unread.has_whisper) if unread and unread.count else None


def _address_of(place: Place, scene_id: UUID) -> str:
    return place._replace(scene_id=scene_id, more="").address()


def _closed(story: Storyline, place: Place, first: frozenset[UUID | None]) -> Listed[SceneCard]:
    """Lists the closed scenes, latest first, but with those in `first` on top."""
    latest_first = list(reversed(story.closed))
    return place.listed("closed", sorted(latest_first, key=lambda card: card.id not in first))


def prepared_scenes(look: Outlook) -> list[SceneCard]:
    """Returns the prepared scenes, with those for the running mission first."""
    return sorted(look.story.prepared, key=lambda card: not is_due(look, card))


def is_due(look: Outlook, card: SceneCard) -> bool:
    return card.mission_id in (None, look.campaign.mission_id)


def mission(look: Outlook) -> Panel:
    running, is_gm = look.campaign.mission, look.seat.is_gm
    return panel(
        "mission",
        is_gm=is_gm,
        name=running.name if running else "",
        session=look.campaign.session if is_gm else None,
        undo_mark=_undo_mark(look) if is_gm else "",
    )


def briefing(look: Outlook) -> Panel:
    if not (running := look.campaign.mission):
        return panel("briefing", text="", pictures=())
    pictures = look.state[pictures_slice].briefing
    return panel("briefing", name=running.name, text=running.briefing, pictures=pictures)


def pinned(look: Outlook) -> Panel:
    return panel("pinned", picture=look.state[pictures_slice].pinned)


def _undo_mark(look: Outlook) -> str:
    """Changes when older cards gain or lose their Undo, so that the page fetches them again."""
    dead = look.state.once(_count_the_dead, look.roster)
    props = look.state[surroundings_slice].props
    damaged = sum(each.dno_left < each.build.dno for each in props)
    return f"{look.campaign.mission_id} {dead} {len(props)} {damaged}"


def _count_the_dead(roster: Roster) -> int:
    return sum(each.status == Status.DEAD for each in roster.characters.values())


def desk(look: Outlook) -> Panel:
    """Shows the GM's notes on the current scene, and the posts that are prepared for it."""
    scene = look.here
    posts = look.state[ready_posts_slice] if scene and scene.status != CLOSED else ()
    ready = [each for each in posts if scene and each.scene_id == scene.id]
    notes = TextWithLists(scene.notes or "" if scene else "", is_gm=True)
    return panel("desk", scene=scene, notes=notes, ready=look.place.listed("ready", ready))


def scene_tools(look: Outlook) -> Panel:
    scene = look.here._replace(notes=None) if look.here else None
    return panel("scene_tools", scene=scene, has_fight=bool(look.battle.order))


def writing_choices(look: Outlook) -> Panel:
    state, is_gm, solo = look.state, look.seat.is_gm, look.campaign.rules.solo
    places = [card for card in look.story.open if look.scene in (None, card)]
    squad, casts = look.board.squad, [who for card in places for who in card.cast or ()]
    cast = look.scene.cast if look.scene else None
    return panel(
        "choices",
        is_gm=is_gm,
        own=look.board.own,
        npcs=npcs_on_stage(look) if is_gm else (),
        squad=tuple(who for who in squad if not cast or who in cast) if is_gm else (),
        places=tuple(card._replace(notes=None) for card in places),
        is_whole_story=not look.scene,
        must_choose=not look.scene
        and state.once(must_choose_a_place, state[scenes_slice], look.seat),
        faces=tuple({who.id: who for who in (*squad, *casts)}.values()) if casts else squad,
        seat_id=look.seat.id,
        listeners=state.once(_listeners, state[group_slice], look.roster, look.seat),
        calls=() if is_gm else look.board.calls,
        skills=state.once(skill_names_in, look.roster) if solo else (),
        difficulties=tuple(solo.usual_difficulties) if solo else (),
    )


def shut(look: Outlook) -> Panel:
    scene = None if look.is_open else look.scene
    to_share = scene.id if scene and can_be_shared(look.state, look.seat, scene.id) else None
    return panel("shut", status=scene.status if scene else "", to_share=to_share)


def npcs_on_stage(look: Outlook) -> tuple[Face, ...]:
    """Returns the NPCs that a GM sees on this stage, newest first, so a new one is in view."""
    slices = look.state[roster_slice], look.state[scenes_slice]
    return look.state.once(_on_stage, *slices, look.seat, look.battle.stage_id)


def _on_stage(
    roster: Roster, scenes: Scenes, seat: Seat, stage_id: UUID | None
) -> tuple[Face, ...]:
    npcs = (npc for npc in reversed(roster.npcs_known_to(seat)) if npc.apart_in == stage_id)
    return tuple(npc for npc in npcs if not (npc.hidden and npc.id in scenes.off_stage))


def _listeners(group: Group, roster: Roster, seat: Seat) -> Sequence[tuple[Seat, str]]:
    """Returns the players whom a whisper can go to, each with the names of their characters."""
    others = (each for each in group.occupied if each.plays and not each.is_gm and each != seat)
    return tuple(
        (each, ", ".join(who.short_name for who in roster.played_by(each.id))) for each in others
    )


def skill_names_in(roster: Roster) -> tuple[tuple[str, str], ...]:
    return tuple((key, name_of(skill)) for key, skill in roster.skills.items())
