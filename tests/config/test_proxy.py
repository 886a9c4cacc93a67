"""Quartel behind a real nginx with TLS, set up by the block in docs/hosting.md."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import httpx
import pytest
from django.urls import reverse

from campaigns.accounts.links import DEAD_LINKS
from tests.config.play import ROLL
from tests.installation import ROOT, Installation
from tests.live_server import wait_until
from tests.postgres import free_port

pytestmark = pytest.mark.once
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SELF_SIGNED = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
    "-subj /CN=quartel -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)


@dataclass
class Site:
    url: str
    certificate: Path
    demo: dict
    upstream: str
    plain_port: int

    def client(self, source="127.0.0.1", **headers):
        trust = ssl.create_default_context(cafile=self.certificate)
        transport = httpx.HTTPTransport(verify=trust, local_address=source)
        # Shorter than the stream's heartbeat, so an event that nginx holds back is a failure.
        return httpx.Client(base_url=self.url, transport=transport, headers=headers, timeout=15)


def configuration(folder, port, upstream, plain_port):
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
    block = block.replace("listen 80", f"listen 127.0.0.1:{plain_port}")
    block = block.replace("/etc/letsencrypt/live/quartel.example.org", str(folder))
    block = block.replace("http://127.0.0.1:8000", upstream)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    user = "user root;" if os.geteuid() == 0 else ""  # Its usual user cannot enter the folder.
    http = f"http {{ access_log off; {scratch} {block} }}"
    return f"daemon off; {user} pid {folder}/pid; error_log stderr; events {{}} {http}"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_nginx(folder, port, upstream):
    """Gives the port that stands for 80."""
    plain_port = free_port()
    (folder / "nginx.conf").write_text(configuration(folder, port, upstream, plain_port))
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            wait_until(lambda: is_listening(port))
            yield plain_port
        finally:
            nginx.terminate()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not (NGINX and shutil.which("openssl")):
        pytest.skip("nginx or openssl is missing: install them (apt install nginx openssl)")
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    url = f"https://127.0.0.1:{port}"
    subprocess.run(SELF_SIGNED.split(), cwd=folder, check=True, capture_output=True)
    with closing(Installation(folder, QUARTEL_URL=url)) as home:
        demo = home.demo("--rolls", 5)
        upstream = home.serve().url
        with running_nginx(folder, port, upstream) as plain_port:
            yield Site(url, folder / "fullchain.pem", demo, upstream, plain_port)


def test_a_roll_reaches_an_open_stream_through_nginx(site):
    campaign = f"/api/v1/campaigns/{site.demo['campaign']}"
    with (
        site.client(Authorization=f"Bearer {site.demo['gm']['token']}") as gm,
        gm.stream("GET", f"{campaign}/events") as stream,
    ):
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        for _ in range(3):
            rolled = gm.post(f"{campaign}/rolls", json=ROLL).json()
            assert next(events)["id"] == rolled["id"]


def test_signing_in_over_tls_passes_csrf_and_sets_a_secure_cookie(site):
    with site.client(Origin=site.url) as browser:
        page = browser.get("/sign-in/")
        form = {name: site.demo["gm"][name] for name in ("username", "password")}
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        entered = browser.post("/sign-in/", data=form)
    (session,) = [c for c in entered.headers.get_list("Set-Cookie") if c.startswith("sessionid")]
    assert "Secure" in session
    assert page.headers["Strict-Transport-Security"] == "max-age=15552000"  # and no subdomains


def test_plain_http_is_sent_to_the_public_address(site):
    response = httpx.get(f"{site.upstream}/sign-in/", trust_env=False)
    assert response.headers["Location"] == f"{site.url}/sign-in/"


def test_an_address_typed_without_https_is_sent_there(site):
    typed = f"http://127.0.0.1:{site.plain_port}/join/code/"
    assert httpx.get(typed, trust_env=False).headers["Location"] == (
        "https://quartel.example.org/join/code/"
    )


def test_a_link_opened_while_quartel_is_down_stays_out_of_nginxs_log(site, tmp_path, capfd):
    for pem in site.certificate.parent.glob("*.pem"):
        shutil.copy(pem, tmp_path)
    port = free_port()
    with (
        socket.socket() as stopped,
        replace(site, url=f"https://127.0.0.1:{port}").client() as browser,
    ):
        stopped.bind(("127.0.0.1", 0))
        with running_nginx(tmp_path, port, f"http://127.0.0.1:{stopped.getsockname()[1]}"):
            assert browser.get("/enter/one-time-secret/").status_code == 502
    assert "one-time-secret" not in capfd.readouterr().err


def test_quartels_own_limit_on_bodies_holds_behind_nginx(site):
    def upload():
        # nginx closes a connection whose body it left unread, even after saying "keep-alive".
        with site.client(**{"Accept-Language": "en"}) as client:
            return client.post("/api/v1/sheets/parse", content=b"x" * 3_000_000)

    # The refusal races the rest of the body, so one try would prove little.
    answers = [upload() for _ in range(20)]
    assert [answer.status_code for answer in answers] == [413] * 20
    assert answers[0].json()["errors"][0]["message"] == "This is too large. The limit is 2 MB."


def test_a_throttle_counts_each_visitors_own_address_and_not_the_proxys(site):
    dead_link = reverse("accounts:enter", args=["0" * 40])
    with site.client("127.0.0.2") as clumsy, site.client("127.0.0.3") as neighbour:
        statuses = [clumsy.get(dead_link).status_code for _ in range(DEAD_LINKS.limit + 1)]
        disguised = clumsy.get(dead_link, headers={"X-Forwarded-For": "127.0.0.4"})
        assert (statuses[-1], disguised.status_code) == (429, 429)
        assert neighbour.get(dead_link).status_code == 404
