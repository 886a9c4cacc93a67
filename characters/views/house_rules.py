"""The GM's page of house rules: a few small forms, each saved on its own."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from campaigns.access import require_gm
from campaigns.games.sheets import Sheet
from campaigns.models import Campaign, Member
from campaigns.web.pages import campaign_page, campaign_post, cleaned, done, page
from characters.models import Character
from characters.sheets import house_rules
from characters.sheets.catalogue import name_of, skills_of
from characters.sheets.roster import living_characters
from characters.sheets.skill_lines import skill_lines


class PointsForm(forms.Form):
    budget = forms.IntegerField(label=_("Starting points"))
    cap = forms.IntegerField(label=_("Highest level"))
    award = forms.IntegerField(label=_("Mission award"))
    trusts_purchases = forms.BooleanField(
        label=_("Trust the table"),
        required=False,
        help_text=_("Purchases go through at once. Those that need training still wait for you."),
    )


class BorrowingForm(forms.Form):
    dying = forms.BooleanField(
        label=_("Dying"), required=False, help_text=_("At 0 hit points, a roll decides who lives.")
    )
    visibility = forms.BooleanField(
        label=_("Visibility conditions"),
        required=False,
        help_text=_("Fog and darkness shorten sight and shots."),
    )
    scenery = forms.BooleanField(
        label=_("Breakable scenery"),
        required=False,
        help_text=_("Doors, walls and vehicles take damage."),
    )


@campaign_page
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    campaign, rules = member.campaign, member.campaign.rules.sheet
    borrowed = {name: getattr(campaign, f"borrows_{name}") for name in BorrowingForm.base_fields}
    lines, own_keys = skill_lines(campaign, Sheet()), {own["key"] for own in campaign.own_skills}
    points = PointsForm(initial={name: getattr(campaign, name) for name in PointsForm.base_fields})
    sheet = campaign.game.sheet
    points.fields["budget"].help_text = _("The game gives %s.") % sheet.points
    points.fields["cap"].help_text = _("The game stops at %s.") % sheet.levels[1]
    points.fields["award"].help_text = _("The game pays %s.") % sheet.award
    borrowing = BorrowingForm(initial=borrowed)
    for own_rule in set(campaign.game.own_rules):
        del borrowing.fields[own_rule]
    groups = campaign.game.groups
    return page(
        request,
        member,
        "characters/house_rules.html",
        rules=rules,
        points=points,
        borrowing=borrowing,
        lines=lines,
        own=[line for line in lines if line.key in own_keys],
        groups=[(group.id, name_of(group)) for group in groups],
        trained=[name_of(group) for group in groups if group.training],
        offered=[name_of(skill) for g in campaign.game.groups for skill in g.offers],
        above_cap=_above_cap(campaign),
    )


def _above_cap(campaign: Campaign) -> list[Character]:
    living = living_characters(campaign)
    return list(living.filter(skills__level__gt=campaign.cap).distinct())


def _saved(request: HttpRequest) -> HttpResponse:
    return done(request, notice=str(_("House rules saved.")))


@campaign_post
def points(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    house_rules.set_points(by=member, **cleaned(PointsForm(request.POST)))
    return _saved(request)


@campaign_post
def borrowing(request: HttpRequest, member: Member) -> HttpResponse:
    house_rules.set_borrowing(by=member, **cleaned(BorrowingForm(request.POST)))
    return _saved(request)


@campaign_post
def groups(request: HttpRequest, member: Member) -> HttpResponse:
    chosen = {key: request.POST.get(f"group.{key}") for key in skills_of(member.campaign)}
    house_rules.move_skills(by=member, groups={key: to for key, to in chosen.items() if to})
    return _saved(request)


@campaign_post
def add_skill(request: HttpRequest, member: Member) -> HttpResponse:
    name, group = request.POST.get("name", ""), request.POST.get("group", "")
    house_rules.add_skill(by=member, name=name, group=group)
    return _saved(request)


@campaign_post
def change_skill(request: HttpRequest, member: Member) -> HttpResponse:
    key = request.POST.get("skill", "")
    if "remove" in request.POST:
        house_rules.remove_skill(by=member, key=key)
    else:
        house_rules.rename_skill(by=member, key=key, name=request.POST.get("name", ""))
    return _saved(request)
