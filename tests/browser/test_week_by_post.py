"""A week by post, in which nobody opens Quartel except from a notification."""

from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from urllib.parse import urlsplit

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from characters.points.missions import start_mission
from rolls.combat import turns
from rolls.notify.deadlines import keep_time
from rolls.notify.models import Preferences
from rolls.story import prepared_posts
from tests.browser.table import box, button, from_the_grid, in_scene_menu, send, within
from tests.live_server import wait_until
from tests.rolls.notify.calling import stand_in_push_service, time_passes
from tests.rolls.play import HIGH, LOW, dice
from tests.rolls.story.telling import recruit, scene_for

pytestmark = pytest.mark.once


class Week:
    """The clock of the server and of each browser, and everyone's phone."""

    def __init__(self, screen, push, monkeypatch, members):
        self.screen, self.ahead, now = screen, timedelta(), timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + self.ahead)
        self.phones = {each: push.device_of(each) for each in members}
        Preferences.objects.update(language="en")
        self.pages, self.heard = {}, dict.fromkeys(members, 0)

    def goes_on(self, **span):
        self.ahead += timedelta(**span)
        keep_time()
        time_passes()

    def unheard(self, member):
        return self.phones[member].received[self.heard[member] :]

    @contextmanager
    def tap(self, member, text):
        """Opens the latest notification, which must be new and have this text."""
        self.goes_on(minutes=5)
        *_earlier, notification = self.unheard(member)
        assert text in notification["body"]
        self.heard[member] = len(self.phones[member].received)
        if member not in self.pages:
            self.pages[member] = self.screen(member, phone=not member.is_gm, timezone_id="UTC")
        page = self.pages[member]
        page.clock.set_fixed_time(timezone.now())
        page.goto(urlsplit(notification["url"])._replace(scheme="", netloc="").geturl())
        expect(page.locator("#connection")).to_have_attribute("data-state", "open")
        yield page
        page.goto("about:blank")


@pytest.fixture
def push():
    with stand_in_push_service() as service:
        yield service


def in_days(days):
    return (timezone.now() + timedelta(days=days)).date()


def test_a_week_by_post_reaches_its_debrief(screen, cast, push, monkeypatch):
    gm, ana, bia = cast.gm, cast.ana, cast.bia
    caio, _his_character = recruit(cast, "caio")
    week = Week(screen, push, monkeypatch, [gm, ana, bia, caio])
    Preferences.objects.filter(user=gm.user).update(muted=["news"])

    # Sunday. The GM sets the game going, and from then on only answers the phone.
    start_mission(by=gm, name="The bridge")
    road, calling = scene_for(cast, name="The road"), prepared_posts.Calling(everyone=True, days=3)
    fog = prepared_posts.prepare_post(by=gm, scene_id=road.id, text="Fog.", calling=calling)
    prepared_posts.release(by=gm, prepared_id=fog.id)

    week.goes_on(days=1)
    with week.tap(ana, "The GM waits to hear from Conceição") as page:
        expect(page.locator("#move")).to_have_text("Your move · 1 day ago")
        send(page, "- Hold on!")
        expect(page.locator("#move")).to_contain_text("Waiting for Tião, Caio")
    with week.tap(bia, "The GM waits to hear from Tião") as page:
        box(page).focus()
        page.get_by_label("Write as").select_option(label="Out of character")
        send(page, "kkkkk")
    with week.tap(caio, "The GM waits to hear from Caio") as page:
        in_scene_menu(page, "I will be away").click()
        page.get_by_label("Away until").fill(str(in_days(4)))
        button(page, "Tell the table").click()
        expect(page.locator("#away")).to_contain_text("You are away until")

    week.goes_on(days=1, hours=1)
    assert week.unheard(gm) == []
    with week.tap(bia, "A reminder") as page:
        within(1, button(page, "Pass"))
        expect(page.locator("#move")).to_contain_text("The GM's move")
    with week.tap(gm, "Everyone has answered") as page:
        from_the_grid(page, "Piloting")
        page.get_by_role("radio", name="2", exact=True).click()
        button(page, "Send request").click()
        expect(page.locator("#move")).to_contain_text("Waiting for Conceição, Tião ·")

    week.goes_on(days=1)
    for player in (ana, bia):
        with week.tap(player, "Roll Piloting") as page, dice(HIGH, LOW):
            button(page, "Roll Piloting").click()
            expect(button(page, "Roll Piloting")).to_be_hidden()
    with week.tap(gm, "A player has acted") as page:
        send(page, "A sentry steps out.")
        with dice(HIGH, LOW):
            turns.roll_initiative(by=gm, character_ids=[cast.driver.id, cast.sentry.id])

    week.goes_on(days=1)
    with week.tap(ana, "Your turn, Conceição") as page:
        button(page, "End my turn").click()
        expect(page.locator("#move")).to_contain_text("The GM's move")
    with week.tap(gm, "Play the turn of Sentinela") as page:
        page.get_by_label("More for the fight").click()
        page.get_by_role("link", name="End", exact=True).click()
        button(page, "End the fight").click()
        expect(page.get_by_role("dialog")).to_be_hidden()
        box(page).fill("He drops his rifle. What now?")
        due = partial(page.get_by_label("Answers are due").fill, f"{in_days(2)}T23:00")
        everyone = button(page, "Send, and call on everyone")
        within(2, page.locator("#write-calls summary"), due, everyone)
        expect(page.locator("#move")).to_contain_text("Waiting for Conceição, Tião ·")
    with week.tap(ana, "The GM waits to hear from Conceição") as page:
        send(page, "- Tie him up, @Caio.")
    assert week.unheard(caio) == []

    week.goes_on(days=1)
    with week.tap(caio, "The GM waits to hear from Caio") as page:
        send(page, "- Back. He is tied.")

    week.goes_on(days=2)
    with week.tap(gm, "The time is up, with no answer from Tião") as page:
        page.get_by_role("link", name="Close the mission").click()
        button(page, "Close the mission").click()
        wait_until(lambda: cast.campaign.missions.get().closed_at)
    with week.tap(ana, "to spend") as page:
        expect(page.get_by_role("heading", level=1)).to_contain_text("The bridge")
    assert week.ahead.days == 7
