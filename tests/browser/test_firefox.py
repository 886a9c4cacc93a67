"""The main flow in the system's Firefox, which Playwright cannot drive. Marionette does."""

import os
import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette

from campaigns.group import invitations
from characters.models import Character, Status
from characters.points.missions import start_mission
from characters.sheets.review import approve
from tests.live_server import wait_until
from tests.rolls.play import HIGH, LOW, ask, dice, marsh

pytestmark = pytest.mark.once

PROGRAM = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
MISSING = "Firefox is missing: install it (apt install firefox-esr) or set FIREFOX"
# Firefox's own services get no connection. Loopback is exempt from this.
PREFERENCES = {"intl.accept_languages": "en", "network.dns.disabled": True}


class Firefox(Marionette):
    def soon(self, step):
        """Tries again until it works, since a live page may be loading or changing."""
        return Wait(self, timeout=30, ignored_exceptions=MarionetteException).until(step)

    def tap(self, words):
        path = f"//*[self::a or self::button][contains(normalize-space(), '{words}')]"
        self.soon(lambda _: self.find_element(By.XPATH, path).click() or True)

    def write(self, field, text):
        self.soon(lambda _: self.find_element(By.CSS_SELECTOR, field)).send_keys(text)

    def shows(self, words):
        script = "return document.body.innerText.includes(arguments[0])"
        self.soon(lambda _: self.execute_script(script, [words]))


@pytest.fixture
def firefox(server, tmp_path):
    if not PROGRAM:
        pytest.skip(MISSING)
    browser = Firefox(
        bin=PROGRAM,
        app="fxdesktop",
        port=0,
        headless=True,
        prefs=PREFERENCES,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


def test_a_player_joins_builds_a_character_and_answers_a_request(firefox, server, cast):
    firefox.navigate(server + invitations.path_of(invitations.invite(by=cast.gm)))
    firefox.write("[name=username]", "Olga")
    firefox.write("[type=password]", "a cobra vai fumar")
    firefox.tap("Join the campaign")

    firefox.tap("Make a character")
    firefox.write("[name=name]", "Luz")
    wait_until(Character.objects.filter(name="Luz").exists)  # The builder saves by itself.
    firefox.write("[name=backstory]", "Raised on the road.")
    firefox.tap("Next")
    firefox.tap("Driver")
    firefox.tap("Next")
    for field in firefox.find_elements(By.CSS_SELECTOR, "[name^=justifications]"):
        if field.is_displayed():
            field.send_keys("On the road.")
    firefox.tap("Next")
    firefox.tap("Send to the GM")
    luz = wait_until(Character.objects.filter(name="Luz", status=Status.SUBMITTED).first)
    firefox.shows("The GM has your sheet")
    firefox.navigate(f"{server}/c/{cast.campaign.id}/")

    luz = approve(by=cast.gm, character_id=luz.id)
    start_mission(by=cast.gm, name="The bridge")
    ask(cast, marsh(), luz)
    with dice(LOW, HIGH):
        firefox.tap("Roll Piloting")
        firefox.shows("failure")
    firefox.write("#write-text", "- Push!")
    firefox.tap("Send")
    firefox.soon(lambda _: firefox.find_element(By.CSS_SELECTOR, ".post-text").text == "— Push!")
    firefox.soon(lambda _: firefox.find_element(By.CSS_SELECTOR, ".gist summary").click() or True)
    firefox.shows("5 + 7 = 12")
