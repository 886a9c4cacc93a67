"""The GM shares a closed scene with the table."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.models import Member
from campaigns.web.pages import campaign_form, done, link, page
from rolls.story.queries import gms_scene
from rolls.story.sharing import is_kept_from_the_table, share_scene


@campaign_form
def share(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    if request.method == "POST":
        share_scene(by=member, scene_id=scene_id)
        return done(request, to=link("table:table", member))
    scene = gms_scene(member, scene_id)
    is_kept = is_kept_from_the_table(scene)
    title = _("Share with the table")
    return page(
        request, member, "rolls/story/share.html", title=title, scene=scene, is_kept=is_kept
    )
