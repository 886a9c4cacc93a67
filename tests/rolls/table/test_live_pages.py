"""What open pages are sent as the game goes on."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from campaigns.actions import locked
from campaigns.lib.refusals import Forbidden
from campaigns.live.deltas import Block, delta
from campaigns.models import Mission
from characters.sheets import building, npcs
from rolls.checks.free import roll_free
from rolls.combat import turns, wounds
from rolls.obstacles import obstacles, requests, rulings
from rolls.story.posts import Draft, write_post
from rolls.story.scenes import make_scene
from rolls.story.unread import mark_read
from tests.cast import make_seat
from tests.open_pages import Tab, deliver, hearing, joined, open_page, patched, pushed_to
from tests.rolls.play import ask, marsh

pytestmark = pytest.mark.django_db
BLOCKS = st.lists(st.text("ab\n", max_size=8), min_size=2, max_size=3)


class Room:
    """Some open pages. After each step, each must hold what a newly opened one would."""

    def __init__(self, *pages):
        self.pages = [(seat, path or f"/c/{seat.campaign_id}/") for seat, path in pages]
        self.screens = [open_page(*page) for page in self.pages]
        self.texts = [patched("", frame) for frame in pushed_to(self.screens)]

    def after(self, step):
        with hearing() as heard:
            step()
        frames = pushed_to(self.screens, heard)
        self.texts = list(map(patched, self.texts, frames))
        assert self.texts == [patched("", *pushed_to([open_page(*page)])) for page in self.pages]
        return frames


def at_the_table(*seats):
    return Room(*((seat, "") for seat in seats))


def test_an_action_publishes_once_the_tables_that_it_wrote(cast):
    with hearing() as heard:
        ask(cast, marsh(), cast.driver, cast.scout)
    [notice] = heard
    assert {"table_call", "table_request"} <= set(notice.tables)
    assert "characters_character" not in notice.tables


def test_each_screen_keeps_its_own_language_from_one_change_to_the_next(cast):
    path = f"/c/{cast.campaign.id}/"
    screens = [open_page(cast.ana, path, language) for language in ("en", "pt-br")]
    texts = [patched("", frame) for frame in pushed_to(screens)]
    for step in (lambda: ask(cast, marsh(), cast.driver), lambda: ask(cast, marsh(), cast.scout)):
        with hearing() as heard:
            step()
        texts = list(map(patched, texts, pushed_to(screens, heard)))
        assert [("Piloting" in text, "Pilotagem" in text) for text in texts] == [
            (True, False),
            (False, True),
        ]


def test_a_reveal_redraws_the_earlier_ruling_for_the_gm_and_sends_it_to_no_player(cast):
    (roll,) = ask(cast, marsh(visibility="secret"), cast.driver, roll_now=True).entries
    void = rulings.void(by=cast.gm, entry_id=roll.id)
    tabs = [Tab(seat, f"/c/{cast.campaign.id}/") for seat in (cast.gm, cast.bia)]
    with hearing() as heard:
        reveal = rulings.reveal(by=cast.gm, entry_id=roll.id)
    (_sent, [to_the_gm]), (to_bia, _entries) = deliver(tabs, heard)
    assert f"Ruling on #{reveal.link}" in to_the_gm.partition(f'id="entry-{void.id}"')[2]
    assert str(roll.id).encode() in to_bia and str(void.id).encode() not in to_bia


def test_a_refusal_or_a_write_that_meets_no_row_publishes_nothing(cast):
    with hearing() as heard:
        with pytest.raises(Forbidden):
            obstacles.advance_round(by=cast.ana)
        with locked(cast.campaign):
            Mission.objects.filter(name="None such").update(briefing="")
    assert heard == []


def test_a_request_and_its_answer_reach_only_those_whose_page_changes_in_few_bytes(cast):
    room = at_the_table(cast.gm, cast.ana, cast.bia)
    asked = []

    gm, ana, bia = room.after(lambda: asked.append(ask(cast, marsh(), cast.driver).request))
    assert b"Roll Piloting" in ana
    assert b"Roll for them" in gm
    assert "Waiting for Conceição" in room.texts[2] and b"Piloting" not in bia
    assert max(len(gm), len(ana)) < 6000

    frames = room.after(lambda: requests.answer(by=cast.ana, request_id=asked[0].id))
    assert "Roll Piloting" not in room.texts[1]
    assert max(map(len, frames)) < 6000

    _gm, _ana, bia = room.after(lambda: ask(cast, marsh(visibility="private"), cast.driver))
    assert bia == b""


def test_a_fight_and_a_new_round_keep_every_page_as_a_reload_would_draw_it(cast):
    room = Room((cast.gm, ""), (cast.ana, ""), (cast.bia, ""), (cast.ana, "/"))
    fighters = [cast.driver.id, cast.scout.id]
    for step in (
        lambda: npcs.create_npc(by=cast.gm, name="Sniper", levels={}, hidden=False),
        lambda: turns.roll_initiative(by=cast.gm, character_ids=fighters),
        lambda: turns.next_turn(by=cast.gm),
        lambda: obstacles.advance_round(by=cast.gm),
        lambda: turns.end_fight(by=cast.gm),
    ):
        assert all(room.after(step)[:3])


def test_a_roll_that_changes_no_panel_costs_the_players_tables_no_query(cast):
    room = at_the_table(cast.ana, cast.bia)
    with hearing() as heard:
        roll_free(by=cast.ana, expression="1d6")
    with CaptureQueriesContext(connection) as queries:
        assert pushed_to(room.screens, heard) == [b"", b""]
    assert len(queries) == 0


def test_a_read_mark_reaches_only_its_reader(cast):
    room, posts = at_the_table(cast.gm, cast.ana, cast.bia), []
    room.after(lambda: posts.append(write_post(by=cast.gm, draft=Draft(text="Amanhece."))))
    frames = room.after(lambda: mark_read(by=cast.ana, entry_id=posts[0].id))
    assert list(map(bool, frames)) == [False, True, False]


def test_one_more_screen_costs_no_query(cast):
    others = [make_seat(cast.campaign, f"guest{number}") for number in range(6)]

    def queries_to_redraw(*seats):
        room = at_the_table(*seats)
        with hearing() as heard:
            ask(cast, marsh(), cast.driver)
            write_post(by=cast.gm, draft=Draft(text="Amanhece.", calls=[cast.driver.id]))
        with CaptureQueriesContext(connection) as queries:
            assert all(pushed_to(room.screens, heard))
        return len(queries)

    assert queries_to_redraw(cast.gm) == queries_to_redraw(cast.gm, cast.ana, cast.bia, *others)


def test_what_screens_keep_between_changes_is_read_again_once_it_changes(cast):
    room = at_the_table(cast.gm, cast.ana, cast.bia)
    sniper = []

    def edit(level):
        npcs.edit_npc(by=cast.gm, npc_id=sniper[0].id, name="Sniper", levels={"atencao": level})

    for step in (
        lambda: sniper.append(npcs.create_npc(by=cast.gm, name="Someone", levels={})),
        lambda: edit(5),
        lambda: edit(6),
        lambda: ask(cast, marsh(), cast.driver),
        lambda: wounds.hurt(by=cast.gm, character_id=cast.driver.id, amount="500"),
        lambda: npcs.set_hidden(by=cast.gm, npc_id=sniper[0].id, hidden=True),
        lambda: make_scene(by=cast.gm, name="The cellar", character_ids=[cast.scout.id]),
        lambda: write_post(by=cast.bia, draft=Draft(text="Shh.", to=[])),
    ):
        assert room.after(step)[0]


def test_home_and_the_history_follow(cast):
    room = Room((cast.ana, "/"), (cast.ana, f"/c/{cast.campaign.id}/history/"))
    assert b"Roll Piloting" in room.after(lambda: ask(cast, marsh(), cast.driver))[0]
    assert b"grenade" in room.after(lambda: roll_free(by=cast.bia, expression="1d6 grenade"))[1]
    secretly = {"by": cast.gm, "expression": "1d6", "visibility": "secret"}
    assert room.after(lambda: roll_free(**secretly)) == [b"", b""]


def test_a_page_whose_subject_is_gone_is_told_so(cast):
    draft = building.start_draft(by=cast.ana, sheet=building.Sheet(name="Zé"))
    room = Room((cast.gm, f"/c/{cast.campaign.id}/sheets/{draft.id}/"))
    assert "Zé" in room.texts[0]
    room.after(lambda: building.discard_draft(by=cast.ana, character_id=draft.id))
    assert room.texts == [""]


def test_a_player_who_names_the_gms_page_gets_none_of_it(cast):
    room = Room((cast.ana, f"/c/{cast.campaign.id}/?as={cast.bia.id}"))
    assert room.texts == [""]


def test_a_page_that_connects_again_is_not_sent_what_it_has(cast):
    path = f"/c/{cast.campaign.id}/"
    [first] = pushed_to([open_page(cast.ana, path)])
    digest = first.split(b'"')[1].decode()
    [again] = pushed_to([open_page(cast.ana, path, have=digest)])
    assert len(again) < 100
    assert patched(patched("", first), again) == patched("", first)
    assert pushed_to([open_page(cast.ana, path, have=digest, poll="wait")]) == [b""]


@pytest.mark.once
@given(BLOCKS, BLOCKS)
def test_a_delta_rebuilds_the_new_text(old, new):
    pieces = delta([*map(Block.of, old)], [*map(Block.of, new)])
    assert joined("\n".join(old), pieces) == "\n".join(new)


@pytest.mark.once
def test_a_delta_sends_once_what_two_new_cards_have_in_common():
    cards = "<ul>\n<li>\nAna\n<form>\n</li>\n<li>\nBia\n<form>\n</li>\n</ul>"
    pieces = delta([Block.of("<ul>\n</ul>")], [Block.of(cards)])
    texts = [piece for piece in pieces if isinstance(piece, str)]
    assert texts == ["<li>", "Ana", "<form>", "</li>", "Bia"]
