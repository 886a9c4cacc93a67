"""The front page as everyone reads it, and as a GM writes it."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.group import front_page
from campaigns.group.forms import FrontPageForm
from campaigns.models import Member, Role
from campaigns.pictures.attaching import chosen_pictures, posted_ids
from campaigns.web.pages import campaign_form, campaign_page, cleaned, done, link, page


@campaign_page
def read(request: HttpRequest, member: Member) -> HttpResponse:
    return page(
        request,
        member,
        "campaigns/front_page.html",
        is_written=front_page.has_front_page(member.campaign),
        needs_a_character=member.role == Role.PLAYER and not member.characters.exists(),
    )


@campaign_form
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    """Edits the front page. Untouched fields are not saved, as another GM may have changed them."""
    require_gm(member)
    campaign = member.campaign
    back = link("table:table" if campaign.first_steps else "campaigns:front_page", member)
    stored = {"premise": campaign.premise, "pace": campaign.pace}
    pictures = list(campaign.front_pictures.values_list("picture", flat=True))
    if request.method != "POST":
        form = FrontPageForm(initial=stored)
        form["premise"].field.widget.attrs["data-draft"] = f"{member.id} premise"
        template = "campaigns/front_page_editor.html"
        return page(request, member, template, form=form, shown=pictures, back=back)
    form, chosen = FrontPageForm(request.POST), chosen_pictures(request, member)
    fields = {
        name: stored[name] if form.is_untouched(name) else value
        for name, value in cleaned(form).items()
    }
    if chosen != posted_ids(request, "initial-pictures"):
        pictures = chosen
    front_page.write_front_page(by=member, picture_ids=pictures, **fields)
    return done(request, to=back, notice=_("Front page saved."))
