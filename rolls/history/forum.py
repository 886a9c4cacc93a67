"""A roll, a round or a request as a post. It holds only what its readers may see."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign, Member, Role, Viewer
from rolls.display.markup import COLOURS, Markup
from rolls.display.prose import converted
from rolls.display.storytelling import summary_of
from rolls.history.filters import Filters, matching
from rolls.history.index.postings import exactly, oldest_first
from rolls.history.index.terms import term
from rolls.history.paging import seen_at
from rolls.log import chain, gate
from rolls.log.checking import is_intact
from rolls.log.kind import Seen
from rolls.log.summary import Side
from rolls.models import EDIT, WITHDRAWAL, Entry, Visibility
from rolls.obstacles.board import board_of
from rolls.obstacles.kinds.post import ShownAsPost
from rolls.obstacles.models import Request

ROUND_LIMIT = 200


@dataclass(frozen=True)
class Quotation:
    """A post's body and its source, kept apart so that shortening it never cuts its link."""

    body: str
    source: str
    markup: Markup

    def __str__(self) -> str:
        return f"{self.body}{self.markup.line_break}{self.source}"


def onlooker(campaign: Campaign) -> Member:
    """Returns an unsaved seat, which sees what the whole table sees and no more."""
    return Member(campaign=campaign, role=Role.SPECTATOR)


def as_others_see(member: Member, entry_id: UUID) -> Seen:
    """Returns an entry without the GM's parts. A private one is as its own player sees it."""
    gate.seen_or_404(member.viewer, member.campaign_id, entry_id)
    entry = Entry.objects.get(id=entry_id)
    reader = Viewer(next(iter(entry.seats), None))
    for seen in gate.seen_all(reader, [entry]):
        if not is_intact(reader, entry):
            raise Invalid(_("This entry was changed outside Quartel, so it cannot be cited."))
        return seen.shown
    raise Invalid(_("Only the GM knows of this. Reveal it, and copy what the table then sees."))


def permalink(seen: Seen, site: str) -> str:
    return site + reverse("history:entry", args=[seen.campaign_id, seen.id])


def caption_of(side: Side) -> str:
    return f"{side.name} ({side.skill})" if side.name and side.skill else side.name or side.skill


def side_in_words(side: Side) -> str:
    who = caption_of(side)
    faces = " ".join(f"({die.face})" if die.dropped else str(die.face) for die in side.dice)
    return f"{who}: {faces} → {side.arithmetic}" if faces else f"{who}: {side.arithmetic}"


def quote_entry(seen: Seen, markup: Markup, site: str) -> Quotation:
    story, escape = summary_of(seen), markup.escape
    result = [escape(side_in_words(side)) for side in story.sides]
    if story.verdict and seen.shown.void:
        result.append(markup.in_bold(story.verdict) + escape(" (" + _("Voided") + ")"))
    elif story.verdict:
        verdict = markup.in_bold(story.verdict)
        result.append(markup.coloured.format(colour=COLOURS[story.tone], text=verdict))
    result += map(escape, story.lines)
    if seen.shown.void:
        result = [markup.struck.format(line) for line in result]
    title = " · ".join([markup.in_bold(story.title), *map(escape, story.marks)])
    label = _("Shared entry") if seen.visibility == Visibility.PUBLIC else _("Private entry")
    if seen.cited_number:
        cited = {"number": seen.cited_number, "fingerprint": seen.cited_fingerprint}
        label = _("Entry %(number)d, fingerprint %(fingerprint)s") % cited
    if isinstance(seen.content, ShownAsPost):
        body = markup.line_break.join(
            filter(None, [title, *result, converted(story.quote, markup)])
        )
        source = markup.linked(label, permalink(seen, site))
        if count := len(seen.pictures):
            pictures = ngettext("With %(count)d picture", "With %(count)d pictures", count)
            source = f"{escape(pictures % {'count': count})} · {source}"
        return Quotation(body + markup.after_quote, source, markup)
    return _quotation([title, *result], story.quote, markup, label, permalink(seen, site))


def _quotation(lines: list[str], note: str, markup: Markup, label: str, url: str) -> Quotation:
    if note:
        lines = [*lines, markup.quote(markup.escape(note)) + markup.after_quote]
    return Quotation(markup.line_break.join(lines), markup.linked(label, url), markup)


def quote_request(request: Request, markup: Markup, site: str) -> Quotation:
    """Quotes a request. It is no entry, so it cites the end of the table's chain at its time."""
    obstacle = request.obstacle
    campaign = obstacle.campaign
    calls = request.calls.filter(character__hidden=False).select_related("character")
    names = ", ".join(call.character.name for call in calls.order_by("character__created_at"))
    title = _("The GM asks %(names)s to roll") % {"names": names}
    terms = [obstacle.name, board_of(onlooker(campaign)).brief(obstacle.state)]
    if obstacle.state.is_blind:
        terms.append(_("Blind"))
    if request.rounds > 1:
        terms.append(_("up to %(rounds)s rounds") % {"rounds": request.rounds})
    label = _("Roll here")
    earlier = campaign.entries.filter(known__in=[True], at__lte=request.at).order_by("-link")
    if last := earlier.values_list("link", "digest").first():
        cited = {"number": last[0], "fingerprint": chain.fingerprint(last[1])}
        label = _("Roll here (asked after entry %(number)d, fingerprint %(fingerprint)s)") % cited
    lines = [markup.in_bold(title), markup.escape(" · ".join(filter(None, terms)))]
    url = site + reverse("table:request", args=[campaign.id, request.id])
    return _quotation(lines, request.note, markup, label, url)


def round_entries(
    campaign: Campaign, mission_id: UUID | None, number: int, during: datetime
) -> list[Seen]:
    """Returns a round's entries. `during` tells apart the breaks between missions."""
    reader = onlooker(campaign)
    places = (term("mission", mission_id), term("round", number))
    bits = matching(reader, Filters(), *([exactly(each, is_for_anyone=True)] for each in places))
    latest = seen_at(reader, list(oldest_first(bits))[-ROUND_LIMIT:])
    entries = (seen for seen in latest if seen.kind not in (EDIT, WITHDRAWAL))
    if mission_id:
        return list(entries)
    starts = [at for at in campaign.missions.values_list("started_at", flat=True) if at]
    return [seen for seen in entries if all((at < seen.at) == (at < during) for at in starts)]


def quote_round(title: str, entries: Iterable[Seen], markup: Markup, site: str) -> str:
    posts = [str(quote_entry(seen, markup, site)) for seen in entries]
    if not posts:
        raise Invalid(_("The table has seen no roll in this round yet."))
    if len(posts) == ROUND_LIMIT:
        title += " · " + _("the latest %(count)d entries") % {"count": ROUND_LIMIT}
    return "\n\n".join([markup.heading.format(markup.escape(title)), *posts])
