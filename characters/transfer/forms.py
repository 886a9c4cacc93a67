"""The two steps of an import: what to read, then what to do with each sheet."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _
from pydantic import ConfigDict, TypeAdapter

from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Invalid
from campaigns.models import NAME_LIMIT, Member, Role
from characters.sheets.catalogue import scales_of, skill_names
from characters.sheets.checking import allowed_levels
from characters.transfer.belongings import Luggage, with_skills
from characters.transfer.importing import Arrival, is_finished

_PREVIEWED = TypeAdapter(
    tuple[Sheet, Luggage],
    config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True),
)


class SourceForm(forms.Form):
    file = forms.FileField(
        label=_("Choose a file"),
        help_text=_("A spreadsheet, CSV, text or Quartel's JSON, up to 2 MB."),
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput,
    )
    text = forms.CharField(
        label=_("Or paste the sheet"),
        help_text=_("A forum post, a message, or cells copied from a spreadsheet."),
        required=False,
        strip=False,
        widget=forms.Textarea(
            {
                "rows": 10,
                "spellcheck": "false",
                "placeholder": _("Name: …\nPiloting: 4 (jeep, truck)\nMechanics: 7"),
            }
        ),
    )


class ArrivalForm(forms.Form):
    """What to do with one sheet. The sheet itself waits in the page, signed, not on the server."""

    wanted = forms.BooleanField(label=_("Import this sheet"), required=False, initial=True)
    name = forms.CharField(label=_("Name"), max_length=NAME_LIMIT, required=False)
    player = forms.TypedChoiceField(
        label=_("Player"), coerce=UUID, empty_value=None, required=False
    )
    send = forms.BooleanField(label=_("Send it for approval now"), required=False, initial=True)
    sheet = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, member: Member, seats: list[Member], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.member = member
        if member.is_gm:
            choices = [("", _("Choose…")), *((str(seat.id), seat.name) for seat in seats)]
            self.fields["player"].choices = choices  # type: ignore[attr-defined]
        else:
            del self.fields["player"]

    @classmethod
    def offering(
        cls,
        sheet: Sheet,
        number: int,
        member: Member,
        seats: list[Member],
        player: str = "",
        luggage: Luggage | None = None,
    ) -> forms.Form:
        luggage = luggage or Luggage()
        written = _PREVIEWED.dump_json((sheet, luggage)).decode()
        signed = signing.dumps(written, salt=_salt(member), compress=True)
        seat = next((str(seat.id) for seat in seats if seat.name == player), "")
        initial = {"name": sheet.name, "sheet": signed, "player": seat}
        form = cls(member=member, seats=seats, prefix=str(number), initial=initial)
        if not is_finished(with_skills(member.campaign, luggage.own_skills), sheet):
            del form.fields["send"]
        return form

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("wanted") and self.member.is_gm and data.get("player", "") is None:
            message = _("Choose who plays “%(name)s”.") % {"name": data.get("name", "")}
            self.add_error("player", message)
        return data

    def arrival(self) -> Arrival:
        data = self.cleaned_data
        try:
            written = signing.loads(data["sheet"], salt=_salt(self.member))
        except signing.BadSignature:
            raise Invalid(str(_("This preview is out of date. Read the file again."))) from None
        sheet, luggage = _PREVIEWED.validate_json(written)
        sheet = replace(sheet, name=data["name"], skills=self._levels(sheet, luggage))
        return Arrival(sheet, data.get("player"), data["send"], luggage)

    def _levels(self, sheet: Sheet, luggage: Luggage) -> dict[str, int]:
        """Applies the corrections. A level that the page did not send stays as it was read."""
        campaign = with_skills(self.member.campaign, luggage.own_skills)
        levels, allowed = dict(sheet.skills), allowed_levels(campaign, veteran=True)
        for key, name in skill_names(campaign).items():
            if (typed := self.data.get(self.add_prefix(f"level-{key}"))) is not None:
                low, high = allowed[key][0], allowed[key][-1]
                field = forms.IntegerField(min_value=low, max_value=high, required=False)
                try:
                    level = field.clean(typed)
                except forms.ValidationError as error:
                    raise Invalid(f"{name}: {error.messages[0]}") from None
                levels[key] = scales_of(campaign)[key].start if level is None else level
        return levels


def _salt(member: Member) -> str:
    return f"sheet and luggage {member.id}"


def seats_that_play(member: Member) -> list[Member]:
    return list(member.campaign.members.exclude(role=Role.SPECTATOR).exclude(user=None))
