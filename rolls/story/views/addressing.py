"""While the party is split, a GM's post from the page goes only where they chose to send it."""

from django.http import HttpRequest
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.slices import slice_of
from rolls.log.state import scenes_slice
from rolls.story import posts
from rolls.story.audience import must_choose_a_place


def is_unaddressed(request: HttpRequest, member: Member, draft: posts.Draft) -> bool:
    """Whether a GM's post still needs a place. The box sends `by_default` with one nobody chose.

    A whisper and a reply have readers of their own.
    """
    is_named = bool(draft.scene_id) or "place" in request.POST
    if not member.is_gm or (is_named and not request.POST.get("by_default")):
        return False
    if draft.to is not None or draft.to_seats or draft.reply_to_id:
        return False
    return must_choose_a_place(slice_of(member.campaign_id, scenes_slice), member.seat)


def require_addressed(request: HttpRequest, member: Member, draft: posts.Draft) -> None:
    if member.is_gm and is_unaddressed(request, member, posts.ready_to_post(draft)):
        raise Invalid(_("The party is split. Choose who will read this."), "place")
