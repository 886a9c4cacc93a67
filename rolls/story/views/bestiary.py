from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_gm
from campaigns.lib.text import fold
from campaigns.models import Member
from campaigns.web.pages import campaign_form, cleaned, done, id_in, link, page
from characters.sheets.bestiary import bestiary_of, kinds_in_words
from rolls.obstacles.forms import number
from rolls.story.bestiary import take_from_bestiary
from rolls.story.queries import gms_scene

LATEST = 8


class CountForm(forms.Form):
    count = number(gettext_lazy("How many"))


@campaign_form
def bestiary(request: HttpRequest, member: Member, scene_id: UUID | None = None) -> HttpResponse:
    if scene_id:
        gms_scene(member, scene_id)
    require_gm(member)
    if request.method != "POST":
        kinds = kinds_in_words(member, bestiary_of(member))
        older = sorted(kinds[LATEST:], key=lambda each: fold(each[0].name))
        template, latest = "rolls/story/bestiary.html", kinds[:LATEST]
        return page(request, member, template, title=_("Bestiary"), kinds=latest, older=older)
    if not (npc_id := id_in(request.POST, "npc")):
        raise Http404
    count = cleaned(CountForm(request.POST))["count"]
    take_from_bestiary(
        by=member,
        npc_id=npc_id,
        count=1 if count is None else count,
        scene_id=scene_id,
        hidden="hidden" in request.POST,
    )
    home = link("story:scene", member, scene_id) if scene_id else link("table:table", member)
    return done(request, home=home)
