import re

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaigns.lib.bbcode import JOINER
from campaigns.models import Campaign
from characters.points.missions import close_mission, start_mission
from rolls.display.markup import COLOURS, MARKDOWN
from rolls.obstacles import obstacles, rulings
from tests.cast import signed_in
from tests.characters.story import url
from tests.rolls.history.saga import made_up, rolled, visit
from tests.rolls.play import BEST, HIGH, LOW, WORST, ask, marsh, sneaking_past

HOSTILE = "[/quote][url=http://evil.test]x[/url] <b>hi</b> [a](http://evil.test)\n# **loud** @all"


def copied(cast, member, name, *parts, **query):
    client = signed_in(member, accept="application/json")
    return client.get(url(cast, f"history:copy_{name}", *parts), query).json()["text"]


def test_a_roll_copies_in_each_format_with_its_link_and_fingerprint(cast):
    entry = rolled(cast.ana, cast.driver, HIGH, LOW, note="Segura!")
    link, proof = f"http://testserver{url(cast, 'history:entry', entry.id)}", entry.digest[:16]

    assert copied(cast, cast.bia, "entry", entry.id).splitlines() == [
        "[b]Goal test[/b] · Set by the player",
        "Conceição (Piloting): 5 6 6 → 17 + 4 = 21",
        "GM (difficulty 3): 1 2 2 → 5 + 3 = 8",
        f"[color={COLOURS['good']}][b]Success[/b][/color]",
        "[quote]Segura![/quote]",
        f"[url={link}]Entry 1, fingerprint {proof}[/url]",
    ]
    markdown, text = (
        copied(cast, cast.bia, "entry", entry.id, format=f) for f in ("markdown", "text")
    )
    assert "**Success**" in markdown and markdown.endswith(f"{proof}]({link})")
    assert "\nSuccess\n" in text and text.endswith(f"{proof}: {link}")


@pytest.mark.parametrize(
    "throws, winner, tone",
    [((BEST, HIGH), "Conceição", "good"), ((WORST, LOW), "Sentinela", "bad")],
)
@pytest.mark.parametrize("player_acts", [True, False])
def test_word_colour_and_bbcode_agree_on_a_winner_by_critical(
    cast, throws, winner, tone, player_acts
):
    """The critical's owner is given the total that points the other way."""
    agent, reactor = (cast.driver, cast.sentry)[:: 1 if player_acts else -1]
    favours_agent = (tone == "bad") == player_acts
    bonus = {"bonus" if favours_agent else "reactor_bonus": 5}
    terms = sneaking_past(reactor, passive=False, skill="atencao", reactor_skill="atencao", **bonus)
    entry = rolled(cast.gm, agent, *throws[:: 1 if player_acts else -1], terms=terms)

    page = visit(cast, cast.bia, "entry", entry.id).text

    assert f'class="entry {tone}' in page and f"{winner} wins" in page
    assert f"[color={COLOURS[tone]}][b]{winner} wins[/b]" in copied(
        cast, cast.bia, "entry", entry.id
    )


def test_users_text_opens_no_tag(cast):
    cast.driver.name = "[b]Zé[/b]"
    cast.driver.save()
    entry = rolled(cast.ana, cast.driver, note=HOSTILE)

    def tags(text):
        return re.findall(r"[\[<](/?\w+)", text)

    ours = ["b", "/b", "color", "b", "/b", "/color", "quote", "/quote", "url", "/url"]
    assert tags(copied(cast, cast.ana, "entry", entry.id)) == ours
    assert tags(copied(cast, cast.ana, "entry", entry.id, format="text")) == []
    html = MarkdownIt().render(copied(cast, cast.ana, "entry", entry.id, format="markdown"))
    assert set(re.findall(r"<(\w+)", html)) == {"p", "strong", "br", "blockquote", "a"}
    assert (html.count("<a "), html.count("<strong>"), "@all" in html) == (1, 2, False)


@given(st.text("ab1 \n\\`*_~|[]()<>&#-+=.!:@", max_size=30))
def test_markdown_shows_any_text_as_text(text):
    quoted = MARKDOWN.quote(MARKDOWN.escape(text))
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(quoted)
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.tag for token in tokens} <= {"blockquote", "p", ""}
    assert {child.type for child in inline} <= {"text", "softbreak"}
    shown = "".join(child.content for child in inline).replace(JOINER, "")
    assert "".join(shown.split()) == "".join(text.split())


def test_the_gm_copies_what_the_table_sees(cast, saga):
    for entry in (saga.concealed, saga.blind):
        assert copied(cast, cast.gm, "entry", entry.id) == copied(cast, cast.bia, "entry", entry.id)
    assert "Sentinela (Awareness): concealed" in copied(cast, cast.gm, "entry", saga.concealed.id)
    assert "Mechanics" not in copied(cast, cast.gm, "entry", saga.blind.id)
    assert "fingerprint" not in copied(cast, cast.gm, "entry", saga.private.id)
    assert visit(cast, cast.gm, "copy_entry", saga.secret.id).status_code == 422
    assert visit(cast, cast.bia, "copy_entry", saga.private.id).status_code == 404


def test_a_round_holds_its_own_public_entries_in_order(cast):
    before = rolled(cast.ana, cast.driver, note="before")
    mission = start_mission(by=cast.gm, name="Ponte")
    first = rolled(cast.ana, cast.driver, note="first")
    rolled(cast.gm, cast.driver, visibility="secret", note="unseen")
    rolled(cast.ana, cast.driver, visibility="private", note="unseen")
    rulings.void(by=cast.gm, entry_id=rolled(cast.bia, cast.scout, note="second").id)

    def notes(**query):
        return re.findall(r"\[quote](\w+)", copied(cast, cast.gm, "round", **query))

    assert notes() == ["first", "second"]
    assert copied(cast, cast.ana, "round").startswith("[b][u]Ponte · Round 1[/u][/b]")
    assert "[color=#808080]Tião" in copied(cast, cast.ana, "round")
    close_mission(by=cast.gm, mission_id=mission.id)
    rolled(cast.ana, cast.driver, note="after")
    assert [notes(), notes(of=before.id), notes(of=first.id)] == [
        ["after"],
        ["before"],
        ["first", "second"],
    ]
    obstacles.advance_round(by=cast.gm)
    assert visit(cast, cast.ana, "copy_round").status_code == 422


def test_a_request_cites_the_last_public_entry_before_it_and_no_concealed_number(cast):
    last = rolled(cast.ana, cast.driver)
    rolled(cast.gm, cast.driver, visibility="secret")
    request = ask(cast, marsh(concealed=True), cast.driver, cast.scout, note=HOSTILE).request
    rolled(cast.ana, cast.driver)

    text = copied(cast, cast.gm, "request", request.id)

    assert text.startswith("[b]The GM asks Conceição, Tião to roll[/b]\nPiloting\n")
    assert f"entry 1, fingerprint {last.digest[:16]}" in text
    assert url(cast, "table:request", request.id) in text
    assert "[url=http://evil" not in text


def test_a_private_request_is_not_for_the_forum(cast):
    request = ask(cast, marsh(visibility="private"), cast.driver).request
    answers = [visit(cast, seat, "copy_request", request.id) for seat in (cast.gm, cast.bia)]
    assert [answer.status_code for answer in answers] == [422, 404]


def test_a_permalink_opens_to_strangers_only_when_the_gm_says_so(cast, saga):
    address = url(cast, "history:entry", saga.concealed.id)
    assert Client().get(address).url.startswith("/sign-in/")
    assert signed_in(cast.outsider).get(address).status_code == 404

    Campaign.objects.update(open_permalinks=True)

    for client in (Client(), signed_in(cast.outsider)):
        page = client.get(address).text
        assert saga.concealed.digest[:16] in page and "concealed" in page
        assert "data-forum" not in page and "data-stream" not in page
    for unknown in (saga.secret.id, saga.private.id, made_up()):
        address = url(cast, "history:entry", unknown)
        assert Client().get(address).url == f"/sign-in/?next={address}"
        assert signed_in(cast.bia).get(address).status_code == 404


def test_a_permalinks_preview_is_the_tables_even_with_the_gms_cookies(cast, saga):
    def preview(entry):
        return re.findall(
            'og:description" content="(.*)"', visit(cast, cast.gm, "entry", entry.id).text
        )

    assert preview(saga.blind) == ["Only the GM sees the result · Blind"]
    assert preview(saga.secret) == preview(saga.private) == []
