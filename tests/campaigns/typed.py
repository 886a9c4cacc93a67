"""Text as people type it, for the tests of every form that it is shown in."""

import re

from hypothesis import strategies as st

# What was typed, and the parts that a reader must see.
SAMPLES = [
    ("[OOC]: voltei", ["OOC", "voltei"]),
    ("[Rádio]: Câmbio.\n[Base]: Prossiga.", ["Rádio", "Câmbio.", "Base", "Prossiga."]),
    ("Ela dispara.\n\n[Dano]: [[2d6]]", ["Dano", "[[2d6]]"]),
    ("Ele responde [em alemão](mentindo): nada vi.", ["em alemão", "(mentindo)"]),
    ("~~~ Três dias depois ~~~\nA neve parou.", ["Três dias depois", "A neve parou."]),
    (
        "```Relatório do posto norte\nNada a declarar.```",
        ["Relatório do posto norte", "Nada a declarar."],
    ),
    ("Apagam a fogueira.\n\n~~~~~~\n\nDe manhã, procuro rastros. [[2d6+1]]", ["procuro rastros"]),
    ("3. Três.\n2. Dois.\n1. Um.", ["3. Três.", "2. Dois.", "1. Um."]),
    ("Iniciativa:\n\n18. Sentinela\n12. Rui\n7. Lia", ["18. Sentinela", "12. Rui", "7. Lia"]),
    ("+ 2 de bônus pela mira", ["+ 2"]),
    ("+ 3 PV para quem descansou", ["+ 3 PV"]),
    (">_< errei de novo", [">_<"]),
    ("Que m*rda de p*nte!", ["m*rda", "p*nte"]),
    ("São 2*3*4 caixas.", ["2*3*4"]),
    ("O dano é 2d6*2, ou 1d4*3 de longe.", ["2d6*2", "1d4*3"]),
    ("Consegui ^_^ e ele ficou -_-", ["^_^", "-_-"]),
    ("Primeira linha\x0bsegunda linha", ["Primeira linha", "segunda linha"]),
    ("[b]Alto![/b] [color=red]Quem vem lá?[/color]", ["Alto! Quem vem lá?"]),
    ("* * * * * * * * * * x\n\nO dia nasce.", ["x", "O dia nasce."]),
]

AS_TYPED = [
    *("Câmbio!", "18.", "7)", "+", "2d6*2,", "m*rda", "nome_do_arquivo", "d`água", "`", "```"),
    *(">_<", "^_^", "-_-", "*-*", "*_*", r"¯\_(ツ)_/¯", r"\*nota\*", ">=", "#1", "&amp;", "<b>"),
    *("[Rádio]:", "[ele](mentindo)", "[img]x[/img]", "[[2d6*2]]", "R$", "a||b", "~5", "@todos"),
]
STYLES = ["{}", "*a {} z*", "_a {} z_", "**a {} z**", "~~a {} z~~", "[b]a {} z[/b]"]
STYLES += ["[color=red]a {} z[/color]"]


@st.composite
def _story(draw):
    typed, meant = "", ""
    for _ in range(draw(st.integers(1, 5))):
        typed += draw(st.sampled_from(["", "", "> ", "# ", "* "]))
        for _ in range(draw(st.integers(1, 4))):
            word, style = draw(st.sampled_from(AS_TYPED)), draw(st.sampled_from(STYLES))
            typed += f"{style.format(word)} "
            meant += f"{word} " if style == "{}" else f"a {word} z "
        typed += draw(st.sampled_from(["\n", "\n\n", "\n~~~\n"]))
    return typed, meant


# What was typed, and all that a reader should see of it.
STORIES = _story()

_SIGNS = [
    *'*_~|`\\[]()<>#-+:!&"\n ',
    *("**", "~~~", "```", "||", "\n\n", "\n> ", "\n* ", "\n# ", "\n|-|-|\n", "    ", "]: ", ". "),
    *("[b]", "[/b]", "[quote]", "[/quote]", "[url=http://e.test/]", "[/url]", "](http://e.test)"),
]
# Its only capitals and digits are in its words.
ANYTHING = st.lists(st.sampled_from([*_SIGNS, *"KWZ79" * 3]), max_size=40).map("".join)


def letters_are_in(typed, shown):
    """Whether the words of one of `ANYTHING` are all shown, in their order."""
    left = iter(shown)
    return all(letter in left for letter in re.findall("[KWZ79]", typed))
