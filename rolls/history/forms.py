"""The filters as an address carries them, for pages and the API alike."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from html import escape
from typing import Any, Self, cast
from zoneinfo import ZoneInfo

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q
from django.forms.utils import flatatt
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from campaigns.games.playing import Rule, built_in_rules
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import fold
from campaigns.models import Campaign, Member
from campaigns.web.pages import cleaned
from characters.models import Status
from characters.sheets.catalogue import skill_names
from characters.sheets.roster import characters_known_to
from rolls.checks import wording
from rolls.history.filters import FIRST_DAY, LAST_DAY, Filters, sought_words
from rolls.history.index.terms import MARGINAL, NATURALS, VOID
from rolls.history.outline import Outline, session_name

QUERY_LIMIT = 200
WORDS_LIMIT = 20


def outcome_choices(tests: Iterable[Rule]) -> dict[str, str]:
    choices: dict[str, str] = {}
    others: dict[str, str] = {}
    for rule in tests:
        choices |= wording.outcome_names(rule)
        if rule.allows_marginal:
            others[MARGINAL] = gettext("Marginal success")
        if criticals := rule.test.criticals:
            others[NATURALS[18]] = gettext("A natural %(sum)d") % {"sum": criticals.best}
            others[NATURALS[3]] = gettext("A natural %(sum)d") % {"sum": criticals.worst}
    return choices | others | {VOID: gettext("Voided")}


class LongSelect(forms.Select):
    """Draws its options with no template, which for a long campaign's would be most of the page."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        options = _options(self.choices, str(value or ""))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)


def _options(choices: Iterable[Any], chosen: str) -> SafeString:
    drawn = []
    for value, label in choices:
        text = escape(str(value))
        if isinstance(label, list):
            drawn.append(f'<optgroup label="{text}">{_options(label, chosen)}</optgroup>')
        else:
            selected = " selected" if str(value) == chosen else ""
            drawn.append(f'<option value="{text}"{selected}>{escape(str(label))}</option>')
    return SafeString("".join(drawn))


def _day(label: Any) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        validators=[MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)],
        widget=forms.DateInput({"type": "date"}),
    )


class FilterForm(forms.Form):
    """The search's filters. Ids are not looked up, so a hidden thing's acts like a made-up one."""

    q = forms.CharField(label=_("Search"), required=False, max_length=QUERY_LIMIT)
    mission = forms.UUIDField(label=_("Mission"), required=False, widget=LongSelect)
    session = forms.UUIDField(label=_("Game session"), required=False, widget=LongSelect)
    character = forms.UUIDField(label=_("Character"), required=False, widget=LongSelect)
    skill = forms.CharField(label=_("Skill"), required=False, max_length=40, widget=LongSelect)
    outcome = forms.ChoiceField(
        label=_("Outcome"),
        required=False,
        choices=lambda: outcome_choices(built_in_rules().values()),
    )
    since = _day(_("From the day"))
    until = _day(_("To the day"))

    def for_campaign(self, campaign: Campaign | None) -> Self:
        """Lets the form also accept the outcomes of the campaign's game."""
        tests = [*built_in_rules().values(), *(campaign.rules.tests.values() if campaign else ())]
        cast(forms.ChoiceField, self.fields["outcome"]).choices = outcome_choices(tests)
        return self

    def clean_q(self) -> str:
        query: str = self.cleaned_data["q"]
        if len(sought_words(query)) > WORDS_LIMIT:
            raise forms.ValidationError(_("Use at most %(limit)d words.") % {"limit": WORDS_LIMIT})
        return query

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", _("The last day comes before the first."))

    def offer(self, member: Member, outline: Outline) -> None:
        """Fills the pickers with what this member knows of, less the extras who are off stage."""
        campaign, game = member.campaign, member.campaign.rules
        characters = characters_known_to(member).filter(status__in=[Status.APPROVED, Status.DEAD])
        chosen = self.cleaned_data.get("character") if self.is_valid() else None
        characters = characters.exclude(Q(hidden=True, name__regex=r" [0-9]+$") & ~Q(id=chosen))
        choices: dict[str, list[Any]] = {
            "mission": [(mission.id, mission.name) for mission in outline.missions],
            "session": [
                (mission.name, [(each.id, session_name(each)) for each in sessions])
                for mission, sessions in outline.sessions
                if sessions
            ],
            "character": list(characters.order_by("created_at").values_list("id", "name")),
            "skill": sorted(skill_names(campaign).items(), key=lambda skill: fold(skill[1])),
            "outcome": list(outcome_choices(game.tests.values()).items()),
        }
        for name, offered in choices.items():
            self.fields[name].widget.choices = [("", pgettext("filter", "Any")), *offered]


def filters_in(query: Mapping[str, Any], campaign: Campaign | None = None) -> Filters:
    return Filters(**cleaned(FilterForm(query).for_campaign(campaign)))


@contextmanager
def in_zone(name: str) -> Iterator[None]:
    """Activates the named time zone, for scripts, which have no cookie to name theirs."""
    try:
        zone = ZoneInfo(name) if name else timezone.get_current_timezone()
    except (KeyError, ValueError, OSError):
        message = _("Name a time zone such as America/Sao_Paulo.")
        raise Invalid(str(message), "zone") from None
    with timezone.override(zone):
        yield
