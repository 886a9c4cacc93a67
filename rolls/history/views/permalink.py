"""One entry at an address of its own, which the GM may open to people outside the group."""

from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from campaigns.access import seats_of
from campaigns.accounts.models import User
from campaigns.models import Campaign, Member, Viewer
from rolls.display.storytelling import summary_of
from rolls.history.forum import side_in_words
from rolls.history.outline import Outline
from rolls.history.views.copying import format_choice
from rolls.log import gate
from rolls.log.checking import is_intact
from rolls.log.kind import Seen
from rolls.models import Entry


@require_safe
@cache_control(private=True, no_store=True)
def permalink(request: HttpRequest, campaign_id: UUID, entry_id: UUID) -> HttpResponse:
    """Shows one entry. What someone may not see gets the same answer as what does not exist."""
    user = request.user
    member = seats_of(user).filter(campaign=campaign_id).first() if isinstance(user, User) else None
    is_open = Campaign.objects.filter(id=campaign_id, open_permalinks=True, deleted_at=None)
    if campaign := member.campaign if member else is_open.first():
        viewer = member.viewer if member else Viewer()
        for seen in gate.seen_all(viewer, campaign.entries.filter(id=entry_id)):
            return _shown(request, campaign, member, seen.shown)
    if user.is_authenticated:
        raise Http404
    return redirect_to_login(request.get_full_path())


def _shown(
    request: HttpRequest, campaign: Campaign, member: Member | None, seen: Seen
) -> HttpResponse:
    viewer = member.viewer if member else Viewer()
    entry = Entry.objects.get(id=seen.id)
    rulings = gate.rulings_on([entry])[entry.id]
    gate.load_shares([entry, *rulings])
    # A chat may fetch the preview with the cookies of whoever pastes the link.
    public = gate.seen_by(Viewer(), entry, rulings)
    intact = is_intact(viewer, entry)
    story = summary_of(public) if public and intact else None
    summary = [*map(side_in_words, story.sides), story.verdict, *story.marks] if story else []
    related = gate.each_once(filter(None, [seen.subject, *gate.seen_all(viewer, rulings)]))
    context = {
        "frame": "campaigns/layout.html" if member else "base.html",
        "member": member,
        "campaign": campaign,
        "entry": seen,
        "earlier": gate.earlier_versions([seen]).get(seen.id),
        "is_intact": intact,
        "place": Outline(campaign).name_of(seen.session_id or seen.mission_id),
        "related": [each for each in related if each.id != seen.id],
        "preview": story and {"title": story.title, "text": " · ".join(filter(None, summary))},
    }
    return render(request, "rolls/history/permalink.html", context | format_choice(request))
