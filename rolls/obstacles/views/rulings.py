from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.games.dice import Outcome
from campaigns.models import Member
from campaigns.web.pages import campaign_form, done, link, page
from rolls.checks.kinds.game_test import GameTest
from rolls.checks.kinds.roll import Roll
from rolls.checks.wording import outcome_names
from rolls.display.storytelling import summary_of
from rolls.log.gate import seen_all, seen_or_404
from rolls.log.kind import Seen
from rolls.obstacles import rulings


@campaign_form
def rule(request: HttpRequest, member: Member, entry_id: UUID) -> HttpResponse:
    seen = seen_or_404(member.viewer, member.campaign_id, entry_id).shown
    require_gm(member)
    if request.method == "POST":
        data = {name: request.POST.get(name, "") for name in ("ruling", "outcome", "note")}
        rulings.apply(by=member, entry_id=entry_id, **data)
        return done(request, home=link("table:table", member))
    if "reveal" in request.GET:
        told = summary_of(rulings.once_revealed(member, entry_id))
        return page(
            request,
            member,
            "rolls/obstacles/reveal.html",
            title=_("Reveal"),
            told=told,
            is_for_the_cast=rulings.reveals_to_the_cast(member, entry_id),
        )
    roll, aftermath = seen.content, rulings.aftermath_of(seen.id)
    return page(
        request,
        member,
        "rolls/obstacles/rule.html",
        title=_("Rule on this roll"),
        entry=seen,
        followed=[summary_of(each) for each in seen_all(member.viewer, aftermath.entries)],
        stays=aftermath.stays,
        outcomes=_outcomes(roll, seen) if isinstance(roll, GameTest) else (),
        reveals_at_once=isinstance(roll, Roll) and roll.reveals_only_numbers(seen),
    )


def _outcomes(test: GameTest, seen: Seen) -> list[tuple[str, str]]:
    rule = test.rule(seen)
    names = outcome_names(rule)
    for outcome, side in zip((Outcome.AGENT, Outcome.REACTOR), test.sides, strict=True):
        if rule.is_opposed and outcome in names:
            names[outcome] = _("%(name)s wins") % {"name": side.shown_name}
    return list(names.items())
