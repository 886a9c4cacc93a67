from typing import Any

from django import forms
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from campaigns.games.files import SHIPPED, shipped_game
from campaigns.group.invitations import DEFAULT_DAYS
from campaigns.models import NAME_LIMIT, Pace, Role

_ROLES = [(role.value, role.label) for role in (Role.PLAYER, Role.SPECTATOR, Role.GM)]
_ROLE_HINT = _("A spectator sees only what is public. A GM sees and decides everything.")


def _offered_skills() -> list[tuple[str, str]]:
    offers = (offer for key in SHIPPED for offer in shipped_game(key).offers.values())
    return [(skill.key, skill.name.in_language(get_language())) for skill, _group in offers]


class CampaignForm(forms.Form):
    name = forms.CharField(label=_("Name of the campaign"), max_length=NAME_LIMIT)
    ruleset = forms.ChoiceField(label=_("Game"), choices=[(key, key) for key in SHIPPED])
    own_skills = forms.MultipleChoiceField(
        label=_("Attack skills"),
        choices=_offered_skills,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def games(self) -> list[dict[str, Any]]:
        games, language = {key: shipped_game(key) for key in SHIPPED}, get_language()
        return [
            {
                "key": key,
                "name": game.name.in_language(language),
                "summary": game.summary.in_language(language) if game.summary else "",
                "offers": bool(game.offers),
            }
            for key, game in games.items()
        ]

    def clean(self) -> dict[str, Any]:
        """Drops the skills that were ticked for another game, whose boxes are now hidden."""
        key, ticked = self.cleaned_data.get("ruleset"), self.cleaned_data.get("own_skills", [])
        offers = shipped_game(key).offers if key else {}
        self.cleaned_data["own_skills"] = [skill for skill in ticked if skill in offers]
        return self.cleaned_data


class SharedForm(forms.Form):
    """A form for values that others may change meanwhile. Fields send back what they showed."""

    def is_untouched(self, name: str) -> bool:
        return self[name].html_initial_name in self.data and name not in self.changed_data


class SettingsForm(SharedForm):
    name = forms.CharField(
        label=_("Name of the campaign"), max_length=NAME_LIMIT, show_hidden_initial=True
    )
    players_enter_dice = forms.BooleanField(
        label=_("Players may enter physical dice"),
        help_text=_("The log marks each roll that was typed in. A GM always may."),
        show_hidden_initial=True,
        required=False,
    )
    open_permalinks = forms.BooleanField(
        label=_("Open permalinks to people without an account"),
        help_text=_("Whoever has the link to a public roll can see that roll, as on a forum."),
        show_hidden_initial=True,
        required=False,
    )


class FrontPageForm(SharedForm):
    premise = forms.CharField(
        label=_("Premise"),
        help_text=_("Where and when it happens, its tone, and which characters fit."),
        widget=forms.Textarea({"rows": 12}),
        show_hidden_initial=True,
        required=False,
    )
    pace = forms.ChoiceField(
        label=_("Expected pace"),
        choices=[("", _("Not decided yet")), *Pace.choices],
        show_hidden_initial=True,
        required=False,
    )


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Invite as"),
        help_text=_ROLE_HINT,
        choices=_ROLES,
        initial=Role.PLAYER,
        widget=forms.RadioSelect,
    )
    days = forms.TypedChoiceField(
        label=_("Valid for"),
        choices=[(1, _("1 day")), (7, _("7 days")), (30, _("30 days"))],
        coerce=int,
        initial=DEFAULT_DAYS,
        widget=forms.RadioSelect,
    )


class OwnSeatForm(SharedForm):
    name = forms.CharField(
        label=_("Name at this table"), max_length=NAME_LIMIT, show_hidden_initial=True
    )


class SeatForm(OwnSeatForm):
    role = forms.ChoiceField(
        label=pgettext_lazy("at the table", "Role"),
        help_text=_ROLE_HINT,
        choices=_ROLES,
        widget=forms.RadioSelect,
        show_hidden_initial=True,  # Radio buttons are drawn one by one, so seat.html adds this.
    )
