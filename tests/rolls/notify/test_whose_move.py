"""Somebody always has the move, and is told so."""

from datetime import timedelta
from unittest import mock

import pytest
from django.urls import reverse
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from characters.points.missions import close_mission, start_mission
from characters.sheets import npcs
from rolls.combat import turns
from rolls.log.places import in_scene
from rolls.notify import absences
from rolls.notify.deadlines import keep_time
from rolls.notify.models import Notification
from rolls.notify.waiting import waits_for
from rolls.notify.watching import Watcher
from rolls.obstacles import requests
from rolls.story import calls, posts, prepared_posts, scenes, unread
from scripts.benchmark.read_marks import mark_delay_seconds
from tests.cast import Api, make_seat, signed_in
from tests.open_pages import hearing
from tests.rolls.combat.skirmish import fight, hurt
from tests.rolls.notify.calling import choose, look, send_what_is_due, time_passes
from tests.rolls.play import HIGH, LOW, ask, marsh, try_it
from tests.rolls.story.telling import listed, say, scene_for

ANSWERED, ACTED = "Everyone has answered. Your move", "A player has acted. Your move"


def waiting(member, kind):
    return [each.text for each in waits_for(member) if each.kind == kind]


def table(member, zone="UTC", **query):
    client = signed_in(member)
    client.cookies["zone"] = zone
    address = reverse("table:table", args=[member.campaign_id])
    return LexborHTMLParser(client.get(address, query, headers={"Accept-Language": "en"}).text)


def line(member, **query):
    """Whose move the table says it is, and since when."""
    if not (shown := table(member, **query).css_first("#move")):
        return None
    since = shown.css_first("time")
    return shown.css_first("b").text(), since and since.attributes["datetime"]


def later(**span):
    return mock.patch.object(timezone, "now", return_value=timezone.now() + timedelta(**span))


@pytest.fixture(params=["outside scenes", "in a scene", "in a scene apart"])
def scene(request, cast):
    if request.param == "outside scenes":
        return None
    return scene_for(cast, *([cast.driver, cast.scout] if "apart" in request.param else []))


def test_the_move_goes_round_the_table(cast, scene):
    place = {"scene": scene.id} if scene else {}
    assert line(cast.ana, **place) is None
    call = say(cast.gm, scene=scene, calls_everyone=True)
    assert line(cast.gm, **place) == ("Waiting for Conceição, Tião", call.at.isoformat())
    say(cast.ana, "Freio.", cast.driver, scene)
    assert waiting(cast.gm, "move") == []
    assert [line(each, **place)[0] for each in (cast.ana, cast.bia)] == [
        "Waiting for Tião",
        "Your move",
    ]
    last = say(cast.bia, "Salto.", cast.scout, scene)
    assert waiting(cast.gm, "move") == [ANSWERED]
    assert line(cast.ana, **place) == ("The GM's move", last.at.isoformat())
    say(cast.gm, "Back in a minute.", scene=scene, out_of_character=True)
    assert line(cast.gm, **place)[0] == "Your move"
    reply = say(cast.gm, "The truck stops.", scene=scene)
    assert waiting(cast.gm, "move") == []
    assert line(cast.bia, **place) == ("The players' move", reply.at.isoformat())
    posts.withdraw_post(by=cast.gm, post_id=reply.id)
    assert waiting(cast.gm, "move") == [ANSWERED]


def test_a_player_who_acts_unasked_waits_for_the_gm_while_another_is_still_called(cast, scene):
    say(cast.gm, scene=scene, calls=[cast.scout])
    say(cast.ana, "kkkkk", scene=scene)
    assert waiting(cast.gm, "move") == []
    say(cast.ana, "I shoot the lock.", cast.driver, scene)
    assert waiting(cast.gm, "move") == [ACTED]


def test_asking_for_a_roll_is_a_reply_and_the_last_roll_gives_the_move_back(cast):
    say(cast.ana, "We cross.", cast.driver)
    bog = ask(cast, marsh(), cast.driver, cast.scout, name="The bog").request.obstacle
    try_it(cast.ana, bog, cast.driver, HIGH, LOW)
    assert waiting(cast.gm, "move") == [] and line(cast.ana)[0] == "Waiting for Tião"
    try_it(cast.bia, bog, cast.scout, HIGH, LOW)
    assert waiting(cast.gm, "move") == [ACTED] and line(cast.ana)[0] == "The GM's move"


def test_nothing_waits_in_a_scene_or_a_mission_that_has_ended(cast):
    mission, road = start_mission(by=cast.gm, name="The bridge"), scene_for(cast)
    say(cast.ana, "Outside.", cast.driver)
    say(cast.ana, "Inside.", cast.driver, road)
    assert len(waiting(cast.gm, "move")) == 2
    scenes.close_scene(by=cast.gm, scene_id=road.id)
    assert len(waiting(cast.gm, "move")) == 1
    close_mission(by=cast.gm, mission_id=mission.id)
    assert waiting(cast.gm, "move") == []


def test_an_npcs_turn_calls_the_gm_each_time(cast, push):
    phone = push.device_of(cast.gm)
    turns.roll_initiative(by=cast.gm, character_ids=[cast.driver.id, cast.sentry.id])
    for _turn in range(4):
        time_passes()
        assert bool(waiting(cast.gm, "move")) != bool(waiting(cast.ana, "turn"))
        assert line(cast.ana)[0] == ("Your move" if waiting(cast.ana, "turn") else "The GM's move")
        turns.next_turn(by=cast.gm)
    assert len(phone.texts) == 2 and all("Sentinela" in text for text in phone.texts)


def test_only_a_post_in_character_or_a_pass_answers_a_call(cast):
    say(cast.gm, calls=[cast.driver, cast.scout])
    say(cast.ana, "kkkkk")
    assert waiting(cast.ana, "call")
    say(cast.gm, "She waits by the truck.", cast.driver)
    assert not waiting(cast.ana, "call")
    with pytest.raises(Forbidden):
        calls.pass_call(by=cast.ana, character_id=cast.scout.id)
    count = cast.campaign.entries.count()
    for _tap in range(2):
        assert (
            Api(cast.bia).post("calls/pass", {"character": str(cast.scout.id)}).status_code == 200
        )
    assert not waiting(cast.bia, "call") and cast.campaign.entries.count() == count
    assert waiting(cast.gm, "move") == [ANSWERED] and line(cast.ana)[0] == "The GM's move"


def test_a_pass_from_an_old_page_does_not_end_a_newer_call(cast):
    first = say(cast.gm, calls=[cast.driver])
    say(cast.gm, calls=[cast.driver])
    with pytest.raises(Conflict):
        calls.pass_call(by=cast.ana, character_id=cast.driver.id, seen_post_id=first.id)


def test_a_second_call_notifies_again_and_one_answer_ends_both(cast, push):
    phone = push.device_of(cast.ana)
    for _call in range(2):
        call = say(cast.gm, calls=[cast.driver])
        time_passes()
        assert phone.received[-1]["url"].endswith(f"#entry-{call.id}")
    assert len(phone.texts) == 2 and len(waiting(cast.ana, "call")) == 1
    say(cast.ana, "Freio.", cast.driver)
    assert listed(cast.gm, "calls") == []


def test_an_answer_by_whisper_reaches_the_gm_and_leaves_the_others_line_as_it_was(cast):
    say(cast.gm, calls=[cast.driver])
    before = line(cast.bia)
    whisper = say(cast.ana, "I pocket the watch.", cast.driver, to=[])
    assert waiting(cast.gm, "move") == [ANSWERED] and not waiting(cast.ana, "call")
    assert line(cast.bia) == before
    say(cast.ana, "All quiet.", cast.driver)
    posts.withdraw_post(by=cast.ana, post_id=whisper.id)
    assert line(cast.bia)[0] == "The GM's move" and not waiting(cast.ana, "call")


@pytest.mark.parametrize("spoke_before", [False, True])
def test_a_post_that_carries_a_requested_roll_waits_for_the_others_rolls(cast, scene, spoke_before):
    say(cast.gm, "The ground is soft.", scene=scene)
    with in_scene(cast.gm, scene and scene.id):
        asked = ask(cast, marsh(), cast.driver, cast.scout).request
    if spoke_before:
        say(cast.ana, "Is there a way round? [[1d6]]", cast.driver, scene=scene)
    say(cast.ana, "I try.", cast.driver, scene=scene, rolls=[{"request": asked.id}])
    assert waiting(cast.gm, "move") == ([ACTED] if spoke_before else [])
    say(cast.bia, "So do I.", cast.scout, scene=scene, rolls=[{"request": asked.id}])
    assert waiting(cast.gm, "move") == [ACTED]


def test_a_roll_in_a_whisper_seems_to_be_awaited_until_the_gms_next_post(cast, scene):
    say(cast.gm, "The ground is soft.", scene=scene)
    with in_scene(cast.gm, scene and scene.id):
        asked = ask(cast, marsh(), cast.driver).request
    before = line(cast.bia)
    assert before[0] == "Waiting for Conceição"
    say(cast.ana, "I try.", cast.driver, scene=scene, to=[], rolls=[{"request": asked.id}])
    assert line(cast.bia) == before and waiting(cast.gm, "move") == [ACTED]
    say(cast.gm, "Only you hear it.", scene=scene, to=[cast.driver])
    assert line(cast.bia) == before
    say(cast.gm, "The fog lifts.", scene=scene)
    assert "Conceição" not in line(cast.bia)[0]


def test_a_roll_in_a_whisper_does_not_change_the_order_of_those_awaited(cast):
    newcomer = make_seat(cast.campaign, "caio")
    asked = ask(cast, marsh(), cast.driver, cast.scout).request
    before = line(newcomer)
    assert before[0].startswith("Waiting for Conceição, ")
    say(cast.ana, "I try.", cast.driver, to=[], rolls=[{"request": asked.id}])
    assert line(newcomer) == before


def test_a_private_request_that_is_answered_in_a_whisper_never_seems_to_be_awaited(cast):
    say(cast.gm, "The ground is soft.")
    before = line(cast.bia)
    asked = ask(cast, marsh(visibility="private"), cast.driver).request
    say(cast.ana, "I try.", cast.driver, to=[], rolls=[{"request": asked.id}])
    assert line(cast.bia) == before


def test_a_fighter_who_answers_in_a_post_apart_leaves_the_tables_line_as_it_was(cast):
    fight(cast, (cast.scout, [6, 6, 6]), (cast.driver, [1, 1, 2]))
    asked = ask(cast, marsh(), cast.driver).request
    cellar = scene_for(cast, cast.driver)
    newcomer = make_seat(cast.campaign, "caio")
    before = line(newcomer)
    assert before[0] == "Waiting for Tião, Conceição"
    say(cast.ana, "I try.", cast.driver, cellar, rolls=[{"request": asked.id}])
    assert line(newcomer) == before
    say(cast.gm, "The fog lifts.")
    assert line(newcomer)[0] == "Waiting for Tião"


def test_a_roll_that_is_answered_from_a_scene_apart_leaves_the_others_line_as_it_was(cast):
    say(cast.gm, "The ground is soft.")
    asked = ask(cast, marsh(), cast.driver).request
    assert line(cast.bia)[0] == "Waiting for Conceição"
    cellar = scene_for(cast, cast.driver)
    before = line(cast.bia)
    with in_scene(cast.ana, cellar.id):
        requests.answer(by=cast.ana, request_id=asked.id)
    assert line(cast.bia) == before


def test_everyone_is_those_in_the_scene_also_from_a_prepared_post(cast):
    cellar = scene_for(cast, cast.driver)
    calling = prepared_posts.Calling(everyone=True, days=2)
    ready = prepared_posts.prepare_post(by=cast.gm, scene_id=cellar.id, text="?", calling=calling)
    with later(days=5):
        prepared_posts.release(by=cast.gm, prepared_id=ready.id)
    (call,) = listed(cast.gm, "calls")
    assert call["silent"] == [str(cast.driver.id)]
    assert call["due"].startswith(str((timezone.now() + timedelta(days=7)).date()))


def test_a_prepared_post_leaves_out_someone_who_has_left_the_scene(cast):
    road = scene_for(cast)
    calling = prepared_posts.Calling([cast.driver.id, cast.scout.id])
    ready = prepared_posts.prepare_post(by=cast.gm, scene_id=road.id, text="?", calling=calling)
    scenes.set_cast(by=cast.gm, scene_id=road.id, character_ids=[cast.scout.id])
    prepared_posts.release(by=cast.gm, prepared_id=ready.id)
    assert listed(cast.gm, "calls")[0]["silent"] == [str(cast.scout.id)]


def test_a_due_call_reminds_once_and_then_tells_the_gm(cast, push):
    phone, gms = push.device_of(cast.ana), push.device_of(cast.gm)
    say(cast.gm, calls=[cast.driver], due_at=timezone.now() + timedelta(days=3))
    for hours, to_ana, to_the_gm in [(0, 1, 0), (47, 1, 0), (49, 2, 0), (71, 2, 0), (73, 2, 1)]:
        with later(hours=hours):
            keep_time()
        time_passes()
        assert (len(phone.texts), len(gms.texts)) == (to_ana, to_the_gm)
    assert waiting(cast.ana, "call")[0].startswith("A reminder: ")
    assert waiting(cast.gm, "move") == ["The time is up, with no answer from Conceição"]


def test_a_due_time_is_typed_in_the_gms_zone_and_shown_in_each_readers(cast):
    day, gm = (timezone.now() + timedelta(days=3)).date(), signed_in(cast.gm)
    gm.cookies["zone"] = "America/Sao_Paulo"
    form = {"text": "?", "place": "", "everyone": "true", "due": f"{day}T09:00"}
    gm.post(reverse("story:write", args=[cast.campaign.id]), form)
    for part in ("#errands-slot", ".post-aside"):
        assert "21:00" in table(cast.ana, "Asia/Tokyo").css_first(part).text()


@pytest.mark.parametrize(
    ("due", "is_a_call"),
    [
        ("2020-01-01T00:00:00Z", True),
        ("9999-12-31T23:59:59-12:00", True),
        ("0001-01-01T00:00:00+12:00", True),
        ("2100-01-01T00:00:00", True),
        (None, False),
    ],
)
def test_a_due_time_that_makes_no_sense_is_refused(cast, due, is_a_call):
    due = due or (timezone.now() + timedelta(days=1)).isoformat()
    draft = {"text": "?", "due": due, "calls": [str(cast.driver.id)] * is_a_call}
    answer = Api(cast.gm).post("posts", draft)
    assert answer.status_code == 422 and not listed(cast.gm)


def test_someone_who_is_away_is_not_waited_for_and_is_called_on_their_return(cast, push):
    phone = push.device_of(cast.bia)
    with pytest.raises(Invalid):
        absences.go_away(by=cast.bia, until=timezone.localdate())
    absences.go_away(by=cast.bia, until=timezone.localdate() + timedelta(days=3))
    say(cast.gm, calls=[cast.scout])
    assert waiting(cast.gm, "move") == ["Tião cannot answer now. Your move"]
    say(cast.gm, calls_everyone=True)
    assert line(cast.gm)[0] == "Waiting for Conceição"
    say(cast.ana, "Freio.", cast.driver)
    time_passes()
    assert waiting(cast.gm, "move") == [ANSWERED] and phone.texts == []
    assert "is away until" in table(cast.ana).css_first("#away").text()
    with later(days=3):
        keep_time()
    time_passes()
    assert len(phone.texts) == 1 and line(cast.gm)[0] == "Waiting for Tião"


def test_coming_back_early_frees_what_was_held(cast, push):
    push.device_of(cast.bia)
    absences.go_away(by=cast.bia, until=timezone.localdate() + timedelta(days=3))
    say(cast.gm, calls=[cast.scout])
    time_passes()
    absences.come_back(by=cast.bia)
    assert Notification.objects.get().due_at < timezone.now() + timedelta(minutes=2)


def test_unread_posts_call_once_until_they_are_read(cast, push):
    phone = push.device_of(cast.ana)
    for _post in range(3):
        last = say(cast.gm)
        time_passes()
    assert len(phone.texts) == 1
    unread.mark_read(by=cast.ana, entry_id=last.id)
    look()
    say(cast.gm)
    time_passes()
    assert len(phone.texts) == 2


def test_she_who_keeps_up_with_a_lively_table_is_not_called_for_its_posts(cast, push):
    phone, watcher = push.device_of(cast.ana), Watcher()
    first = say(cast.gm)
    watcher.look_at(cast.ana)
    wait = Notification.objects.get().due_at - timezone.now()
    assert wait.total_seconds() > mark_delay_seconds() + 30

    Notification.objects.update(due_at=timezone.now())
    with hearing() as heard:
        unread.mark_read(by=cast.ana, entry_id=first.id)
    watcher.hear(*heard)
    say(cast.gm)
    for seat in watcher.seats_to_look_at():
        watcher.look_at(seat)
    send_what_is_due()
    assert phone.texts == []
    time_passes()
    assert len(phone.texts) == 1


def test_news_gives_an_open_page_time_to_say_so_and_does_not_delay_a_call(cast, push):
    push.device_of(cast.ana)
    for called, is_soon in (([], False), ([cast.driver], True)):
        say(cast.gm, calls=called)
        look()
        wait = Notification.objects.get().due_at - timezone.now()
        assert (wait < timedelta(minutes=2)) == is_soon


@pytest.mark.parametrize(
    ("text", "is_called"),
    [
        ("@Tião, corre!", True),
        ("(@TIAO)", True),
        ("Oi, @bia", True),
        ("Tião corre.", False),
        ("@Tiãozinho", False),
        ("ana@tiao.example", False),
    ],
)
def test_a_mention_waits_until_it_is_read(cast, text, is_called):
    post = say(cast.ana, text)
    assert bool(waiting(cast.bia, "mention")) == is_called
    unread.mark_read(by=cast.bia, entry_id=post.id)
    assert not waiting(cast.bia, "mention")


def test_a_reply_calls_the_author_until_it_is_withdrawn(cast):
    post = say(cast.bia, "Who has the map? @Tião does not.")
    reply = say(cast.ana, "I do.", reply_to_id=post.id)
    assert waiting(cast.bia, "mention") == [f"{cast.ana.name} replied to you"]
    posts.withdraw_post(by=cast.ana, post_id=reply.id)
    assert not waiting(cast.bia, "mention")


def test_nobody_is_called_to_a_post_that_they_cannot_read(cast):
    say(cast.ana, "I distrust @Tião.", to=[])
    say(cast.ana, "I distrust @Tião.", scene=scene_for(cast, cast.driver))
    assert waits_for(cast.bia) == []


def test_news_and_mentions_can_be_switched_off(cast, push):
    phone = push.device_of(cast.bia)
    choose(cast.bia, without=["news", "mention"])
    say(cast.ana, "@Tião?")
    time_passes()
    assert phone.texts == [] and {each.kind for each in waits_for(cast.bia)} == {"news", "mention"}


def test_a_turn_is_not_as_old_as_a_call_from_before_the_fight(cast):
    call = say(cast.gm, calls=[cast.scout])
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    whose, since = line(cast.ana)
    assert whose == "Your move"
    assert since > call.at.isoformat()


@pytest.mark.parametrize("fallen", ["driver", "scout"])
def test_a_hidden_latecomer_does_not_change_when_a_sides_turn_began(cast, fallen):
    fight(cast, (cast.driver, HIGH), (cast.scout, HIGH), (cast.sentry, LOW), by_sides=True)
    lurker = npcs.create_npc(by=cast.gm, name="Lurker", levels={}, hidden=True)
    hurt(cast, getattr(cast, fallen), 99)
    before = line(cast.spectator)
    assert before[0].startswith("Waiting for") and before[1]
    fight(cast, (lurker, LOW))
    assert line(cast.spectator) == before
