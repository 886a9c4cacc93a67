import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from campaigns.notebook.merging import merge

BASE = "Dona Ada tem um forno.\n\nMora na ponte."


@pytest.mark.parametrize(
    "base, saved, typed, merged",
    [
        (
            BASE,
            BASE.replace("forno", "moinho"),
            BASE.replace("ponte", "praça"),
            "Dona Ada tem um moinho.\n\nMora na praça.",
        ),
        ("Ada tem um forno.", "Ida tem um forno.", "Ada tem um rádio.", "Ida tem um rádio."),
        ("* faca", "* faca\n* mapa", "* faca\n* rum", "* faca\n* mapa\n* rum"),
        ("Alto.", "Alto. Manca.", "Alto. Fuma.", "Alto. Manca. Fuma."),
        ("", "Um mapa", "Um rádio", "Um mapa\nUm rádio"),
        ("* faca", "* faca\n* mapa", "* faca\n* mapa\n* rum", "* faca\n* mapa\n* rum"),
        ("a\nb\nc", "a\nc", "a\nb\nc\nd", "a\nc\nd"),
    ],
)
def test_changes_to_different_words_are_all_kept(base, saved, typed, merged):
    result = merge(base, saved, typed)
    assert (result.text, result.clashes) == (merged, [])


def test_two_counts_of_the_same_loot_clash_and_both_are_in_the_text():
    result = merge("* 9 granadas\n* faca", "* 8 granadas\n* faca", "* 7 granadas\n* faca\n* rum")
    assert result.clashes == [("* 8 granadas", "* 7 granadas")]
    assert result.text == "* 8 granadas\n* 7 granadas\n* faca\n* rum"


def test_a_line_that_one_took_out_and_the_other_changed_is_kept():
    result = merge(BASE, "Dona Ada tem um forno.", BASE.replace("ponte", "praça"))
    assert result.clashes and "Mora na praça." in result.text


@st.composite
def texts(draw):
    """A base, and two edits of it. Each word that a writer adds is found nowhere else."""
    base = draw(st.lists(st.sampled_from(["a", "b", "c", "\n"]), max_size=12))

    def edited(writer):
        words = list(base)
        for number in range(draw(st.integers(0, 4))):
            place = draw(st.integers(0, len(words)))
            added = draw(st.sampled_from([[], ["\n"], [f"{writer}{number}"]]))
            words[place : place + draw(st.integers(0, 2))] = added
        return words

    return [" ".join(words).replace(" \n ", "\n").strip() for words in (base, *map(edited, "xy"))]


@given(texts())
def test_no_word_that_either_wrote_is_lost(three):
    base, saved, typed = three
    written = {*saved.split(), *typed.split()} - {"a", "b", "c"}
    assert written <= set(merge(base, saved, typed).text.split())


@given(texts())
@example(["w0\n\nw1\n\nw2", "w0\n\nw1", "y2\nw2\ny1 y3"])
def test_no_two_words_are_glued_into_one_that_nobody_wrote(three):
    assert set(merge(*three).text.split()) <= set(" ".join(three).split())
