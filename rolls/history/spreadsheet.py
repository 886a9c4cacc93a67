"""The log as CSV. Excel needs a byte-order mark to read accents, and its own region's separator."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import tzinfo
from itertools import islice

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.missions import missions_known_to
from campaigns.models import GameSession, Member
from rolls.display.storytelling import summary_of
from rolls.history.filters import Filters
from rolls.history.forum import caption_of, side_in_words
from rolls.history.paging import BATCH, whole_log
from rolls.log.kind import Seen
from rolls.log.summary import Side, Summary

Cell = str | int | None
SEPARATORS = {"semicolon": ";", "comma": ","}
# A cell may also start after a separator or a line break, if the file is read with the wrong one.
_FORMULA = re.compile(r"""(?:^(?=[\s"]*[=+\-@＝＋－＠])|(?<=[,;\t\r\n])(?="*[=+\-@＝＋－＠]))""")
# A fingerprint that Excel would take for a number, and round.
_LONG_NUMBER = re.compile(r"(?=.{16}$)\d+e?\d+$")
_NO_SIDE = Side("")


def as_text(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    return f"'{cell}" if _LONG_NUMBER.match(cell) else _FORMULA.sub("'", cell)


def log_as_csv(member: Member, filters: Filters, separator: str = "") -> Iterator[bytes]:
    """Streams the log. The language and zone are taken now, as rows come after the view returns."""
    language = translation.get_language()
    separator = separator or ("semicolon" if language.startswith("pt") else "comma")
    if separator not in SEPARATORS:
        raise Invalid(_("The separator is “semicolon” or “comma”."), "separator")
    sessions = GameSession.objects.filter(mission__campaign=member.campaign_id)
    names: dict[object, Cell] = dict(missions_known_to(member).values_list("id", "name"))
    names.update(sessions.values_list("id", "number"))
    log, zone = whole_log(member, filters), timezone.get_current_timezone()
    header = _header()

    def chunks() -> Iterator[bytes]:
        yield _written([header], separator).encode("utf-8-sig")
        while entries := list(islice(log, BATCH)):
            with translation.override(language), member.campaign.in_its_words():
                text = _written((row_of(seen, names, zone) for seen in entries), separator)
            yield text.encode()

    return chunks()


def _written(rows: Iterable[Iterable[Cell]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=SEPARATORS[separator]).writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def _header() -> list[str]:
    side = [_("Skill"), _("Dice"), _("Sum of the dice"), _("Total")]
    other = [_("%(column)s (other side)") % {"column": column} for column in side]
    return [
        *(_("Number"), _("Time"), _("Time zone"), _("Mission"), _("Game session"), _("Round")),
        *(_("Title"), _("Character"), *side, _("Other side"), *other),
        *(_("Outcome"), _("Details"), _("Note"), _("Marks"), _("Fingerprint"), "Id"),
    ]


def row_of(seen: Seen, names: dict[object, Cell], zone: tzinfo) -> list[Cell]:
    story = summary_of(seen)
    first, second = (*story.sides, _NO_SIDE, _NO_SIDE)[:2]
    # A wound, a death or a ruling is someone's, though its card has no line in their name.
    who = (seen.subject or seen).content.who or ""
    if first.name not in (who, _("Someone")):
        first = replace(first, name=who, skill=caption_of(first))
    return [
        *(seen.cited_number, seen.at.astimezone(zone).strftime("%Y-%m-%d %H:%M:%S"), str(zone)),
        *(names.get(seen.mission_id), names.get(seen.session_id), seen.round),
        *(story.title, *_side(first), *_side(second), story.verdict, _details(story)),
        *(story.quote, " · ".join(story.marks), seen.cited_fingerprint, str(seen.id)),
    ]


def _side(side: Side) -> list[Cell]:
    faces = " ".join(f"([{die.face}])" if die.dropped else f"[{die.face}]" for die in side.dice)
    kept = sum(die.face for die in side.dice if not die.dropped) if side.dice else None
    return [side.name, side.skill, faces, kept, side.total]


def _details(story: Summary) -> str:
    return " · ".join([*map(side_in_words, story.sides[2:]), *story.lines])
