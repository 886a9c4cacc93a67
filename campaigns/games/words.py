"""Puts a game's words into Quartel's messages, with articles and adjectives to match."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from campaigns.games.game import Game, WordKey
from campaigns.games.texts import Name, Word

# The words that messages are written in.
WRITTEN: Mapping[WordKey, Word] = {
    "squad": Word(pt="Esquadrão", en="Squad"),
    "mission": Word(pt="Missão", en="Mission"),
    "skill": Word(pt="Habilidade", en="Skill"),
    "rank": Word(pt="Patente", en="Rank", gender="f"),
    "gm": Word(pt="Mestre", en="GM"),
    "hit_points": Word(pt="Pontos de vida", en="Hit points"),
    "enlistment": Word(pt="Alistamento", en="Enlistment"),
    "service_record": Word(pt="Folha de serviço", en="Service record"),
    "origin": Word(pt="Nacionalidade", en="Nationality"),
    "dossier": Word(pt="Ficha de pessoal", en="Personnel file"),
    "barracks": Word(pt="Quartel", en="Barracks", plural=Name(pt="Quartéis", en="Barracks")),
    "recruit": Word(pt="Recruta", en="Recruit", gender="m"),
}
_ALSO_WRITTEN: Mapping[tuple[WordKey, str], str] = {
    ("hit_points", "pt"): "PV",
    ("hit_points", "en"): "hit point",
    ("enlistment", "en"): "enlisted",
}

# Masculine and feminine. The stems take -o and -a, and any of these may take a plural.
_BEFORE = "o/a ao/à um/uma num/numa nenhum/nenhuma algum/alguma seu/sua meu/minha"
_BEFORE_IN_E = "est nest dest ess ness dess aquel naquel daquel"
_BEFORE_STEMS = "d n pel outr tod noss nov próxim primeir últim mesm muit pouc quant própri"
_AFTER_STEMS = (
    "inteir própri opost long nov salv encerrad preparad descartad fracassad comprad iniciad "
    "abert fechad ocult máxim escolhid usad removid incluíd tod"
)
_LINKS = "já|ainda|não|foi|foram|é|são|está|estão|for"
# A translation is trusted as HTML and as a format, so a word brings none of their signs.
_HARMLESS = str.maketrans("<>&\"'%{}", "‹›＆”’％()")


def _genders(stems: str, ending: str = "o", whole: str = "") -> list[tuple[str, str]]:
    pairs = [(stem + ending, stem + "a") for stem in stems.split()]
    pairs += [(pair.split("/")[0], pair.split("/")[1]) for pair in whole.split()]
    return pairs + [(re.sub("m$", "n", he) + "s", she + "s") for he, she in pairs]


_LEADING = _genders(_BEFORE_STEMS, whole=_BEFORE) + _genders(_BEFORE_IN_E, "e")
_TRAILING = _genders(_AFTER_STEMS)


@dataclass(frozen=True)
class Swap:
    language: str  # pt or en
    written: str
    said: str
    becomes: str = ""  # m or f, where the gender changes
    is_title: bool = False  # it keeps its capital in mid-sentence
    alone: str = ""  # what is said instead where the word is the whole message


Words = tuple[Swap, ...]


def words_of(game: Game) -> Words:
    """Returns the words that a game changes in Quartel's messages, which may be none."""
    swaps: dict[tuple[str, str], Swap] = {}
    for key, written in WRITTEN.items():
        said = game.word(key)
        gender = "" if said.is_feminine == written.is_feminine else "mf"[said.is_feminine]
        for language in ("pt", "en"):
            one = said.in_language(language)
            if one == written.in_language(language):
                continue
            many, alone, becomes = said.plural_in(language), "", gender * (language == "pt")
            if key == "hit_points" and language == "pt":
                # Sentences count hit points, so a word such as Saúde is counted in points.
                if many != one and not said.plural:
                    many, alone, becomes = f"Pontos de {one[0].lower()}{one[1:]}", one, ""
                one = many
            forms = [(written.in_language(language), one), (written.plural_in(language), many)]
            if also := _ALSO_WRITTEN.get((key, language)):
                forms.append((also, one))
            for old, new in forms:
                new, alone = new.translate(_HARMLESS), alone.translate(_HARMLESS)
                swap = Swap(language, old, new, becomes, is_title=key == "gm", alone=alone)
                swaps.setdefault((language, old), swap)
    return tuple(swaps.values())


@lru_cache(maxsize=20_000)
def reword(words: Words, language: str, message: str) -> str:
    """Puts a game's words into a translated message whose placeholders are still unfilled."""
    swaps = {swap.written.lower(): swap for swap in words if swap.language == language[:2]}
    if not swaps:
        return message

    def swapped(found: re.Match[str]) -> str:
        before, noun, after = found["before"], found["noun"], found["after"]
        if noun == "Quartel":
            return found[0]
        swap = swaps[noun.lower()]
        starts = not before and re.search(r"(^|[.!?]\s+)$", message[: found.start()])
        is_capital = bool(starts) if noun.isupper() else noun[0].isupper()
        is_a_label = re.fullmatch(r"[\s:.]*(%\(\w+\)\w[\s:./]*)*", message.replace(noun, "", 1))
        said = swap.alone if swap.alone and is_a_label else swap.said
        if not (is_capital or swap.is_title or said[1:2].isupper()):
            said = said[0].lower() + said[1:]
        if swap.language == "en" and before:
            before = before[0] + ("n " if said[0].lower() in "aeiou" else " ")
        if swap.becomes:
            before = _agreeing(before, _LEADING, swap.becomes)
            after = _agreeing(after, _TRAILING, swap.becomes)
        return before + said + after

    return _phrases(language[:2], tuple(swaps)).sub(swapped, message)


@lru_cache(maxsize=256)
def _phrases(language: str, nouns: tuple[str, ...]) -> re.Pattern[str]:
    before, after = "(?:an? )?", ""
    if language == "pt":
        leading, trailing = ("|".join(w for pair in s for w in pair) for s in (_LEADING, _TRAILING))
        before, after = f"(?:(?:{leading}) )*", rf"(?:(?: (?:{_LINKS}))* (?:{trailing})\b)*"
    noun = "|".join(sorted(nouns, key=len, reverse=True))
    # It matches no placeholder's name, and no key in quotes.
    return re.compile(
        rf"(?<![\w“])(?<!%\()(?P<before>{before})(?P<noun>{noun})\b(?P<after>{after})", re.I
    )


def _agreeing(text: str, pairs: list[tuple[str, str]], gender: str) -> str:
    forms = {form: pair[gender == "f"] for pair in pairs for form in pair}

    def agreed(found: re.Match[str]) -> str:
        word = forms.get(found[0].lower(), found[0])
        return word.capitalize() if found[0][0].isupper() else word

    return re.sub(r"\w+", agreed, text)
