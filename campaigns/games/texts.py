"""A game's names, sentences and words, in Portuguese and English. All are plain text."""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_serializer,
    model_validator,
)

from campaigns.games.formulas import fold_name

_PRINTABLE = r"^[^\x00-\x08\x0b-\x1f\x7f]*$"
_ONE_LINE = r"^[^\x00-\x1f\x7f]*$"
Short = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80, pattern=_ONE_LINE)
]
Long = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000, pattern=_PRINTABLE)
]
Key = Annotated[str, StringConstraints(max_length=30, pattern=r"^[a-z][a-z0-9_-]*$")]
Level = Annotated[int, Field(strict=True, ge=-100, le=100)]
Source = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]  # of a formula
Points = Annotated[int, Field(strict=True, ge=0, le=999)]
# The price of each level above the lowest, or one formula of `level` for them all.
Costs = Annotated[
    tuple[Points | Source, ...],
    Field(max_length=200),
    BeforeValidator(lambda given: (given,) if isinstance(given, str) else given),
]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Text(Value):
    """A text in both languages, written as one string or a table. One language serves for both."""

    pt: Long
    en: Long

    @model_validator(mode="before")
    @classmethod
    def _in_both_languages(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {"pt": given, "en": given}
        if isinstance(given, dict) and (either := given.get("pt") or given.get("en")):
            return {"pt": either, "en": either} | given
        return given

    @model_serializer(mode="wrap")
    def _shortest(self, as_table: Any) -> Any:
        table = as_table(self)
        return self.pt if self.pt == self.en and len(table) == 2 else table

    @property
    def pair(self) -> tuple[str, str]:
        return self.pt, self.en

    def in_language(self, language: str) -> str:
        return self.pt if language.startswith("pt") else self.en

    def filled(self, language: str, **values: object) -> str:
        """Returns the text with `{agent}` and the like replaced. Other braces stay as they are."""
        text = self.in_language(language)
        return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), text)


class Name(Text):
    pt: Short
    en: Short


class Keyed(Value):
    """Something that sheets refer to. It is written as its name alone, or as a table with one."""

    name: Name
    key: Short  # by default its Portuguese name, in lower case and without accents

    @model_validator(mode="before")
    @classmethod
    def _with_key(cls, given: Any) -> Any:
        if isinstance(given, str) or (isinstance(given, dict) and given.keys() & {"pt", "en"}):
            given = {"name": given}
        if not isinstance(given, dict) or "key" in given:
            return given
        name = given.get("name")
        if isinstance(name, dict):
            name = name.get("pt") or name.get("en")
        name = name.pt if isinstance(name, Name) else name
        return given | {"key": fold_name(name[:200])} if isinstance(name, str) else given

    @model_serializer(mode="wrap")
    def _shortest(self, as_table: Any) -> Any:
        table = as_table(self)
        if self.key == fold_name(self.name.pt):
            del table["key"]
        return table["name"] if len(table) == 1 else table


_PLURALS = {
    "pt": (
        ("ão$", "ões"),
        ("m$", "ns"),
        ("(?<=[aou])l$", "is"),
        ("el$", "éis"),
        ("(?<=[rz])$", "es"),
    ),
    "en": (("(?<![aeiou])y$", "ies"), ("(?:(?<=[xz])|(?<=[cs]h)|(?<=ss))$", "es")),
}

_FEMININE_ENDINGS = ("a", "ção", "ções", "são", "sões", "dade", "gem", "gens", "tude", "ez", "ice")
# Nouns that a game is likely to use, whose ending misleads.
_FEMININE = frozenset({
    "equipe", "trupe", "gangue", "hoste", "falange", "tribo", "legião", "união", "reunião",
    "patente", "classe", "ordem", "arte", "virtude", "saúde", "sorte", "base", "sede", "nave",
    "torre", "corte", "cidade", "noite", "fase", "série", "crise", "raiz", "voz", "luz", "fé",
    "cor", "dor", "lei", "mãe", "matriz", "estirpe", "aptidão",
})  # fmt: skip
_MASCULINE = frozenset({
    "dia", "mapa", "planeta", "sistema", "problema", "tema", "drama", "dilema", "enigma",
    "esquema", "programa", "clima", "carisma", "trauma", "fantasma", "karma", "carma", "coração",
    "índice", "vértice", "personagem",
})  # fmt: skip


class Word(Name):
    """A noun of the screens. Where `gender` or `plural` is left out, its ending decides."""

    gender: Literal["m", "f"] | None = None  # in Portuguese
    plural: Name | None = None

    @property
    def is_feminine(self) -> bool:
        if self.gender:
            return self.gender == "f"
        noun = self.pt.split()[0].lower()
        forms = {noun, noun.removesuffix("s")}
        is_by_ending = any(form.endswith(_FEMININE_ENDINGS) for form in forms)
        return bool(forms & _FEMININE) or (is_by_ending and not forms & _MASCULINE)

    def plural_in(self, language: str) -> str:
        if self.plural:
            return self.plural.in_language(language)
        if language.startswith("pt"):
            noun, space, rest = self.pt.partition(" ")
            return _plural(noun, "pt") + space + rest
        return _plural(self.en, "en")


def _plural(noun: str, language: str) -> str:
    for ending, plural in _PLURALS[language]:
        if re.search(ending, noun):
            return re.sub(ending, plural, noun)
    return noun if noun.endswith("s") else f"{noun}s"
