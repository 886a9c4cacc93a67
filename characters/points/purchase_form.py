"""The form that proposes to raise one skill."""

from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.games.skills import Skill
from campaigns.models import NAME_LIMIT, Member
from campaigns.web.pages import cleaned
from characters.models import Character, Status
from characters.points.evolution import Proposal, State, spendable
from characters.sheets.catalogue import groups_by_skill, scales_of, specialty_suggestions
from characters.sheets.partings import as_last_seen
from characters.sheets.roster import sheets_known_to
from characters.sheets.sheet_form import text_field


class PurchaseForm(forms.Form):
    """The form of a purchase. If the GM returned one, it starts from what the player wrote."""

    def __init__(
        self, member: Member, character: Character, skill: Skill, data: QueryDict | None
    ) -> None:
        super().__init__(data, auto_id="purchase-%s")
        self.key = skill.key
        now = character.level(skill.key)
        scale, points = scales_of(member.campaign)[skill.key], spendable(character)
        price, stop = scale.price, scale.levels_up_to(member.campaign.cap).stop
        above = range(now + 1, stop if scale.is_priced else now + 2)
        highest = max((n for n in above if price(n) - price(now) <= points), default=now + 1)
        levels = [(n, _price(n, price(n) - price(now))) for n in range(now + 1, highest + 1)]
        self.fields["level"] = forms.IntegerField(
            label=_("New level"), widget=forms.RadioSelect(choices=levels), initial=now + 1
        )
        self.fields["justification"] = text_field(
            _("What in the mission justifies it?"), rows=3, required=True
        )
        if groups_by_skill(member.campaign)[skill.key].training:
            self._add_training(member, character)
        if skill.specialties is not None:
            examples = {"examples": ", ".join(specialty_suggestions(skill))}
            hint = _("One per new level, each on its own line. For example: %(examples)s.")
            self.fields["specialties"] = text_field(
                _("Specialties"), rows=2, help_text=hint % examples
            )
        if returned := character.purchases.filter(skill=skill.key, state=State.RETURNED).last():
            self.initial = {
                "level": min(max(returned.level, now + 1), highest),
                "justification": returned.justification,
                "teacher": returned.teacher_id,
                "course": returned.course,
                "specialties": "\n".join(returned.specialties),
                "rolls": returned.cited_rolls,
            }

    def _add_training(self, member: Member, pupil: Character) -> None:
        enlisted = sheets_known_to(member).filter(status__in=[Status.APPROVED, Status.DEAD])
        mates = sorted(
            as_last_seen(member, enlisted.exclude(id=pupil.id).prefetch_related("skills")),
            key=lambda mate: (mate.status == Status.DEAD, -mate.level(self.key)),
        )
        teachers = [("", _("Nobody: a course")), *((str(m.id), self._teacher(m)) for m in mates)]
        self.fields["teacher"] = forms.UUIDField(
            label=_("Teacher"),
            required=False,
            help_text=_("This skill needs training: a teacher from the squad, or a course."),
            widget=forms.Select(choices=teachers),
        )
        self.fields["course"] = text_field(_("Course"), maxlength=NAME_LIMIT)

    def _teacher(self, mate: Character) -> str:
        label = _("%(name)s, level %(level)d") % {"name": mate, "level": mate.level(self.key)}
        return f"{label} ({mate.get_status_display()})" if mate.status == Status.DEAD else label

    def proposal(self, cited_rolls: list[UUID]) -> Proposal:
        data = cleaned(self)
        return Proposal(
            self.key,
            data["level"],
            data["justification"],
            specialties=data.get("specialties", "").splitlines(),
            teacher_id=data.get("teacher"),
            course=data.get("course", ""),
            cited_rolls=cited_rolls,
        )


def _price(level: int, cost: int) -> str:
    text = ngettext("%(level)d (%(cost)d point)", "%(level)d (%(cost)d points)", cost)
    return text % {"level": level, "cost": cost}
