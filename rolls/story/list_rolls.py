"""Rolls on a list in a scene's notes or on a page of the notebook."""

from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.lib.prose.blocks import Block, blocks_of
from campaigns.lib.prose.list_dice import Results, dice_in, results_of
from campaigns.lib.prose.lists import TypedList, lists_in
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Member
from campaigns.notebook.pages import page_or_404
from campaigns.state import state_for
from rolls import log
from rolls.checks.free import read_free_roll
from rolls.checks.kinds.list_roll import ListRoll
from rolls.checks.kinds.roll import SideFacts
from rolls.checks.terms import check_visibility
from rolls.checks.typed_dice import roll_formula
from rolls.log.places import in_scene
from rolls.models import Entry, Scene, Visibility
from rolls.story.queries import gms_scene
from rolls.story.storyline import storyline_in

# Only the first lists of a text can be rolled on.
MOST_LISTS = 100


class RollableList(NamedTuple):
    key: str  # It changes with the list's words, and not with the text around it.
    title: str
    results: Results | None  # None if the list leaves a doubt
    doubt: str
    last_block: int


def rollable_in(blocks: list[Block]) -> list[RollableList]:
    found = []
    for typed in lists_in(blocks):
        if each := _rollable(typed):
            found.append(each)
        if len(found) == MOST_LISTS:
            break
    return found


def _rollable(typed: TypedList) -> RollableList | None:
    key = sha256(repr((typed.title, typed.header, typed.rows)).encode()).hexdigest()[:16]
    named = dice_in(typed.header) or dice_in(typed.title)
    try:
        results = results_of(typed.rows, named, has_bullets=typed.has_bullets)
    except Invalid as doubt:
        return RollableList(key, typed.title, None, doubt.problems[0].message, typed.last_block)
    return results and RollableList(key, typed.title, results, "", typed.last_block)


def in_words(row: str) -> str:
    cells = (cell.strip() for cell in row.split("\t"))
    return Truncator(" · ".join(filter(None, cells)) or "—").chars(log.NOTE_LIMIT)


@action
def roll_on_notes(*, by: Member, scene_id: UUID, key: str, secret: bool = False) -> Entry:
    """Rolls on a list in a scene's notes. The roll lands in that scene, if it is open."""
    scene = gms_scene(by, scene_id)
    with in_scene(by, scene.id if scene.status == Scene.Status.OPEN else _usual_scene(by)):
        return _roll(by, scene.notes, key, scene.name, is_hidden=True, secret=secret)


@action
def roll_on_page(*, by: Member, page_id: UUID, key: str, secret: bool = False) -> Entry:
    page = page_or_404(by, page_id)
    require_player(by)
    with in_scene(by, _usual_scene(by)):
        return _roll(by, page.text, key, page.title, is_hidden=not page.is_shown, secret=secret)


def _usual_scene(by: Member) -> UUID | None:
    scene = storyline_in(state_for(by), by.seat).usual_scene
    return scene.id if scene else None


def _roll(by: Member, text: str, key: str, source: str, *, is_hidden: bool, secret: bool) -> Entry:
    visibility = Visibility.SECRET if secret else Visibility.PUBLIC
    check_visibility(by, visibility)
    found = next((each for each in rollable_in(blocks_of(text)) if each.key == key), None)
    if not found:
        raise Conflict(_("This list has changed meanwhile. Look at it and roll again."), "list")
    if not found.results:
        raise Invalid(found.doubt, "list")
    dice, rows = found.results
    roller = SideFacts(character=None, name=by.name, expression=dice.name, is_concealed=is_hidden)
    (side,) = roll_formula(read_free_roll(dice.expression, by.campaign), roller)
    row = in_words(rows[side.total or 0])
    roll = ListRoll(title=found.title or source, row=row, sides=[side], is_hidden=is_hidden)
    return log.append(by, log.NewEntry.of(roll, visibility, players=(by.id,)))
