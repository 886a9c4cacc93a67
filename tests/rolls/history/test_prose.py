import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaigns.lib.bbcode import JOINER
from rolls.display.markup import BBCODE, DISCORD, MARKDOWN, PLAIN
from rolls.display.prose import bare_words, converted
from tests.campaigns.typed import ANYTHING, SAMPLES, STORIES, letters_are_in

POST = """# A ponte

- Quem *vem* **lá**?
- Sou eu.

> Veja [o mapa](https://e.test/a_(b)) ou https://e.test/c_d

* faca
* rum"""


def test_a_post_keeps_its_shape_on_a_forum():
    assert converted(POST, BBCODE) == (
        "[b]A ponte[/b]\n\n- Quem [i]vem[/i] [b]lá[/b]?\n- Sou eu.\n\n"
        "[quote]Veja [url=https://e.test/a_%28b%29]o mapa[/url] ou [url]https://e.test/c_d[/url]"
        "[/quote]\n\n• faca\n• rum"
    )


def test_on_discord_dialogue_is_no_list_and_an_address_has_no_backslash():
    text = converted(POST, DISCORD)
    assert "\\- Quem *vem* **lá**?" in text and "<https://e.test/c_d>" in text


def test_a_link_that_is_not_to_the_web_is_shown_as_typed():
    typed = "[aqui](ftp://e.test) [ali](/c/)"
    assert converted(typed, BBCODE).replace(JOINER, "") == typed


def test_on_discord_a_links_text_has_no_backslash():
    assert converted("[o mapa](https://e.test)", DISCORD) == "[o mapa](https://e.test)"
    assert converted("[mapa_2](https://e.test)", DISCORD) == r"mapa\_2 (<https://e.test>)"
    assert DISCORD.linked("R&D", "https://e.test") == r"R\&D (<https://e.test>)"


def test_a_spoiler_stays_covered_in_each_copy_and_out_of_excerpts():
    typed = "Foi [spoiler]o major[/spoiler]."
    assert converted(typed, DISCORD) == "Foi ||o major||."
    assert (converted(typed, BBCODE), bare_words(typed)) == (typed, "Foi ….")


def test_emphasis_nested_past_pythons_recursion_limit_is_still_told():
    assert bare_words("[b]" * 3000 + "a" + "[/b]" * 3000) == "a"


PIECES = ["[img]", "[/b]", "[url=x]", "<b>", "&#91;", "\\", "[", "]", "!", "`", "*", "\n", "@all"]
TYPED = st.lists(st.sampled_from([*PIECES, "> ", "b", '(http://e.test/]")', "http://e.test/["]))


@pytest.mark.parametrize("markup, ours", [(BBCODE, {"b", "i", "url", "quote"}), (PLAIN, set())])
@given(pieces=TYPED)
def test_what_was_typed_opens_no_tag_of_its_own(markup, ours, pieces):
    text = converted("".join(pieces), markup)
    opened, closed = (re.findall(rf"[\[<]{slash}(\w+)", text) for slash in ("", "/"))
    assert sorted(opened) == sorted(closed) and set(opened) <= ours
    assert not re.search(rf"\[url=(?!http)|<(?!{JOINER})", text)


@given(TYPED)
def test_what_was_typed_gives_a_markdown_forum_no_html_or_picture(pieces):
    html = MarkdownIt().render(converted("".join(pieces), MARKDOWN))
    assert set(re.findall(r"<(\w+)", html)) <= {"p", "br", "em", "strong", "a", "blockquote"}


def read(typed, markup):
    """What a reader sees of the copy. A CommonMark parser stands in for Discord and forums."""
    text = converted(typed, markup)
    if markup is BBCODE:
        text = re.sub(rf"\[(?!{JOINER})[^]]*]", "", text)
    elif markup is PLAIN:
        text = re.sub("(?m)^> ", "", text)
    else:
        drawn = MarkdownIt().enable("strikethrough").render(text)
        text = html.unescape(re.sub("<[^>]*>", "", drawn))
    return " ".join(re.sub(f"{JOINER}|•|— — —", "", text).split())


every_markup = pytest.mark.parametrize(
    "markup", [BBCODE, MARKDOWN, DISCORD, PLAIN], ids=["bbcode", "markdown", "discord", "plain"]
)


@every_markup
def test_a_copy_shows_what_people_really_type(markup):
    assert not [
        part for typed, parts in SAMPLES for part in parts if part not in read(typed, markup)
    ]


@every_markup
@given(story=STORIES, heap=ANYTHING)
def test_a_copy_shows_all_that_was_typed(markup, story, heap):
    assert read(story[0], markup) == " ".join(story[1].split())
    assert letters_are_in(heap, read(heap, markup))
