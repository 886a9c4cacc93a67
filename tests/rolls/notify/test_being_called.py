import re
from datetime import UTC, datetime, time

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.group import seats
from campaigns.models import Member
from characters.models import Character, Status
from characters.sheets.building import start_draft
from rolls.combat import turns
from rolls.log.places import in_scene
from rolls.notify.models import Notification, Preferences
from rolls.notify.waiting import waits_for
from rolls.obstacles import requests
from rolls.story import unread
from tests.cast import Api, make_cast, make_character, signed_in
from tests.releases.narration import narrate
from tests.rolls.combat.skirmish import fight, url
from tests.rolls.notify.calling import choose, look, send_what_is_due, time_passes
from tests.rolls.notify.discord.posting import hook_up
from tests.rolls.play import BEST, LOW, MIDDLE, ask, marsh
from tests.rolls.story.telling import say, scene_for

ROLL = "Roll Piloting for Conceição"
ANAS_ID = "3" * 18


def marks_on(page):
    return re.findall(r'data-mark="(\w+)"', page.text)


def nudge(cast, seat):
    return signed_in(cast.gm).post(url(cast, "notify:nudge", seat.id))


def test_home_the_api_and_the_title_agree_across_campaigns(cast):
    other, client = make_cast(), signed_in(cast.ana)
    asked = ask(cast, marsh(), cast.driver).request
    fight(other, (other.driver, BEST), (other.scout, LOW))

    listed = Api(cast.ana).client.get("/api/v1/waiting").json()["items"]

    assert listed == [
        {"campaign": str(other.campaign.id), "kind": "turn", "text": "Your turn, Conceição",
         "url": url(other, "table:table")},
        {"campaign": str(cast.campaign.id), "kind": "request", "text": ROLL,
         "url": url(cast, "table:request", asked.id)},
    ]  # fmt: skip
    home, count = client.get("/"), reverse("notify:count")
    assert all(item["text"] in home.text for item in listed) and len(marks_on(home)) == 2
    assert sorted(marks_on(client.get(count))) == sorted(marks_on(home))
    assert len(marks_on(client.get(count, {"campaign": cast.campaign.id}))) == 1
    assert Api(cast.spectator).client.get("/api/v1/waiting").json()["items"] == []


def test_an_open_tab_holds_nothing_back_and_posts_bring_no_flood(cast, push):
    phone = push.device_of(cast.ana)
    ask(cast, marsh(), cast.driver)
    look()
    send_what_is_due()
    assert phone.texts == []

    for word in ("Rain.", "Mud.", "Night."):
        phone.client.get(url(cast, "table:table"))
        phone.client.get(reverse("notify:count"))
        narrate(by=cast.gm, note=word)
        time_passes()

    assert phone.texts == [ROLL]


def test_things_that_start_together_make_one_notification(cast, push):
    phone = push.device_of(cast.ana)
    for _ in range(3):
        ask(cast, marsh(), cast.driver)
        look()
    time_passes()
    assert phone.texts == [f"{ROLL}, and 2 more"]


@pytest.mark.parametrize("server_looked_first", [True, False])
def test_what_she_has_seen_does_not_call_and_what_came_after_does(cast, push, server_looked_first):
    phone, laptop = push.device_of(cast.ana), signed_in(cast.ana)
    ask(cast, marsh(skill="mecanica"), cast.driver)
    shown = marks_on(laptop.get("/"))
    ask(cast, marsh(), cast.driver)
    if server_looked_first:
        look()
    laptop.post(reverse("notify:seen"), {"mark": shown})
    time_passes()
    assert phone.texts == [ROLL]


def test_nothing_calls_that_waited_before_push_was_on_or_is_her_own_draft(cast, push):
    ask(cast, marsh(), cast.driver)
    phone = push.device_of(cast.ana)
    start_draft(by=cast.ana)
    time_passes()
    assert phone.texts == [] and len(waits_for(cast.ana)) == 2


@pytest.mark.parametrize("change", ["withdrawn", "removed", "handed over"])
def test_what_no_longer_waits_for_her_is_not_sent(cast, push, change):
    push.device_of(cast.ana)
    asked = ask(cast, marsh(), cast.driver).request
    look()
    if change == "withdrawn":
        requests.withdraw(by=cast.gm, request_id=asked.id)
    elif change == "removed":
        seats.remove_member(by=cast.gm, seat_id=cast.ana.id)
    else:
        Member.objects.filter(id=cast.ana.id).update(user=cast.outsider.user)
    Notification.objects.update(due_at=datetime(2000, 1, 1, tzinfo=UTC))
    send_what_is_due()
    assert (push.calls, Notification.objects.count()) == ([], 0)


def test_each_of_her_turns_calls_once_and_a_hidden_combatants_never(cast, push):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    phone, bias = push.device_of(cast.ana), push.device_of(cast.bia)
    fight(cast, (cast.driver, BEST), (sniper, MIDDLE), (cast.sentry, LOW))
    time_passes()
    for _ in range(3):
        turns.next_turn(by=cast.gm)
    time_passes()
    time_passes()
    assert (phone.texts, bias.texts) == (["Your turn, Conceição"] * 2, [])


def test_the_gm_is_called_to_a_sheet_and_loses_that_with_the_role(cast, push):
    phone = push.device_of(cast.gm)
    Character.objects.filter(id=cast.scout.id).update(status=Status.SUBMITTED)
    time_passes()
    Character.objects.filter(id=cast.driver.id).update(status=Status.SUBMITTED)
    look()
    Member.objects.filter(id=cast.gm.id).update(role="player")
    Notification.objects.update(due_at=datetime(2000, 1, 1, tzinfo=UTC))
    send_what_is_due()
    assert phone.texts == ["Review the sheet of Tião"]


def test_whispers_call_once_until_they_are_read_and_are_never_quoted(cast, push):
    phone, bias = push.device_of(cast.ana), push.device_of(cast.bia)
    whispers = []
    for text in ("A mine.", "Two mines."):
        whispers.append(say(cast.gm, text, to=[cast.driver]))
        time_passes()
    unread.mark_read(by=cast.ana, entry_id=whispers[-1].id)
    assert waits_for(cast.ana) == []
    third = say(cast.gm, "Three.", to=[cast.driver])
    time_passes()

    assert (phone.texts, bias.texts) == (["Read the whisper"] * 2, [])
    opened = [each["url"].partition("#entry-")[2] for each in phone.received]
    assert opened == [str(whispers[0].id), str(third.id)]


def test_what_waits_in_a_scene_apart_reaches_her_phone_and_never_discord(cast, push, discord):
    hook_up(cast)
    phone, cellar = push.device_of(cast.ana), scene_for(cast, cast.driver)
    choose(cast.ana, discord_id=ANAS_ID)
    say(cast.gm, scene=cellar, calls=[cast.driver])
    with in_scene(cast.gm, cellar.id):
        ask(cast, marsh(), cast.driver)
    time_passes()
    assert phone.texts == ["The GM waits to hear from Conceição, and 1 more"]
    assert discord.posted == []

    say(cast.ana, "Here.", cast.driver, cellar)
    say(cast.gm, calls=[cast.driver])
    time_passes()
    assert len(discord.posted) == 1 and "waits to hear from Conceição\n" in discord.posted[0]


def test_the_table_shows_a_seats_marks_and_whom_to_nudge(
    cast, push, django_capture_on_commit_callbacks
):
    def table(member):
        return signed_in(member).get(f"/c/{cast.campaign.id}/")

    ask(cast, marsh(), cast.driver, cast.scout)
    assert "Nudge" not in table(cast.gm).text
    with django_capture_on_commit_callbacks(execute=True):
        push.device_of(cast.ana)

    assert marks_on(table(cast.ana)) == [item.mark for item in waits_for(cast.ana)]
    nudges = [reverse("notify:nudge", args=[cast.campaign.id, s.id]) for s in (cast.ana, cast.bia)]
    assert [each in table(cast.gm).text for each in nudges] == [True, False]
    assert "Nudge" not in table(cast.bia).text


def test_she_chooses_what_calls_her(cast, push):
    phone = push.device_of(cast.ana)
    choose(cast.ana, without=["request"])
    ask(cast, marsh(), cast.driver)
    fight(cast, (cast.driver, BEST), (cast.scout, LOW))
    time_passes()
    assert phone.texts == ["Your turn, Conceição"]


def test_quiet_hours_in_her_own_zone_hold_a_notification_until_they_end(cast, push, monkeypatch):
    phone = push.device_of(cast.ana)
    choose(cast.ana, zone="America/Sao_Paulo", quiet_from="22:00", quiet_until="07:00")
    ask(cast, marsh(), cast.driver)
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now.replace(hour=9, minute=0, second=0))
    time_passes()
    assert phone.texts == []
    assert round((Notification.objects.get().due_at - now).total_seconds() / 3600) == 1

    monkeypatch.setattr(timezone, "now", lambda: now.replace(hour=10, minute=0))
    time_passes()
    assert phone.texts == [ROLL]


@pytest.mark.parametrize(
    "start, end, hour, ends",
    [(22, 7, 23, (2, 7)), (22, 7, 3, (1, 7)), (22, 7, 7, None), (9, 17, 9, (1, 17)),
     (9, 17, 20, None), (0, 8, 0, (1, 8)), (20, 0, 21, (2, 0))],
)  # fmt: skip
def test_when_quiet_hours_end(start, end, hour, ends):
    quiet = Preferences(quiet_from=time(start), quiet_until=time(end))
    found = quiet.end_of_quiet(datetime(2044, 5, 1, hour, tzinfo=UTC))
    assert (found and (found.day, found.hour)) == ends


def test_half_a_quiet_time_and_a_discord_name_are_refused_with_the_reason(cast):
    assert "two different times" in choose(cast.ana, quiet_from="22:00").text
    assert "not your name" in choose(cast.ana, discord_id="ana> @everyone").text
    assert not Preferences.objects.exists()


def test_discord_mentions_only_who_gave_an_id_and_only_for_public_things(cast, discord):
    hook_up(cast)
    choose(cast.ana, discord_id=f" {ANAS_ID} ")
    Character.objects.filter(id=cast.driver.id).update(name="@everyone <@1>")
    ask(cast, marsh(skill="mecanica", visibility="private"), cast.driver)
    time_passes()
    assert discord.calls == [] and nudge(cast, cast.ana).status_code == 422

    asked = ask(cast, marsh(), cast.driver, cast.scout).request
    discord.replies = [(429, {}, {"retry_after": 1})]
    time_passes()
    time_passes()

    (content,) = discord.posted
    assert content.startswith(f"<@{ANAS_ID}> Roll Piloting for") and "more" not in content
    assert content.endswith(f"http://hq.test{url(cast, 'table:request', asked.id)}")
    assert "@everyone" not in content and re.findall(r"<@(\d+)", content) == [ANAS_ID]
    assert discord.calls[-1][1]["allowed_mentions"] == {"parse": [], "users": [ANAS_ID]}


def test_the_gm_nudges_once_an_hour_and_it_leaves_at_once(cast, push):
    phone = push.device_of(cast.ana)
    assert "Nothing waits for ana" in nudge(cast, cast.ana).text
    ask(cast, marsh(), cast.driver, cast.scout)
    look()

    assert [nudge(cast, cast.ana).status_code for _ in range(2)] == [302, 429]
    assert "bia has no notifications" in nudge(cast, cast.bia).text
    send_what_is_due()
    assert phone.texts == [f"A nudge from the GM: {ROLL}"]
    time_passes()
    assert len(phone.texts) == 1


def test_she_can_switch_nudges_off(cast, push):
    push.device_of(cast.ana)
    choose(cast.ana, without=["nudge"])
    ask(cast, marsh(), cast.driver)
    assert nudge(cast, cast.ana).status_code == 422
