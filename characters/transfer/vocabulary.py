"""The words that people put on sheets, in Portuguese and English."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from enum import StrEnum
from typing import TypeVar

from campaigns.games.parts import Choice, TextField
from campaigns.games.skills import Skill
from campaigns.games.texts import Keyed
from campaigns.lib.bbcode import JOINER
from campaigns.lib.text import fold
from campaigns.models import Campaign
from characters.sheets.catalogue import groups_of, scales_of, skills_of
from characters.sheets.profile import USUAL_FIELDS


class Label(StrEnum):
    """What a label announces. Those that are fields of a sheet have the field's name."""

    NAME = "name"
    SURNAME = "surname"
    RANK = "rank"
    NATIONALITY = "nationality"
    BACKSTORY = "backstory"
    EQUIPMENT = "equipment"
    NOTES = "notes"
    HIT_POINTS = "hit_points"
    MOVEMENT = "movement"
    UNSPENT = "unspent"
    JUSTIFICATION = "justifications"
    CITATION = "citations"
    SPECIALTIES = "specialties"
    SKILL = "skills"
    LEVEL = "level"
    TOTAL = "total"
    PLAYER = "player"
    HEADING = "heading"
    ASIDE = "aside"  # common on sheets: a field or a choice if the game has it, or else left out


LONG_TEXTS = (Label.BACKSTORY, Label.EQUIPMENT, Label.NOTES)
NUMBERS = (Label.HIT_POINTS, Label.MOVEMENT, Label.UNSPENT)
FIELDS = (Label.NAME, Label.RANK, Label.NATIONALITY, *LONG_TEXTS, *NUMBERS)
HEADINGS = (Label.HEADING, Label.SKILL)
ABOUT_A_SKILL = (Label.JUSTIFICATION, Label.CITATION, Label.SPECIALTIES)

_LABELS = {
    Label.NAME: """nome, nomes, nome completo, nome do personagem, nome da personagem, personagem,
        personagens, name, full name, character, characters, character name""",
    Label.SURNAME: "sobrenome, surname, last name, family name",
    Label.RANK: "patente, posto, graduacao, rank",
    Label.NATIONALITY: "nacionalidade, pais de origem, nationality, country",
    Label.BACKSTORY: """historia, historico, historia do personagem, historia da personagem,
        biografia, passado, antecedentes, preludio, bg, bio, background, backstory, story, history,
        biography""",
    Label.EQUIPMENT: "equipamento, equipamentos, inventario, itens, equipment, gear, kit, items",
    Label.NOTES: "notas, anotacoes, notas particulares, notes, private notes",
    Label.HIT_POINTS: "pv, pvs, pontos de vida, vida, hp, hit points",
    Label.MOVEMENT: "deslocamento, deslocamento basico, movimento, movement, base movement",
    Label.UNSPENT: "pontos guardados, banked points, unspent",
    Label.JUSTIFICATION: """justificativa, justificativas, justificacao, motivo, por que,
        justification, justifications, reason, why""",
    Label.CITATION: "trecho, trecho citado, citacao, passage, cited passage, citation, citations",
    Label.SPECIALTIES: """especialidade, especialidades, especializacao, especializacoes,
        specialty, specialties, speciality, specialities""",
    Label.SKILL: """habilidade, habilidades, pericia, pericias, atributo, atributos, skill, skills,
        trait, traits, attribute, attributes, caracteristicas, magias, spells""",
    Label.LEVEL: """nivel, niveis, nv, nvl, pontos, pts, valor, pontuacao, bonus, level, levels,
        lvl, points, value, score""",
    Label.TOTAL: """total, totais, soma, total geral, total de pontos, total gasto, pontos gastos,
        pontos usados, sum, totals, total points, points spent, grand total""",
    Label.HEADING: """ficha, fichas, ficha de personagem, ficha do personagem, ficha da personagem,
        character sheet, sheet, personnel file, vingador negro, planeta mhanan, mhanan, esquadrao,
        squad, dados pessoais, grupo, categoria, tipo, group, category, campo, field, subtotal,
        combate, combat, profissional, profissionais, professional, social, sociais, mental,
        mentais, sociais e mentais, sociais mentais, social e mental, social and mental,
        social mental, outras, outros, other, others""",
    Label.PLAYER: "jogador, jogadora, player, nome do jogador, nome da jogadora, player name",
    Label.ASIDE: """idade, age, altura, height, peso, weight, sexo, genero, sex, gender,
        sobraram, sobram, sobrou, restam, faltam, mestre, gm, campanha, campaign, data, date,
        nascimento, data de nascimento, born, apelido, codinome, nickname, classe, class, raca,
        race, profissao, funcao, role, aparencia, appearance, personalidade, personality,
        descricao, description, obs, observacao, observacoes, comentario, comment, comments, id, n,
        no, numero, number, status, xp, experiencia, custo, cost, base, maximo, minimo,
        media, average, limite, restante, restantes, pontos restantes, sobra, saldo, points left,
        remaining, pontos disponiveis, pontos iniciais, iniciativa, initiative, dinheiro, missao,
        mission, missoes, sessao, session, capitulo, chapter, pagina, page, versao, version,
        linhas, rows, registros, records, ano, year, mensagens, posts,
        reputacao, carimbo de data hora, timestamp""",
}
_OTHER_NAMES = {
    "camuflagem": ("camouflage",),
    "atencao": ("attention",),
    "resistencia": ("resistance",),
    "radiocomunicacao": ("radiocomunicacoes", "radio communication", "radio communications"),
    "idioma": ("lingua", "linguas"),
    "fr": ("forca", "strength"),
    "con": ("constituicao", "constitution"),
    "int": ("inteligencia", "intelligence"),
}
_SKILLS_WORD = re.compile("^(?:habilidades?|pericias?|grupo)(?:de)?|skills$")
_ADDED = re.compile(r"\([^()]*\)\W*$")
_IN_A_FORMS_GRID = re.compile(r" \[([^\[\]]+)\]$")  # `Habilidades [Frieza]`, from Google Forms
_WORD = re.compile(r"[^\W_]+")
_UNGUARDED_STOP = re.compile(f"[:=](?!{JOINER})")
_OF_THE_CHARACTER = re.compile(r" d[oa] personagem$|^character ", re.I)
_POWERS = ("poderes", "powers")
LONGEST_LABEL = 120

Part = TextField | Choice
Named = TypeVar("Named", bound=Keyed)


def named_among(parts: Iterable[Named], text: str) -> Named | None:
    """Finds an option or a power by its key, or by its name in either language."""
    by_key = {part.key: part for part in parts}
    by_name = {squash(name): part for part in by_key.values() for name in part.name.pair}
    return by_key.get(text) or by_name.get(squash(text[:LONGEST_LABEL]))


def squash(text: str) -> str:
    """Keeps only letters and digits, so that `RÁDIO comunicação:` meets `radiocomunicacao`."""
    return "".join(_WORD.findall(fold(text)))


_LABEL_OF = {squash(word): label for label, words in _LABELS.items() for word in words.split(",")}


def label_of(text: str) -> Label | None:
    if len(text) > LONGEST_LABEL:
        return None
    word = squash(_ADDED.sub("", text))
    if word in _LABEL_OF:
        return _LABEL_OF[word]
    is_group = _LABEL_OF.get(_SKILLS_WORD.sub("", word)) is Label.HEADING
    return Label.HEADING if is_group else None


class Vocabulary:
    """The skills and the players that a file may name, and the levels that skills may have."""

    def __init__(self, campaign: Campaign, players: Iterable[str] = (), cap: int = 0) -> None:
        """`cap` lets in levels above the campaign's own."""
        rules = campaign.rules.sheet
        self.campaign, self.ruleset = campaign, campaign.ruleset
        self.scales, self.cap = scales_of(campaign), cap or campaign.cap
        self.players = list(players)
        self.groups, self.skills = groups_of(campaign), skills_of(campaign)
        self.has_negative_levels = any(self.scales[key].lowest < 0 for key in self.skills)
        parts: list[Part] = [*USUAL_FIELDS, *campaign.game.fields, *campaign.game.choices]
        self._parts = {squash(name): each for each in parts for name in (each.key, *each.name.pair)}
        self.budget = campaign.budget if rules.uses_points else None
        self.open_groups = [group.id for group in campaign.game.groups if group.players_add]
        names = {
            squash(name): skill
            for skill in self.skills.values()
            for name in (skill.key, skill.name.en, skill.name.pt)
        }
        others = {
            squash(name): self.skills[key]
            for key in _OTHER_NAMES.keys() & self.skills.keys()
            for name in _OTHER_NAMES[key]
        }
        plurals = {
            form: skill
            for name, skill in names.items()
            if len(name) > 3
            for form in (f"{name}s", name.removesuffix("s"), re.sub("ao$", "oes", name))
        }
        self._by_name = plurals | others | names
        self._by_name.pop("", None)
        self._beginnings = {name[:end] for name in self._by_name for end in range(len(name) + 1)}

    def levels_of(self, skill: Skill) -> range:
        return self.scales[skill.key].levels_up_to(self.cap)

    def part(self, text: str) -> Part | None:
        """Returns the field or the choice that a label names."""
        return self._parts.get(squash(_OF_THE_CHARACTER.sub("", text[:LONGEST_LABEL])))

    def lists_powers(self, text: str) -> bool:
        return bool(self.campaign.game.powers) and squash(text[:LONGEST_LABEL]) in _POWERS

    def label(self, text: str) -> Label | None:
        """Does what `label_of` does, and takes the game's fields, choices and powers as asides."""
        label = label_of(text)
        is_the_games = label not in FIELDS and (self.part(text) or self.lists_powers(text))
        return Label.ASIDE if is_the_games else label

    def skill(self, text: str) -> Skill | None:
        return self._by_name.get(squash(text)) if len(text) <= LONGEST_LABEL else None

    def player(self, text: str) -> str | None:
        """Returns the player of that name, or None unless there is exactly one."""
        written = fold(text[:LONGEST_LABEL])
        named = [name for name in self.players if fold(name) == written]
        return named[0] if len(named) == 1 else None

    def meaning(self, cell: str) -> Skill | Label | None:
        """Returns what a cell names, ignoring what it adds in brackets, as in `Frieza (0-10)`."""
        if len(cell) > LONGEST_LABEL:
            return None
        asked = _IN_A_FORMS_GRID.search(cell)
        skill = self.skill(cell) or self.skill(_ADDED.sub("", cell))
        return skill or (self.skill(asked[1]) if asked else None) or self.label(cell)

    def skill_at(self, text: str, start: int) -> tuple[Skill, int] | None:
        """Returns the skill with the longest name that begins at `start`, and where it ends."""
        found, letters = None, ""
        stop = _UNGUARDED_STOP.search(text, start, start + LONGEST_LABEL)
        for word in _WORD.finditer(text, start, stop.start() if stop else start + LONGEST_LABEL):
            # `frieza4` is a skill and its level.
            for part in re.finditer(r"\d+|\D+", word[0]):
                letters += squash(part[0])
                if letters not in self._beginnings:
                    return found
                if letters in self._by_name:
                    found = self._by_name[letters], word.start() + part.end()
        return found

    def nearest(self, text: str) -> Skill | None:
        close = get_close_matches(squash(text[:LONGEST_LABEL]), self._by_name, n=1, cutoff=0.75)
        return self._by_name[close[0]] if close else None
