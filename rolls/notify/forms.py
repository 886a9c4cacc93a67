from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rolls.notify.preferences import SUBJECTS


def _hour(label: Any) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    return forms.TimeField(label=label, required=False, widget=widget)


class PreferencesForm(forms.Form):
    subjects = forms.MultipleChoiceField(
        label=_("Call me when"),
        choices=list(SUBJECTS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    quiet_from = _hour(_("Quiet from"))
    quiet_until = _hour(_("Quiet until"))
    discord_id = forms.RegexField(
        r"\A[0-9]{17,20}\Z",
        label=_("My Discord user ID"),
        required=False,
        strip=True,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}),
        help_text=_("In Discord: Settings → Advanced → Developer Mode, then Copy User ID."),
        error_messages={"invalid": _("This is a number of 17 to 20 digits, not your name there.")},
    )

    def clean(self) -> None:
        start, end = (self.cleaned_data.get(name) for name in ("quiet_from", "quiet_until"))
        if not self.errors and ((start is None) != (end is None) or (start and start == end)):
            self.add_error("quiet_until", _("Give two different times, or leave both empty."))


class AwayForm(forms.Form):
    until = forms.DateField(
        label=_("Away until"),
        widget=forms.DateInput({"type": "date"}),
        help_text=_("Nobody waits for you before that day, and your notifications are held."),
    )


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.RegexField(r"\A[A-Za-z0-9_-]+=*\Z", max_length=100)
    auth = forms.RegexField(r"\A[A-Za-z0-9_-]+=*\Z", max_length=30)
