import unicodedata
from datetime import UTC, date, datetime, timedelta
from unittest import mock
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.utils import timezone

from campaigns.models import Mission
from characters.sheets.npcs import set_hidden
from rolls.history.index import indexing, postings
from rolls.history.index.indexing import catch_up
from rolls.history.models import Bookmark, Posting, Tally
from rolls.obstacles import rulings
from tests.cast import Api, signed_in
from tests.characters.story import url
from tests.live_server import at_once
from tests.rolls.history.saga import SECRETS, found, ids, play_saga, rolled, visit
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, sneaking_past


@pytest.mark.parametrize(
    "q", ["atencao", "ATENÇÃO", unicodedata.normalize("NFD", "Atenção"), "awareness", "aten"]
)
def test_search_finds_a_skill_whatever_the_accents_case_or_language(cast, q):
    watch = rolled(cast.bia, cast.scout, skill="atencao")
    rolled(cast.bia, cast.scout)
    assert found(cast.ana, q=q) == ids(watch)


def test_every_word_must_start_a_word_of_a_name_or_a_note(cast):
    jeep = rolled(cast.ana, cast.driver, note="O jipe atola no pântano")
    walk = rolled(cast.bia, cast.scout, note="A pé pelo PANTANO, 100% certo 🎲")

    assert found(cast.bia, q="pantano") == ids(walk, jeep)
    assert found(cast.bia, q="conceicao, pânt!") == ids(jeep)
    assert found(cast.bia, q="jipe tiao") == []
    assert found(cast.bia, q="%") == found(cast.bia, q="🎲") == ids(walk)
    assert found(cast.bia, q="_") == found(cast.bia, q="' OR 1=1 --") == []
    assert found(cast.bia, q="\u0301") == []


def test_filters_combine(cast, saga):
    (best,) = found(cast.bia, outcome="critical_success")
    assert found(cast.bia, outcome="natural_18", character=cast.driver.id) == [best]
    assert found(cast.bia, outcome="natural_18", character=cast.scout.id) == []
    in_session = found(cast.bia, session=saga.session.id)
    assert best in in_session
    assert in_session == found(cast.bia, mission=saga.mission.id) != found(cast.bia)


def test_the_pickers_keep_what_was_chosen_and_show_names_as_text(cast, saga):
    Mission.objects.update(name='<b>"Ponte"')

    page = visit(cast, cast.bia, "log", session=saga.session.id, skill="atencao").text

    assert '<optgroup label="&lt;b&gt;&quot;Ponte&quot;">' in page and '<b>"Ponte' not in page
    assert f'<option value="{saga.session.id}" selected>Session 1</option>' in page
    assert '<option value="atencao" selected>' in page
    assert f'<option value="{cast.driver.id}">' in page
    assert '<select name="mission" id="id_mission"><option value="" selected>Any<' in page


@pytest.mark.parametrize("positions", [[], [0], [1, 2, 3], [5, 64, 200_000]])
def test_positions_come_back_from_their_bits_in_either_order(positions):
    bits = postings.bits_of(positions)
    assert list(postings.oldest_first(bits)) == positions
    assert list(postings.newest_first(bits)) == positions[::-1]


def test_a_character_and_a_skill_mean_the_same_side(cast):
    sneak = rolled(cast.gm, cast.scout, terms=sneaking_past(cast.sentry))
    assert found(cast.ana, character=cast.sentry.id, skill="atencao") == ids(sneak)
    assert found(cast.ana, character=cast.scout.id, skill="atencao") == []


def test_a_hidden_npc_is_in_no_search_picker_or_address(cast, saga):
    duel = rolled(cast.gm, cast.scout, terms=sneaking_past(saga.spy))

    assert found(cast.gm, q="gestapo") == ids(duel, saga.secret)
    assert str(duel.id) in found(cast.bia, q="tiao")
    assert found(cast.bia, character=saga.spy.id) == []
    assert [found(cast.bia, q=word) for word in SECRETS] == [[]] * len(SECRETS)
    page = visit(cast, cast.bia, "log", q="tiao").text
    assert not [secret for secret in (*SECRETS, str(saga.spy.id)) if secret in page]
    assert visit(cast, cast.bia, "log", q="gestapo").context["found"].matches == 0


def test_an_npc_that_hides_later_is_still_found_where_the_table_saw_it(cast):
    sneak = rolled(cast.gm, cast.scout, terms=sneaking_past(cast.sentry))
    set_hidden(by=cast.gm, npc_id=cast.sentry.id, hidden=True)
    assert found(cast.ana, q="sentinela") == ids(sneak)


def test_a_blind_roll_matches_its_skill_and_outcome_only_once_revealed(cast):
    blind = rolled(cast.ana, cast.driver, BEST, LOW, visibility="blind", note="escuta")
    queries = [{"skill": "pilotagem"}, {"outcome": "critical_success"}, {"q": "escuta"}]
    assert [found(cast.ana, **query) for query in queries] == [[]] * 3
    assert [found(cast.gm, **query) for query in queries] == [ids(blind)] * 3

    rulings.reveal(by=cast.gm, entry_id=blind.id)

    assert [found(cast.ana, **query) for query in queries] == [ids(blind)] * 3


def test_a_private_roll_is_found_by_its_roller_and_the_gm(cast):
    private = rolled(cast.ana, cast.driver, visibility="private", note="bilhete")
    assert found(cast.ana, q="bilhete") == found(cast.gm, q="bilhete") == ids(private)
    assert found(cast.bia, q="bilhete") == found(cast.spectator, since="2020-01-01") == []


def test_a_ruling_moves_a_roll_to_its_new_outcome(cast):
    failed = rolled(cast.ana, cast.driver, MIDDLE, HIGH)
    assert found(cast.bia, outcome="failure") == ids(failed)
    rulings.overrule(by=cast.gm, entry_id=failed.id, outcome="success")
    assert found(cast.bia, outcome="failure") == []
    assert found(cast.bia, outcome="success") == ids(failed)
    rulings.void(by=cast.gm, entry_id=failed.id)
    assert found(cast.bia, outcome="void") == ids(failed)


def rolled_at(cast, moment):
    with mock.patch.object(timezone, "now", return_value=moment):
        return rolled(cast.ana, cast.driver)


def test_a_roll_at_half_past_ten_in_sao_paulo_stays_on_that_day(cast):
    late = rolled_at(cast, datetime(2026, 3, 7, 22, 30, tzinfo=ZoneInfo("America/Sao_Paulo")))
    saturday, sunday = ({"since": day, "until": day} for day in ("2026-03-07", "2026-03-08"))
    client = signed_in(cast.bia)
    client.cookies["zone"] = "America%2FSao_Paulo"

    assert str(late.id) in client.get(url(cast, "history:log"), saturday).text
    assert str(late.id) not in client.get(url(cast, "history:log"), sunday).text
    assert found(cast.bia, **sunday) == ids(late)
    for name, written in (("csv", "2026-03-07 22:30:00"), ("export", "2026-03-07T22:30:00")):
        file = client.get(url(cast, f"history:{name}")).getvalue().decode()
        assert written in file and "America/Sao_Paulo" in file
    assert "America/Sao_Paulo" in client.get(url(cast, "history:entry", late.id)).text


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kathmandu", "America/New_York", "Pacific/Apia"])
def test_days_end_at_the_viewers_midnight_even_when_the_clocks_change(cast, zone):
    days = [date(2026, 3, 6) + timedelta(days=n) for n in range(5)]
    midnights = [datetime(*day.timetuple()[:3], tzinfo=ZoneInfo(zone)) for day in days]
    moments = [m.astimezone(UTC) - timedelta(seconds=s) for m in midnights for s in (0, 1)]
    entries = [rolled_at(cast, moment) for moment in moments]
    for since, until in ((days[1], days[1]), (days[2], days[2]), (days[1], days[3])):
        within = [e for e in entries if since <= e.at.astimezone(ZoneInfo(zone)).date() <= until]
        assert found(cast.bia, since=since, until=until, zone=zone) == ids(*reversed(within))


def filed():
    bits = {
        (bytes(each.key), each.block): postings._unpack(each.bits) for each in Posting.objects.all()
    }
    counts = {(each.scope, each.audience): each.counts for each in Tally.objects.all()}
    return [{key: value for key, value in each.items() if value} for each in (bits, counts)]


def test_filing_entry_by_entry_gives_what_filing_afresh_gives(cast, saga, monkeypatch):
    monkeypatch.setattr(postings, "BLOCK", 8)
    with mock.patch.object(indexing, "BATCH", 1):
        catch_up(cast.campaign.id)
    one_by_one = filed()

    Bookmark.objects.update(version=0)
    catch_up(cast.campaign.id)

    assert filed() == one_by_one
    listed = Api(cast.gm).get("rolls").json()["items"]
    but_reveals = [each["id"] for each in listed if each["test"] != "reveal"]
    assert found(cast.gm, since="2020-01-01") == but_reveals


def test_many_workers_catching_up_at_once_count_each_roll_once(transactional_db, cast, monkeypatch):
    play_saga(cast)
    monkeypatch.setattr(indexing, "BATCH", 4)

    def work():
        try:
            catch_up(cast.campaign.id)
        finally:
            connection.close()

    at_once(work, times=5)
    raced = filed()
    Bookmark.objects.update(version=0)
    catch_up(cast.campaign.id)

    assert filed() == raced
