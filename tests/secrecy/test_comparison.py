import re
from contextlib import suppress
from dataclasses import replace

import pytest
from django.http import HttpResponse
from django.urls import path

from campaigns.live.screens import Screen
from campaigns.web.pages import campaign_page, id_in
from config import urls
from rolls.checks.free import roll_free
from rolls.checks.state import VitalsState
from rolls.checks.terms import matchup
from rolls.log import gate
from rolls.obstacles.board import Board
from tests.campaigns.notebook.secret_play import a_notebook_with_and_without_the_gms_pages
from tests.rolls.combat.secret_play import a_fight_with_and_without_the_hidden
from tests.rolls.play import ask, marsh
from tests.rolls.reuse.secret_play import with_and_without_copies_and_a_file
from tests.rolls.story.secret_play import a_story_with_and_without_secrets
from tests.secrecy import games
from tests.secrecy.files import with_other_concealed_numbers_in_a_game_from_a_file
from tests.secrecy.pictures import with_and_without_secret_pictures
from tests.secrecy.preparation import with_and_without_secret_preparations
from tests.secrecy.sharing import a_shared_scene_with_and_without_secrets
from tests.secrecy.sides import by_sides_with_and_without_snipers
from tests.secrecy.split_party import with_and_without_a_fight_apart
from tests.secrecy.stage import leaks

pytestmark = [pytest.mark.django_db, pytest.mark.once]


@pytest.mark.parametrize(
    "game",
    [
        games.with_and_without_secrets,
        games.with_other_concealed_numbers,
        a_notebook_with_and_without_the_gms_pages,
        games.with_a_passive_or_an_active_reactor,
        a_fight_with_and_without_the_hidden,
        with_and_without_secret_pictures,
        a_story_with_and_without_secrets,
        with_and_without_a_fight_apart,
        with_and_without_copies_and_a_file,
        by_sides_with_and_without_snipers,
        with_and_without_secret_preparations,
        a_shared_scene_with_and_without_secrets,
        with_other_concealed_numbers_in_a_game_from_a_file,
    ],
)
def test_an_uninvolved_player_cannot_tell_two_performances_apart(game):
    assert leaks(game) == []


def first_steps(count, script):
    """A fault that is planted early needs no more of the game than that."""

    def shortened(stage):
        beat, left = stage.beat, iter(range(count))

        def counted():
            next(left)
            beat()

        stage.beat = counted
        with suppress(StopIteration):
            script(stage)

    return shortened


def places(found):
    return {where for where, _ in found}


@pytest.fixture
def pings_when_nothing_differs(monkeypatch):
    honest = Screen._update
    monkeypatch.setattr(Screen, "_update", lambda *arguments: honest(*arguments) or b": ping")


def test_it_catches_a_ping_that_secret_activity_sends_to_everyone(pings_when_nothing_differs):
    def the_gm_rolls_in_secret(stage):
        if stage.variant:
            roll_free(by=stage.cast.gm, expression="1d6", visibility="secret")
        stage.beat()

    assert places(leaks(the_gm_rolls_in_secret)) == {"stream"}


def test_it_catches_a_mention_for_another_players_private_request(monkeypatch):
    def ana_is_asked_in_private(stage):
        if stage.variant:
            ask(stage.cast, marsh(visibility="private"), stage.cast.driver)
        stage.beat()

    assert leaks(ana_is_asked_in_private) == []
    monkeypatch.setattr("rolls.notify.discord.mention.DiscordMention.is_public", False)
    assert places(leaks(ana_is_asked_in_private)) == {"notifications"}


def test_it_catches_numbers_with_gaps(monkeypatch):
    honest = gate.seen_by

    def numbered_by_position(viewer, entry, *more, **options):
        seen = honest(viewer, entry, *more, **options)
        return seen and replace(seen, number=entry.position)

    monkeypatch.setattr(gate, "seen_by", numbered_by_position)
    assert "stream" in places(leaks(first_steps(2, games.with_and_without_secrets)))


def test_it_catches_odds_that_tell_a_concealed_level(monkeypatch):
    def any_matchup(board, obstacle_id, agent_id):
        return matchup(board._roster, board._obstacles.by_id[obstacle_id].terms, agent_id)

    monkeypatch.setattr(Board, "_open_matchup", any_matchup)
    assert leaks(first_steps(1, games.with_other_concealed_numbers))


def test_it_catches_a_prepared_obstacle_in_a_list(monkeypatch):
    monkeypatch.setattr(Board, "knows_of", lambda board, obstacle: True)
    assert leaks(first_steps(2, games.with_and_without_secrets))


def test_it_catches_a_ping_on_a_hidden_npcs_turn(pings_when_nothing_differs):
    assert "stream" in places(leaks(first_steps(4, a_fight_with_and_without_the_hidden)))


def test_it_catches_an_npcs_hit_points(monkeypatch):
    monkeypatch.setattr(VitalsState, "shown", True)
    assert leaks(first_steps(3, a_fight_with_and_without_the_hidden))


@campaign_page
def count_entries(request, member):
    return HttpResponse(str(member.campaign.entries.count()))


@campaign_page
def entry_exists(request, member, entry_id):
    return HttpResponse(status=403 if member.campaign.entries.filter(id=entry_id).exists() else 404)


@campaign_page
def entry_is_listed(request, member, entry_id):
    return HttpResponse(str(entry_id in member.campaign.entries.values_list("id", flat=True)))


@campaign_page
def entry_is_a_cursor(request, member):
    return HttpResponse(str(member.campaign.entries.filter(id=id_in(request.GET, "after")).count()))


urlpatterns = [
    *urls.urlpatterns,
    path("c/<uuid:campaign_id>/count/", count_entries, name="planted_count"),
    path("c/<uuid:campaign_id>/exists/<uuid:entry_id>/", entry_exists, name="planted_exists"),
    path("c/<uuid:campaign_id>/listed/<uuid:entry_id>/", entry_is_listed, name="planted_listed"),
    path("c/<uuid:campaign_id>/cursor/", entry_is_a_cursor, name="planted_cursor"),
]


@pytest.mark.urls(__name__)
def test_it_finds_new_routes_by_itself(monkeypatch):
    monkeypatch.setattr("tests.secrecy.stage.SEARCHES", re.compile("planted"))

    def one_secret_roll(stage):
        if stage.variant:
            roll_free(by=stage.cast.gm, expression="1d6", visibility="secret")
        stage.crawl(only="planted")

    found = " ".join(places(leaks(one_secret_roll)))
    assert "/count/" in found
    assert "/exists/" in found
    assert "/listed/" in found
    assert "/cursor/?after=" in found
