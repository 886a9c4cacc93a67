"""A small server with a domain: compose.yaml's settings, on a real Caddy and PostgreSQL."""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from django.urls import reverse
from PIL import Image

from campaigns.accounts.links import DEAD_LINKS
from tests import postgres
from tests.config.composed import DOMAIN, Composed, instruction, services
from tests.config.play import ROLL
from tests.config.test_interrupted_migrations import NEXT_RELEASE
from tests.config.tunnels import invitation_link, submit
from tests.installation import ROOT
from tests.live_server import wait_until
from tests.pictures.samples import encoded

pytestmark = pytest.mark.once
PASSWORD = "a ponte caiu de novo"


def test_the_compose_file_fits_its_specification():
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "compose-spec"]
    subprocess.run([*check, ROOT / "compose.yaml"], check=True)


def test_the_image_gets_what_the_wheel_is_built_from_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    first, *rest = re.findall(r"^[^#\n].*", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert first == "*"
    allowed = {line[1:] for line in rest if line.startswith("!")}
    assert allowed == {*wheel, "pyproject.toml", "requirements.txt"}
    assert instruction("USER") == "quartel"


def test_every_service_comes_back_and_only_quartel_reaches_the_database():
    found = services()
    assert {service["restart"] for service in found.values()} == {"unless-stopped"}
    networks = {name: service["network_mode"] for name, service in found.items()}
    assert networks == {"caddy": "host", "quartel": "host", "postgres": "none"}
    assert not any(volume.startswith("socket:") for volume in found["caddy"]["volumes"])


@pytest.fixture(scope="module")
def site():
    if not (shutil.which("caddy") and postgres.programs()):
        pytest.skip("Caddy or PostgreSQL is missing: install them (apt install caddy postgresql)")
    # PostgreSQL's user cannot enter pytest's folders.
    with tempfile.TemporaryDirectory(prefix="quartel-compose-") as folder:
        composed = Composed(Path(folder))
        try:
            composed.up()
            yield composed
        finally:
            composed.down()


@contextmanager
def newcomer(site, link, name):
    assert link.startswith(f"https://{DOMAIN}/")
    with site.browser() as browser:
        browser.get(link).raise_for_status()
        assert submit(browser, link, username=name, password=PASSWORD).status_code == 302
        token = submit(browser, reverse("accounts:make_token"), name="bot")
        browser.token = {
            "Authorization": "Bearer " + re.search(r'data-copy="(.*?)"', token.text)[1]
        }
        yield browser


@pytest.fixture(scope="module")
def table(site):
    """The owner, a player whom they invited, and their campaign's id."""
    (link,) = [line.strip() for line in site.quartel.output.splitlines() if "set-up" in line]
    with newcomer(site, link, "Helena") as gm:
        made = submit(gm, reverse("campaigns:new"), name="A ponte", ruleset="vingador")
        campaign = re.search(r"/c/([^/]+)/", made.headers["Location"])[1]
        with newcomer(site, invitation_link(gm, campaign), "Ana") as ana:
            yield gm, ana, campaign


def test_the_gms_rolls_reach_an_invited_players_open_stream(table):
    gm, ana, campaign = table
    api = f"/api/v1/campaigns/{campaign}"
    with ana.stream("GET", f"{api}/events", headers=ana.token) as stream:
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        for _ in range(3):
            rolled = gm.post(f"{api}/rolls", json=ROLL, headers=gm.token).json()
            assert next(events)["id"] == rolled["id"]


def test_a_large_photo_is_taken_and_the_limit_is_quartels_own(site, table):
    gm, _, campaign = table
    pictures = f"/api/v1/campaigns/{campaign}/pictures"
    photo = encoded(Image.frombytes("RGB", (1200, 900), random.Random(1).randbytes(3_240_000)))
    sent = gm.post(pictures, content=photo, headers=gm.token)
    assert gm.get(sent.json()["url"]).headers["Content-Type"] == "image/webp"

    for _ in range(10):  # The refusal races the rest of the body.
        with site.browser() as bot:
            refused = bot.post(pictures, content=bytes(31 * 2**20), headers=gm.token)
        assert refused.status_code == 413
        assert refused.json()["errors"][0]["message"] == "This is too large. The limit is 30 MB."


def test_a_throttle_counts_each_visitors_own_address_whatever_they_claim(site):
    dead_link = reverse("accounts:enter", args=["0" * 40])
    claims = dict.fromkeys(("X-Forwarded-For", "X_Forwarded_For", "X-Real-IP"), "127.0.0.3")
    with site.browser("127.0.0.2") as clumsy, site.browser("127.0.0.3") as neighbour:
        for _ in range(DEAD_LINKS.limit):
            assert clumsy.get(dead_link, headers=claims).status_code == 404
        assert clumsy.get(dead_link, headers=claims).status_code == 429
        assert clumsy.get(dead_link).status_code == 429
        assert neighbour.get(dead_link).status_code == 404


def test_only_caddy_is_a_way_in_and_it_sends_plain_http_to_https(site):
    def listening(process):
        sockets = psutil.Process(process.pid).net_connections("tcp")
        return {tuple(each.laddr) for each in sockets if each.status == "LISTEN"}

    assert listening(site.quartel.process) == {("127.0.0.1", site.quartel.port)}
    assert listening(site.caddy) == {("127.0.0.1", site.port), ("127.0.0.1", site.plain_port)}
    typed = f"http://127.0.0.1:{site.plain_port}/join/code/"
    moved = httpx.get(typed, headers={"Host": DOMAIN}, trust_env=False)
    assert moved.headers["Location"] == f"https://{DOMAIN}/join/code/"


def test_pages_name_the_command_as_it_is_typed_on_the_server(site):
    with site.browser() as browser:
        assert "docker compose exec quartel quartel resetpassword" in browser.get("/sign-in/").text


def test_links_stay_out_of_caddys_log_when_quartel_dies(site, table):
    _, ana, campaign = table
    events = f"/api/v1/campaigns/{campaign}/events?one-time-secret"
    with ana.stream("GET", events, headers=ana.token) as stream:
        site.quartel.kill()
        with suppress(httpx.TransportError):
            stream.read()
    status = ana.get("/enter/one-time-secret/").status_code
    is_healthy = site.is_healthy()
    site.start_quartel()
    assert (status, is_healthy) == (502, False)
    assert "one-time-secret" not in (site.folder / "caddy.log").read_text()


def test_after_a_reboot_everyone_is_still_signed_in_and_the_day_has_its_backup(site, table):
    gm, ana, campaign = table
    site.down()
    # The engine starts them in any order, and starts again one that exits.
    assert site.launch_quartel().process.wait(timeout=60) == 1
    site.up()

    assert site.is_healthy()
    assert ana.get(f"/c/{campaign}/").status_code == 200
    wait_until(lambda: "The last one is from" in gm.get("/server/").text)
    assert "All is well" in gm.get("/server/").text
    assert len(list(site.folder.glob("data/backups/daily-*.quartel"))) == 1


def test_an_upgrade_makes_its_backup_in_the_volume(site, table):
    _, ana, campaign = table
    site.quartel.stop()
    site.home.prepare(NEXT_RELEASE)
    site.start_quartel()
    assert len(list(site.folder.glob("data/backups/before-upgrade-*.quartel"))) == 1
    assert ana.get(f"/c/{campaign}/").status_code == 200
