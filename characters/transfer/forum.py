"""A sheet as BBCode, in tags that every forum has. The readers get the same sheet back from it."""

import re

from campaigns.games.scales import Scale
from campaigns.games.sheets import Sheet
from campaigns.games.skills import Skill
from campaigns.lib.bbcode import JOINER, escape
from campaigns.models import Campaign
from characters.sheets.catalogue import in_viewer_language, name_of
from characters.sheets.profile import profile_of
from characters.sheets.vitality import figure_for
from characters.transfer.vocabulary import Label, Vocabulary

# Part of the format, so they do not follow the catalogue of translations.
_LABELS = {
    Label.HEADING: ("Ficha de personagem", "Character sheet"),
    Label.NAME: ("Nome", "Name"),
    Label.RANK: ("Patente", "Rank"),
    Label.NATIONALITY: ("Nacionalidade", "Nationality"),
    Label.HIT_POINTS: ("Pontos de vida", "Hit points"),
    Label.MOVEMENT: ("Deslocamento básico", "Base movement"),
    Label.JUSTIFICATION: ("Justificativa", "Justification"),
    Label.CITATION: ("Trecho citado", "Cited passage"),
    Label.SPECIALTIES: ("Especialidades", "Specialties"),
    Label.TOTAL: ("Total", "Total"),
    Label.UNSPENT: ("Pontos guardados", "Banked points"),
    Label.EQUIPMENT: ("Equipamento", "Equipment"),
    Label.BACKSTORY: ("História", "Backstory"),
}
_ONLY_WORDS = re.compile(r"[A-Za-zÀ-ÖØ-öø-ÿ]+(?: [A-Za-zÀ-ÖØ-öø-ÿ]+)*")


def _label(label: Label) -> str:
    return in_viewer_language(*_LABELS[label])


def _line(label: Label, value: str | int | None, tag: str = "b") -> list[str]:
    """Writes a labelled line. A leading joiner tells the reader to take the value as it stands."""
    if value is None or value == "":
        return []
    if isinstance(value, str) and "\n" in value:
        return _box(label, value, tag)
    if isinstance(value, str) and not _ONLY_WORDS.fullmatch(value):
        value = JOINER + escape(value)
    return [f"[{tag}]{_label(label)}:[/{tag}] {value}"]


def _box(label: Label, text: str, tag: str = "b") -> list[str]:
    return [f"[{tag}]{_label(label)}:[/{tag}]", f"[quote]{escape(text)}[/quote]"] if text else []


def _specialty(name: str) -> str:
    is_plain = _ONLY_WORDS.fullmatch(name) and not {"e", "and"} & set(name.split())
    return name if is_plain else escape(name, also=",;/ ")


def _skill(skill: Skill, sheet: Sheet, scale: Scale) -> list[str]:
    signed, start = scale.shows_bonuses, scale.start
    level, name = sheet.skills.get(skill.key, start), escape(name_of(skill), also=",;|:=()•·")
    head = f"[*][b]{name}:[/b] {level:{'+' if signed else ''}}"
    specialties = sheet.specialties.get(skill.key, [])
    named = ", ".join(map(_specialty, specialties))
    details = []
    if all(map(_ONLY_WORDS.fullmatch, specialties)):
        head += f" ({named})" if named else ""
    else:
        details = [f"[i]{_label(Label.SPECIALTIES)}:[/i] {JOINER}{named}"]
    details += _line(Label.JUSTIFICATION, sheet.justifications.get(skill.key), "i")
    details += _line(Label.CITATION, sheet.citations.get(skill.key), "i")
    return [head, *details] if level or start or named or details else []


def _parts(sheet: Sheet, campaign: Campaign) -> list[str]:
    """Writes a sheet's choices, fields and powers, a line each."""
    profile = profile_of(campaign, figure_for(campaign, sheet), sheet.fields)
    lines = [(each.name, escape(each.terms)) for each in profile.choices]
    lines += [(each.name, escape(" ".join(each.text.split()))) for each in profile.fields]
    if powers := ", ".join(escape(each.name, also=",;") for each in profile.powers):
        lines.append((in_viewer_language("Poderes", "Powers"), powers))
    return [f"[b]{escape(name)}:[/b] {JOINER}{text}" for name, text in lines]


def as_bbcode(sheet: Sheet, vocabulary: Vocabulary) -> str:
    """Writes a sheet for a forum, without the private notes, since a forum is public."""
    scales = vocabulary.scales
    spent = scales.spent(sheet.skills)
    paragraphs = [
        [f"[b][u]{_label(Label.HEADING)}[/u][/b]"],
        _line(Label.NAME, sheet.name)
        + _line(Label.RANK, sheet.rank)
        + _line(Label.NATIONALITY, sheet.nationality)
        + _line(Label.HIT_POINTS, sheet.hit_points)
        + _line(Label.MOVEMENT, sheet.movement)
        + _parts(sheet, vocabulary.campaign),
    ]
    for group in vocabulary.groups:
        if lines := [
            line for skill in group.skills for line in _skill(skill, sheet, scales[skill.key])
        ]:
            paragraphs.append([f"[u]{escape(name_of(group))}[/u]", "[list]", *lines, "[/list]"])
    paragraphs += [
        _line(Label.TOTAL, None if vocabulary.budget is None and sheet.skills else spent)
        + _line(Label.UNSPENT, sheet.unspent or None),
        _box(Label.EQUIPMENT, sheet.equipment),
        _box(Label.BACKSTORY, sheet.backstory),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"
