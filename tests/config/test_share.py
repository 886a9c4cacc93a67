"""`serve --share`, against a stand-in for cloudflared. The real service is untried."""

import os
import signal
from urllib.parse import urlsplit

import httpx
import pytest
from django.http import HttpResponse
from django.urls import reverse

from campaigns.accounts.links import DEAD_LINKS
from campaigns.lib.uploads import MEGABYTE
from config.http.tunnel import tunnel_visitors
from config.serving.reach import CLOUDFLARE, TAILSCALE, Reach
from config.serving.troubles import Trouble
from tests.cast import signed_in
from tests.config.stand_in_cloudflared import HOST
from tests.config.test_proxy import is_listening
from tests.config.tunnels import browser_at, edge_of, invitation_link, sign_in, stand_in, submit
from tests.live_server import wait_until

pytestmark = pytest.mark.once
SHARED = f"https://{HOST}"
IMPORT = reverse("history:import")
ERASE_THE_CAMPAIGN = """
from campaigns.group.deletion import erase_campaign
from django.utils.timezone import now
Campaign.objects.update(deleted_at=now())
erase_campaign(Campaign.objects.get())
"""


def with_cloudflared(home, **variables):
    stand_in(home, "cloudflared", "stand_in_cloudflared")
    home.variables |= {"PATH": str(home.folder), **variables}
    return home


# Even a wait of no seconds can see the end of an import that is refused at once.
SLOW_IMPORTS = """
import time
from rolls.archive import long_imports
quick = long_imports.import_campaign
long_imports.import_campaign = lambda **given: time.sleep(2) or quick(**given)
"""


def narrows(**limits):
    return (
        "import os, django; os.environ['DJANGO_SETTINGS_MODULE'] = 'config.settings'\n"
        "django.setup(); from config.http import tunnel\n"
        f"tunnel.CLOUDFLARE_NARROWS = tunnel.Narrows(**{limits})"
    )


def send_export(browser, export):
    token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    return browser.post(IMPORT, data=token, files={"file": export})


def visitor(home, number=1):
    return browser_at(home, SHARED, number)


@pytest.mark.parametrize(("engine", "workers"), [("sqlite", 1), ("postgres", 2)])
def test_the_gm_at_the_laptop_invites_a_friend_in_another_city(with_demo, engine, workers):
    home, play = with_demo(engine)
    with_cloudflared(home, TUNNEL_NAME="my-other-tunnel")
    server = home.serve("--share", "--workers", workers)
    assert SHARED in server.output
    assert "█▄▄▄█" in server.output

    with server.client() as gm, visitor(home) as friend:
        assert "Secure" not in sign_in(gm, play.demo["gm"]).headers["Set-Cookie"]
        link = invitation_link(gm, play.demo["campaign"])
        assert link.startswith(f"{SHARED}/join/")
        friend.get(link)
        joined = submit(friend, link, username="Zé de Belém", password="açaí com farinha")
        assert friend.get(joined.headers["Location"]).status_code == 200
        assert all("Secure" in cookie for cookie in joined.headers.get_list("Set-Cookie"))
        plain = friend.get("/sign-in/?next=/", headers={"X-Stand-In-Scheme": "http"})
        assert plain.headers["Location"] == f"{SHARED}/sign-in/?next=/"


def test_each_visitor_is_throttled_apart_and_none_as_this_machine(with_demo):
    home, _play = with_demo()
    server = with_cloudflared(home, QUARTEL_PROXIES="*").serve("--share")
    dead_link = reverse("accounts:enter", args=["0" * 40])
    disguise = {"X-Forwarded-For": "127.0.0.1", "CF-Connecting-IP": "127.0.0.1"}
    with visitor(home, 2) as clumsy, visitor(home, 3) as neighbour, server.client() as gm:
        tries = [clumsy.get(dead_link, headers=disguise) for _ in range(DEAD_LINKS.limit + 1)]
        assert tries[-1].status_code == clumsy.get(dead_link).status_code == 429
        assert neighbour.get(dead_link).status_code == gm.get(dead_link).status_code == 404


def test_an_export_too_large_for_cloudflare_is_refused_there_and_not_at_the_laptop(with_demo):
    home, play = with_demo()
    home.prepare(narrows(megabytes=2, seconds=90))
    server = with_cloudflared(home).serve("--share")
    with visitor(home) as afar, server.client() as at_the_laptop:
        for browser in (afar, at_the_laptop):
            sign_in(browser, play.demo["gm"])
        assert "up to 2 MB" in afar.get(IMPORT).text
        assert "up to 512 MB" in at_the_laptop.get(IMPORT).text
        assert "up to 2 MB" in afar.get(f"/c/{play.demo['campaign']}/missions/import/").text

        refused = send_export(afar, bytes(3 * MEGABYTE))
        assert refused.status_code == 413
        assert "tunnel, where the limit is 2 MB. Send it from the computer" in refused.text
        assert send_export(at_the_laptop, bytes(3 * MEGABYTE)).status_code == 422
        assert "Nothing was imported" in send_export(afar, b"{}").text


def test_an_import_that_takes_longer_than_cloudflare_waits_goes_on(with_demo):
    home, play = with_demo()
    home.prepare(narrows(megabytes=95, seconds=0), SLOW_IMPORTS)
    server = with_cloudflared(home).serve("--share")
    with play.client(server) as api:
        export = api.get("export").content
    home.run("shell", "-c", ERASE_THE_CAMPAIGN)
    with visitor(home) as afar:
        sign_in(afar, play.demo["gm"])
        assert play.demo["campaign"] not in afar.get("/", follow_redirects=True).text
        answer = send_export(afar, export)
        assert (answer.status_code, "The import goes on" in answer.text) == (202, True)
        wait_until(lambda: play.demo["campaign"] in afar.get("/", follow_redirects=True).text, 60)
        assert "could not be imported" not in afar.get("/").text

        assert send_export(afar, export).status_code == 202
        wait_until(lambda: "could not be imported" in afar.get("/").text, 60)
        with visitor(home, 2) as player:
            sign_in(player, play.demo["players"][0])
            assert "could not be imported" not in player.get("/").text
        assert "already" in afar.get(IMPORT).text
        assert "could not be imported" not in afar.get("/").text


def test_a_long_import_that_a_restart_cuts_short_is_told_on_home(with_demo):
    home, play = with_demo()
    home.prepare(
        narrows(megabytes=95, seconds=0),
        "import threading; from rolls.archive import long_imports",
        "long_imports.import_campaign = lambda **_: threading.Event().wait()",
    )
    first = with_cloudflared(home).serve("--share")
    with visitor(home) as afar:
        sign_in(afar, play.demo["gm"])
        assert send_export(afar, b"{}").status_code == 202
        assert "could not be imported" not in afar.get("/").text
    first.kill()

    with home.serve().client() as gm:
        sign_in(gm, play.demo["gm"])
        assert "could not be imported" in gm.get("/").text
        assert "Quartel stopped before it had imported" in gm.get(IMPORT).text


def test_a_phone_on_the_same_network_cannot_name_its_own_address(shared_as, rf):
    shared_as(Reach(SHARED, CLOUDFLARE))
    middleware = tunnel_visitors(lambda request: HttpResponse(request.META["REMOTE_ADDR"]))
    headers = {"Host": HOST, "CF-Connecting-IP": "203.0.113.9"}
    assert middleware(rf.get("/", headers=headers, REMOTE_ADDR="192.168.0.7")).text == "192.168.0.7"
    assert middleware(rf.get("/", headers={"Host": HOST})).text == "unknown"


def test_the_stand_in_holds_a_stream_back_and_lets_a_roll_through(with_demo):
    home, play = with_demo()
    with_cloudflared(home).serve("--share")
    campaign = f"/api/v1/campaigns/{play.demo['campaign']}"
    with visitor(home) as bot:
        bot.headers["Authorization"] = f"Bearer {play.demo['gm']['token']}"
        roll = {"test": "free", "expression": "3d6"}
        assert bot.post(f"{campaign}/rolls", json=roll).status_code == 201
        with pytest.raises(httpx.ReadTimeout), bot.stream("GET", f"{campaign}/events", timeout=0.5):
            pass


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_tunnel_ends_however_the_server_does(with_demo, ending):
    home, _play = with_demo()
    server = with_cloudflared(home).serve("--share")
    port = urlsplit(edge_of(home)["url"]).port
    assert is_listening(port)

    server.process.send_signal(ending)
    server.process.wait(timeout=30)

    wait_until(lambda: not is_listening(port), seconds=20 if ending == signal.SIGKILL else 0)
    assert "cloudflared stopped" not in server.output
    assert "Traceback" not in server.output


def test_a_tunnel_that_dies_is_reported_and_the_table_plays_on(with_demo):
    home, play = with_demo()
    server = with_cloudflared(home).serve("--share")

    os.kill(edge_of(home)["process"], signal.SIGUSR2)
    wait_until(lambda: "brew install cloudflared" in server.output)

    assert f"cloudflared stopped, so {SHARED} no longer opens" in server.output
    assert "no more connections active" in server.output
    assert "one-time-secret" not in server.output
    with server.client() as gm:
        sign_in(gm, play.demo["gm"])
        assert invitation_link(gm, play.demo["campaign"]).startswith(server.url)


def test_a_tunnel_lost_while_the_laptop_slept_is_reported_once_and_so_is_its_return(with_demo):
    home, play = with_demo()
    server = with_cloudflared(home).serve("--share")
    assert "dropped the tunnel" not in server.output

    os.kill(edge_of(home)["process"], signal.SIGALRM)
    wait_until(lambda: f"dropped the tunnel, so {SHARED} no longer opens" in server.output)
    with server.client() as gm:
        sign_in(gm, play.demo["gm"])
        assert invitation_link(gm, play.demo["campaign"]).startswith(server.url)
        assert "The tunnel was lost" in gm.get("/internet/").text

        os.kill(edge_of(home)["process"], signal.SIGUSR1)
        wait_until(lambda: "The tunnel is connected." in server.output)
        assert invitation_link(gm, play.demo["campaign"]).startswith(SHARED)
    assert server.output.count("dropped the tunnel") == 1


def test_a_tunnel_that_is_slow_to_connect_is_reported_and_so_is_its_connection(with_demo):
    home, _play = with_demo()
    home.prepare("from config.serving import cloudflare; cloudflare.CONNECTION_SECONDS = 0.1")
    server = with_cloudflared(home, STAND_IN="firewalled").serve("--share")
    assert "may block port 7844" in server.output

    os.kill(edge_of(home)["process"], signal.SIGUSR1)
    wait_until(lambda: "The tunnel is connected." in server.output)


def test_with_no_internet_the_cause_is_quoted(with_demo):
    home, _play = with_demo()
    refusal = with_cloudflared(home, STAND_IN="offline").refusal("serve", "--port", 0, "--share")
    assert "could not open a tunnel" in refusal
    assert "no such host" in refusal


def test_with_no_cloudflared_the_host_is_told_how_to_install_it(install, tmp_path):
    refusal = install(PATH=str(tmp_path), LANGUAGE="pt_BR").refusal("serve", "--share")
    assert "não está no PATH" in refusal
    assert "winget install --id Cloudflare.cloudflared" in refusal


def test_a_server_with_its_own_address_is_not_shared(install):
    home = with_cloudflared(install(QUARTEL_URL="https://quartel.example.org"))
    assert "QUARTEL_URL" in home.refusal("serve", "--port", 0, "--share")


@pytest.mark.parametrize(
    ("state", "says"),
    [
        (Reach(""), "Players need only a browser"),
        (Reach("http://192.168.0.12:8000"), "Players need only a browser"),
        (Reach(SHARED, CLOUDFLARE), "being shared now"),
        (Reach("https://quartel.example.org"), "already has a lasting address"),
        (Reach("https://laptop.tail1234.ts.net", TAILSCALE), "already has a lasting address"),
        (Reach("", TAILSCALE, Trouble("tailscale offline")), "not open to the internet now"),
    ],
)
def test_the_invitation_leads_to_a_page_that_says_how_things_stand(cast, shared_as, state, says):
    shared_as(state)
    gm = signed_in(cast.gm)
    invite = reverse("campaigns:invite", args=[cast.gm.campaign_id])
    invitation = gm.post(invite, {"role": "player", "days": 7}, follow=True)
    assert 'href="/internet/"' in invitation.text
    assert ("not open to the internet now" in invitation.text) == bool(state.trouble)
    assert not (state.tunnel and "--lan" in invitation.text)

    page = gm.get("/internet/").text
    assert says in page
    steps = ["manage.py serve --share", "an old laptop at home", "a small server with a domain"]
    assert [step in page for step in steps] == [not state.lasts and state.tunnel != TAILSCALE] * 3
    assert "Jogar pela internet" in gm.get("/internet/", HTTP_ACCEPT_LANGUAGE="pt-BR").text
