"""The forms of tests. They only read types: the actions check values, as for the API."""

from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.games.playing import built_in_rules
from campaigns.models import Campaign
from rolls.checks.terms import Terms
from rolls.checks.throwing import typed_faces
from rolls.obstacles.requests import Asking

Data = dict[str, Any]


def number(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=-9999, max_value=9999)


def text(label: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, strip=False)


class IdList(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return True


class TermsForm(forms.Form):
    test = text(_("Test"))
    skill = text(_("Skill"))
    difficulty = number(_("Difficulty"))
    other_difficulty = number(_("Difficulty"))
    reactor = forms.UUIDField(label=_("Reactor"), required=False)
    reactor_skill = text(_("Skill"))
    passive = forms.BooleanField(required=False)
    edge = number(_("Bonus"))  # above 0 the agent's bonus, below 0 the reactor's
    visibility = text(_("Who sees it"))
    concealed = forms.NullBooleanField()
    marginal = forms.NullBooleanField()
    specialty = text(_("Specialty"))
    needs_specialty = forms.BooleanField(required=False)
    option = text(_("Option"))
    modifier = number(_("Modifier"))
    name = text(_("Name"))
    gm_notes = text(_("GM's notes"))


def difficulty_in(data: Data) -> int | None:
    other: int | None = data["other_difficulty"]
    return data["difficulty"] if other is None else other


def terms_in(data: Data, campaign: Campaign | None = None) -> Terms:
    """Reads a test's terms. The dialog holds both kinds of test, and only the chosen one counts."""
    shared = ("test", "skill", "visibility", "concealed", "specialty", "needs_specialty")
    terms = {name: data[name] for name in shared}
    terms |= {"option": data["option"], "modifier": data["modifier"] or 0}
    rule = (campaign.rules.tests if campaign else built_in_rules()).get(data["test"])
    if not (rule and rule.is_opposed):
        return Terms(**terms, difficulty=difficulty_in(data), marginal=data["marginal"])
    edge = data["edge"] or 0
    return Terms(
        **terms,
        reactor_id=data["reactor"],
        reactor_skill=data["reactor_skill"],
        passive=data["passive"],
        bonus=max(edge, 0),
        reactor_bonus=max(-edge, 0),
    )


class ThrowForm(forms.Form):
    character = forms.UUIDField(label=_("Character"), required=False)
    note = text(_("Note"))
    dice = text(_("Physical dice"))


def throw_in(data: Data, *, d6_only: bool = True) -> Data:
    dice = typed_faces(data["dice"], d6_only=d6_only)
    return {"character_id": data["character"], "note": data["note"], "dice": dice}


class AskingForm(forms.Form):
    characters = IdList(label=_("Who rolls"), coerce=UUID, required=False)
    rounds = number(_("Rounds"))
    note = text(_("Note"))
    dice = text(_("Physical dice"))
    roll_now = forms.BooleanField(required=False)


def asking_in(data: Data, *, d6_only: bool = True) -> Asking:
    return Asking(
        character_ids=data["characters"],
        rounds=1 if data["rounds"] is None else data["rounds"],
        note=data["note"],
        roll_now=data["roll_now"],
        dice=typed_faces(data["dice"], d6_only=d6_only),
    )


class RoundForm(forms.Form):
    round = forms.IntegerField(label=_("Round"), required=False)
