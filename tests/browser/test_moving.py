"""A campaign moves from one real server to another by the browser alone."""

import pytest
from playwright.sync_api import expect

from tests.browser.table import newest_entry, send, story
from tests.config.moving import owners_link

pytestmark = [pytest.mark.once, pytest.mark.timeout(300)]
PASSWORD = "a cobra fumou"


@pytest.fixture
def server():
    """These servers are whole installations, so the browsers have no address of their own."""
    return


def give_name_and_password(page, name, password):
    page.locator("[name=username]").fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="My campaigns")).to_be_visible()


def download_a_backup(page, path):
    page.get_by_label("Account and language").click()
    page.get_by_role("link", name="Server", exact=True).click()
    expect(page.get_by_role("heading", name="All is well")).to_be_visible()
    page.get_by_role("link", name="Download a backup").click()
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_role("button", name="Continue").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save the file").click()
    download.value.save_as(path)


def restore(page, file):
    page.get_by_label("The backup's file").set_input_files(file)
    page.get_by_role("button", name="Restore").click()


def test_a_campaign_moves_to_a_new_machine_and_its_players_play_on(screen, install, tmp_path):
    old, new = install(), install("postgres")
    demo = old.demo("--rolls", 5)
    # A few megabytes that do not shrink, so that the backup goes in several pieces.
    old.sql("INSERT INTO django_session VALUES ('x', hex(randomblob(2500000)), '2999-01-01')")
    table, (ana, bia) = f"/c/{demo['campaign']}/", demo["players"][:2]
    old_server, owner, phone = old.serve(), screen(), screen(phone=True)
    owner.goto(old_server.url + owners_link(old_server))
    give_name_and_password(owner, "Dona Zica", PASSWORD)
    phone.goto(old_server.url)
    give_name_and_password(phone, ana["username"], ana["password"])
    phone.goto(old_server.url + table)
    send(phone, "We break camp at dawn.")
    expect(story(phone)).to_contain_text("We break camp at dawn.")

    download_a_backup(owner, backup := tmp_path / "monday.quartel")
    phone.goto("about:blank")
    old_server.stop()

    new_server, owner = new.serve(), screen()
    owner.goto(new_server.url + owners_link(new_server))
    owner.get_by_role("link", name="Restore a backup").click()
    restore(owner, {"name": "map.png", "mimeType": "image/png", "buffer": b"\x89PNG\n" * 500_000})
    expect(owner.get_by_role("alert")).to_contain_text("map.png is damaged, or is not a Quartel")

    held = []
    owner.route("**/*offset=2097152", lambda route: held.append(route), times=1)
    with owner.expect_request("**/*offset=2097152"):
        restore(owner, backup)
    expect(owner.get_by_role("progressbar")).not_to_have_js_property("value", 0)
    owner.reload()
    expect(owner.get_by_text("Part of monday.quartel has arrived")).to_be_visible()
    restore(owner, backup)
    expect(owner.get_by_role("heading", name="The backup is restored")).to_be_visible(
        timeout=90_000
    )
    owner.get_by_role("link", name="Sign in").click()
    give_name_and_password(owner, "Dona Zica", PASSWORD)

    laptop = screen()
    laptop.goto(new_server.url)
    give_name_and_password(laptop, bia["username"], bia["password"])
    laptop.goto(new_server.url + table)
    expect(story(laptop)).to_contain_text("We break camp at dawn.")
    phone.goto(new_server.url + table)  # The host's name is the same, so she is still signed in.
    send(phone, "And here we are.")
    expect(newest_entry(laptop)).to_contain_text("And here we are.")
    assert "Traceback" not in new_server.output
