import html
import re
import tracemalloc

import pytest
from hypothesis import given

from campaigns import missions
from campaigns.lib.markdown import as_html, bracketed_in
from campaigns.notebook.pages import Contents, add_page
from characters.points.missions import start_mission
from tests.campaigns.typed import ANYTHING, SAMPLES, STORIES, letters_are_in
from tests.cast import signed_in
from tests.characters.story import enlist, sheet_with, url

LINK = '<a href="https://example.org/mapa" rel="noopener noreferrer">'


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Chove.\n\nE *muito*.", "<p>Chove.</p><p>E <em>muito</em>.</p>"),
        ("Ela diz:\n- Alto!\n- Quem vem?", "<p>Ela diz:<br>— Alto!<br>— Quem vem?</p>"),
        ("-5 graus, *ela* - e só", "<p>-5 graus, <em>ela</em> - e só</p>"),
        ("Ela diz:\n-", "<p>Ela diz:<br>-</p>"),
        ("* corda\n* faca", "<ul><li>corda</li><li>faca</li></ul>"),
        ("[mapa](https://example.org/mapa)", f"<p>{LINK}mapa</a></p>"),
        ("https://example.org/mapa", f"<p>{LINK}https://example.org/mapa</a></p>"),
        ("Fim.Se vira", "<p>Fim.Se vira</p>"),
        ('<i class="die">6</i>', '<p>&lt;i class="die"&gt;6&lt;/i&gt;</p>'),
        ("[[1d6*2]] [[1d4*2]]", "<p><code>[[1d6*2]]</code> <code>[[1d4*2]]</code></p>"),
        ("***Já!*** _ela_ diz", "<p><strong><em>Já!</em></strong> <em>ela</em> diz</p>"),
        ("*um\ndois*", "<p><em>um</em><br><em>dois</em></p>"),
        ("(~~vivo~~), [s]morto[/s]", "<p>(<s>vivo</s>), <s>morto</s></p>"),
        ("É ||ele||.", '<p>É <span class="spoiler" tabindex="0">ele</span>.</p>'),
        (
            "[B]um\n\n[u]dois[/b][/u]",
            "<p><strong>um</strong></p><p><u><strong>dois</strong></u></p>",
        ),
        ("[size=150][color=#f00]Alto[/color][/size]", "<p>Alto</p>"),
        ("[url=https://example.org/mapa]o [i]mapa[/i][/url]", f"<p>{LINK}o <em>mapa</em></a></p>"),
        ("(https://example.org/mapa).", f"<p>({LINK}https://example.org/mapa</a>).</p>"),
        (
            '[quote="Ana"]Vou.[/quote]Eu não.',
            "<blockquote><p>Ana:<br>Vou.</p></blockquote><p>Eu não.</p>",
        ),
        ("> um\n>\n> dois\n>_<", "<blockquote><p>um</p><p>dois</p></blockquote><p>&gt;_&lt;</p>"),
        ("# Sala #\n~~~\n- 2 PV", "<h3>Sala #</h3><hr><p>- 2 PV</p>"),
        ("* mala\n  * faca", '<ul><li>mala</li><li class="inner">faca</li></ul>'),
        (
            "| a | b |\n|---|--:|\n| 1 | 2 | 3 |",
            "<table><tr><th>a</th> <th>b</th></tr>"
            "<tr><td>1</td> <td>2</td> <td>3</td></tr></table>",
        ),
    ],
)
def test_what_is_typed_reads_as_it_was_meant(typed, shown):
    assert as_html(typed).replace("\n", "") == shown


def test_brackets_in_code_or_escaped_are_only_text():
    assert bracketed_in("[[2d6+1]] `[[1d4]]` \\[[1d8]]\n\n> [[1d20 faca]]") == [
        "2d6+1",
        "1d20 faca",
    ]


def words_of(drawn):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", drawn)).split())


def read(text):
    return words_of(as_html(text))


@pytest.mark.parametrize(("typed", "parts"), SAMPLES)
def test_what_people_really_type_is_shown(typed, parts):
    assert [part for part in parts if part not in read(typed)] == []


@pytest.mark.once
@pytest.mark.parametrize("place", ["briefing", "backstory", "notebook"])
def test_a_briefing_a_backstory_and_the_notebook_show_it_too(cast, place):
    text = "\n\n".join(typed for typed, _parts in SAMPLES)
    if place == "briefing":
        mission = missions.prepare(by=cast.gm, name="Ponte", briefing=text)
        start_mission(by=cast.gm, mission_id=mission.id)
        address = url(cast, "characters:missions")
    elif place == "backstory":
        address = url(cast, "characters:sheet", enlist(cast, sheet_with(backstory=text)).id)
    else:
        address = url(cast, "notebook:page", add_page(by=cast.ana, contents=Contents("A", text)).id)
    shown = words_of(signed_in(cast.bia).get(address).text)
    assert [part for _typed, parts in SAMPLES for part in parts if part not in shown] == []


@given(STORIES)
def test_a_story_is_shown_sign_for_sign_less_its_marks_of_style(story):
    typed, meant = story
    assert read(typed) == " ".join(meant.split())


@given(ANYTHING)
def test_no_heap_of_marks_hides_a_word_or_a_roll_or_makes_a_tag_of_its_own(typed):
    assert letters_are_in(typed, read(typed))
    assert bracketed_in(f"{typed}\n\nE [[2d6]]")[-1] == "2d6"
    ours = "p|br|hr|h3|ul|li|blockquote|table|tr|th|td|em|strong|s|u|code|a|span"
    known = rf'</?({ours})>|<a href="https?://[^"<>]*" rel="[a-z ]*">|<(li|span) class="[^<>]*>'
    assert "<" not in re.sub(known, "", as_html(typed))


@pytest.mark.parametrize(
    "typed",
    [
        "[a]: http://a.b/" + "x" * 5000 + "\n\n" + "[a] " * 1200,
        "[url=http://a.b/" + "x" * 5000 + "]" + "http://c.d [b]a[/b] " * 500 + "[/url]",
        "[url=http://a.b/" + "x" * 5000 + "]" + "a\n" * 5000 + "[/url]",
        "a|" * 2000 + "\n" + "-|" * 2000 + "\n" + "a|\n" * 3000,
        "> " * 10_000,
    ],
    ids=["references", "links in a link", "lines in a link", "short rows", "quotes"],
)
def test_no_post_is_drawn_many_times_its_size(typed):
    assert len(as_html(typed)) < 10 * len(typed)


def test_long_posts_do_not_pile_up_in_memory():
    tracemalloc.start()
    for number in range(120):
        as_html(f"🎲{number}" + "<" * 19_000)
    kept, _peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 10 * 2**20
