"""The rolls that a post carries: those that come with it, then each `[[2d6+1]]` in its text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.utils.translation import gettext as _

from campaigns.lib.markdown import bracketed_in
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.models import Member
from characters.models import Character
from characters.sheets.state import Face
from rolls.checks.free import FREE, read_free_roll, roller_of
from rolls.checks.typed_dice import levels_for
from rolls.obstacles.dispatch import roll_from
from rolls.obstacles.models import Request
from rolls.obstacles.schemas import RollIn

MAX_ROLLS = 10


def planned(text: str, given: Sequence[RollIn], speaker: Character | Face | None) -> list[RollIn]:
    """Lists a post's rolls without throwing them. The speaker rolls, unless one names another."""
    # The post's own audience narrows "public".
    typed = [
        RollIn.model_validate({"test": FREE, "expression": each, "visibility": "public"})
        for each in bracketed_in(text)
    ]
    if len(given) + len(typed) > MAX_ROLLS:
        message = _("A post carries at most %(limit)d rolls.")
        raise TooLarge(message % {"limit": MAX_ROLLS}, "rolls")
    return [
        roll.model_copy(update={"character": speaker.id})
        if speaker and not (roll.character or roll.request)
        else roll
        for roll in (*given, *typed)
    ]


def throw(by: Member, rolls: Sequence[RollIn]) -> None:
    if len(rolls) > 1:
        _refuse_two_tries(by, rolls)
    for roll in rolls:
        with _quoting(roll):
            roll_from(by, roll)


def check_typed(by: Member, text: str, speaker: Character | Face | None) -> None:
    """Refuses the dice in a text that could not be thrown, and throws none."""
    for roll in planned(text, (), speaker):
        with _quoting(roll):
            formula = read_free_roll(roll.expression, by.campaign)
            levels_for(formula, roller_of(by, formula, roll.character))


@contextmanager
def _quoting(roll: RollIn) -> Iterator[None]:
    """Makes a refusal of notation say which dice in the text it is about."""
    try:
        yield
    except Invalid as refusal:
        if refusal.problems[0].field != "expression":
            raise
        raise Invalid(f"[[{roll.expression[:40]}]]: {refusal}", "text") from refusal


def _refuse_two_tries(by: Member, rolls: Sequence[RollIn]) -> None:
    """Refuses two tries at one obstacle before any throw, so the refusal tells no result."""
    asked = [roll.request for roll in rolls if roll.request]
    requests = Request.objects.filter(id__in=asked, obstacle__campaign=by.campaign_id)
    obstacle_of = dict(requests.values_list("id", "obstacle"))
    tried = [
        obstacle_of.get(roll.request, roll.request) if roll.request else roll.obstacle
        for roll in rolls
        if roll.request or roll.obstacle
    ]
    if len(set(tried)) < len(tried):
        raise Invalid(_("A post can try each request or obstacle only once."), "rolls")
