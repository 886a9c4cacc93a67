"""The dialog that adds a spell, or the like, to an approved sheet."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from campaigns.models import Member
from campaigns.web.pages import campaign_form, cleaned, done, link, page
from characters.points import traits
from characters.sheets.roster import own_sheet


class TraitForm(forms.Form):
    level = forms.IntegerField(label=_("Level"))
    reason = forms.CharField(label=_("How did they learn it?"), widget=forms.Textarea({"rows": 2}))


@campaign_form
def add(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    own_sheet(member, character_id)
    if request.method != "POST":
        title, groups = _("Add to the sheet"), traits.open_groups(member.campaign)
        level = traits.first_level(member.campaign, groups[0][0] if groups else "")
        form = TraitForm(initial={"level": level})
        return page(
            request, member, "characters/trait.html", title=title, form=form, open_groups=groups
        )
    name, group = (request.POST.get(f"trait_{part}", "") for part in ("name", "group"))
    details = cleaned(TraitForm(request.POST))
    traits.add_trait(by=member, character_id=character_id, name=name, group=group, **details)
    notice = "" if member.is_gm else str(_("Sent to the GM."))
    return done(request, home=link("characters:sheet", member, character_id), notice=notice)
