"""The forms of a fight. They only read types, and the actions check the values."""

from django import forms
from django.utils.translation import gettext_lazy as _

from rolls.checks.throwing import typed_faces
from rolls.combat.props import Design, Strike
from rolls.obstacles.forms import Data, number, text


def faces_in(typed: str, *, d6_only: bool = True) -> list[int] | None:
    sides = typed_faces(typed, d6_only=d6_only)
    return None if sides is None else [face for side in sides for face in side]


class ShotForm(forms.Form):
    distance = number(_("Distance"))
    weapon_range = number(_("Weapon's range"))
    overruled = forms.BooleanField(required=False)


class FiguresForm(forms.Form):
    maximum = number(_("Hit points"))
    movement = number(_("Movement"))


class FateForm(forms.Form):
    fate = text(_("Duration"))
    duration = forms.IntegerField(label=_("Duration"), min_value=-9999, max_value=9999)
    note = text(_("Note"))


class TimeForm(forms.Form):
    days = forms.IntegerField(label=_("Days"), required=False, min_value=0, max_value=366)
    hours = forms.IntegerField(label=_("Hours"), required=False, min_value=0, max_value=9999)


class DesignForm(forms.Form):
    name = text(_("Name"))
    dno = forms.IntegerField(label="DNO", min_value=-9999, max_value=9999)
    ip = number("IP")
    maker = number(_("Maker's modifier"))
    weakness = text(_("Vulnerability"))


def design_in(data: Data, vulnerable_to: list[str]) -> Design:
    figures: Data = {"ip": data["ip"] or 0, "maker": data["maker"] or 0}
    return Design(**(data | figures), vulnerable_to=vulnerable_to)


class StrikeForm(forms.Form):
    amount = text(_("Amount"))
    blow = text(_("Damage"))
    exploits_weakness = forms.BooleanField(required=False)
    final = number(_("Final damage"))
    other = forms.UUIDField(label=_("Collides with"), required=False)
    other_exploits_weakness = forms.BooleanField(required=False)
    other_final = number(_("Final damage"))


def strike_in(data: Data) -> Strike:
    fields = dict(data)
    return Strike(other_id=fields.pop("other"), **fields)
