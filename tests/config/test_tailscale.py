"""`serve --share tailscale`, against a stand-in. The real service is untried."""

import getpass
from types import SimpleNamespace

import pytest
from django.core.management import CommandError
from django.urls import reverse

from campaigns.accounts.links import DEAD_LINKS
from config.serving import funnel, tailscale
from config.serving.funnel import Funnel, require_tailscale
from config.serving.reach import Reach, reach
from config.serving.renames import renames
from tests.config.stand_in_tailscale import CONSENT, NAME
from tests.config.tunnels import (
    browser_at,
    edge_of,
    invitation_link,
    set_tailscale,
    sign_in,
    submit,
    with_tailscale,
)
from tests.live_server import wait_until

pytestmark = pytest.mark.once
LASTING = f"https://{NAME}"
HTTPS = {"HTTPS": True}


@pytest.fixture
def laptop(tmp_path, monkeypatch, shared_as):
    """A machine whose funnel is kept by this process, with no server behind it."""
    shared_as(Reach(""))
    home = with_tailscale(SimpleNamespace(folder=tmp_path, variables={}, said=[]))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(tailscale, "USUAL_PLACES", [])
    monkeypatch.setattr(funnel, "RETRY_SECONDS", 0.2)
    monkeypatch.setattr(funnel, "CHECK_SECONDS", 0.3)
    home.funnel = lambda: Funnel("http://127.0.0.1:8000", home.said.append)
    return home


def wait_for_opening():
    wait_until(lambda: not reach().trouble)


@pytest.mark.parametrize(
    ("state", "problem", "step"),
    [
        ({"daemon": False}, "is not running", "systemctl enable --now tailscaled"),
        ({"backend": "Stopped"}, "is switched off", "sudo tailscale up"),
        ({"backend": "NeedsLogin"}, "is signed out", "sudo tailscale up"),
        ({"backend": "NeedsMachineAuth"}, "waits to be approved", "/admin/machines"),
        ({"backend": "Starting"}, "has not connected yet", "internet connection"),
        ({"https": False}, "has HTTPS off", "/admin/dns"),
        ({"funnel": "asks"}, "use Funnel", CONSENT),
        ({"funnel": "asks and ends"}, "use Funnel", CONSENT),
        ({"funnel": "denied"}, "use Funnel", "/s/no-funnel"),
        ({"operator": False}, "this user", f"set --operator={getpass.getuser()}"),
        ({"shields": True}, "refuse visitors", "--shields-up=false"),
    ],
)
def test_the_gm_is_told_the_next_step_and_the_address_opens_once_it_is_taken(
    laptop, state, problem, step
):
    set_tailscale(laptop, **state)
    with laptop.funnel():
        wait_until(lambda: any(problem in each and step in each for each in laptop.said))
        assert reach().trouble and not reach().address

        set_tailscale(laptop)
        wait_until(lambda: laptop.said[-1] == f"Quartel is open to the internet at {LASTING}")
        assert reach().lasts and not reach().trouble
    assert sum(problem in each for each in laptop.said) == 1
    assert not (laptop.folder / "edge.json").exists()


@pytest.mark.parametrize(
    "mishap", [{"daemon": False}, {"backend": "NeedsLogin"}, {"online": False}]
)
def test_links_keep_the_address_while_tailscale_is_down_and_it_comes_back(laptop, settings, mishap):
    with laptop.funnel():
        wait_for_opening()
        set_tailscale(laptop, **mishap)
        wait_until(lambda: reach().trouble)
        assert settings.PUBLIC_URL == LASTING

        set_tailscale(laptop)
        wait_for_opening()
        assert edge_of(laptop)["port"] == 443


def test_a_photo_album_on_443_is_left_alone_and_the_address_then_never_moves(laptop):
    album = {"TCP": {"443": HTTPS}}
    set_tailscale(laptop, serve=album)
    with laptop.funnel():
        wait_for_opening()
        assert (reach().address, edge_of(laptop)["port"]) == (f"{LASTING}:8443", 8443)

    set_tailscale(laptop, serve={"Foreground": {"a1b2": {"TCP": {"8443": HTTPS}}}})
    with laptop.funnel():
        wait_until(lambda: reach().trouble == tailscale.PORT_TAKEN)
        set_tailscale(laptop)
        wait_for_opening()
        assert (reach().address, edge_of(laptop)["port"]) == (f"{LASTING}:8443", 8443)


def test_the_gm_who_renames_the_laptop_is_told_that_old_links_are_dead(laptop):
    with laptop.funnel():
        wait_for_opening()
        set_tailscale(laptop, name="quartel.tail4f2a1.ts.net")
        wait_until(lambda: reach().address == "https://quartel.tail4f2a1.ts.net")
    assert any(f"{LASTING} no longer opens" in each for each in laptop.said)
    assert [address for _when, address in renames()] == [LASTING]


def test_the_app_is_found_off_the_path_and_a_game_is_served_after_it_is_gone(laptop, monkeypatch):
    monkeypatch.setenv("PATH", str(laptop.folder / "nothing"))
    with pytest.raises(CommandError):
        require_tailscale()

    monkeypatch.setattr(tailscale, "USUAL_PLACES", [str(laptop.folder / "tailscale")])
    with laptop.funnel():
        wait_for_opening()

    (laptop.folder / "tailscale").unlink()
    require_tailscale()
    with laptop.funnel():
        wait_until(lambda: reach().trouble == tailscale.MISSING)


def test_with_no_tailscale_the_gm_is_told_in_portuguese_where_to_get_it(install, tmp_path):
    home = install(PATH=str(tmp_path), LANGUAGE="pt_BR")
    home.prepare("from config.serving import tailscale; tailscale.USUAL_PLACES = []")
    refusal = home.refusal("serve", "--share", "tailscale")
    assert "programa gratuito Tailscale" in refusal and tailscale.DOWNLOADS in refusal
    assert refusal.startswith("Um endereço fixo")


def test_both_workers_learn_the_address_when_tailscale_starts_after_quartel(with_demo):
    home, play = with_demo("postgres")
    server = with_tailscale(home, daemon=False).serve("--share", "tailscale", "--workers", 2)
    set_tailscale(home)
    wait_until(lambda: f"open to the internet at {LASTING}" in server.output, seconds=60)

    with server.client() as gm:
        assert "Secure" not in sign_in(gm, play.demo["gm"]).headers["Set-Cookie"]
        link = invitation_link(gm, play.demo["campaign"])
    assert link.startswith(f"{LASTING}/join/")
    with browser_at(home, LASTING) as friend:
        assert {friend.get(link).status_code for _ in range(10)} == {200}
        joined = submit(friend, link, username="Zé de Belém", password="açaí com farinha")
        assert friend.get(joined.headers["Location"]).status_code == 200
        assert all("Secure" in cookie for cookie in joined.headers.get_list("Set-Cookie"))


def test_each_visitor_is_throttled_apart_whatever_they_call_themselves(with_demo):
    home, _play = with_demo()
    server = with_tailscale(home).serve("--share", "tailscale")
    wait_until(lambda: LASTING in server.output)
    dead_link = reverse("accounts:enter", args=["0" * 40])
    names = ("X-Forwarded-For", "X_Forwarded_For", "CF-Connecting-IP", "X-Real-IP")
    with (
        browser_at(home, LASTING, 2) as clumsy,
        browser_at(home, LASTING, 3) as neighbour,
        server.client() as gm,
    ):
        for number in range(DEAD_LINKS.limit + 1):
            disguise = dict.fromkeys(names, f"127.0.0.{number}") | {"Host": "localhost"}
            last = clumsy.get(dead_link, headers=disguise)
        assert last.status_code == clumsy.get(dead_link).status_code == 429
        assert neighbour.get(dead_link).status_code == gm.get(dead_link).status_code == 404
