"""Stand-in programs for an installation, and browsers that reach it through a tunnel."""

import json
import os
import re
import sys

import httpx
from django.urls import reverse

from tests.installation import ROOT


def stand_in(home, name, module):
    """Makes a program in the installation's folder, which runs that module's `main` there."""
    program = home.folder / name
    program.write_text(
        f"#!{sys.executable} -I\nimport os, sys\nsys.path.insert(0, {str(ROOT)!r})\n"
        f"os.chdir({str(home.folder)!r})\nfrom tests.config.{module} import main\nmain()\n"
    )
    program.chmod(0o755)


def with_tailscale(home, **state):
    stand_in(home, "tailscale", "stand_in_tailscale")
    home.variables["PATH"] = f"{home.folder}{os.pathsep}{os.environ['PATH']}"
    set_tailscale(home, **state)
    return home


def set_tailscale(home, **state):
    draft = home.folder / "tailscale.draft"
    draft.write_text(json.dumps(state))
    draft.replace(home.folder / "tailscale.json")


def edge_of(home):
    return json.loads((home.folder / "edge.json").read_text())


def browser_at(home, address, number=1):
    """A browser at the tunnel's address, from 203.0.113.`number`."""

    class ToTheEdge(httpx.HTTPTransport):
        def handle_request(self, request):
            url = httpx.URL(edge_of(home)["url"]).copy_with(raw_path=request.url.raw_path)
            again = httpx.Request(request.method, url, headers=request.headers)
            again.stream, again.extensions = request.stream, request.extensions
            return super().handle_request(again)

    transport = ToTheEdge(local_address=f"127.0.0.{number}")
    headers = {"Origin": address, "Accept-Language": "en"}
    return httpx.Client(base_url=address, transport=transport, headers=headers, timeout=60)


def submit(browser, path, **fields):
    return browser.post(path, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"], **fields})


def sign_in(browser, person):
    browser.get("/sign-in/")
    return submit(browser, "/sign-in/", username=person["username"], password=person["password"])


def invitation_link(gm, campaign):
    made = submit(gm, reverse("campaigns:invite", args=[campaign]), role="player", days=7)
    return re.search(r'data-copy="(.*?)"', gm.get(made.headers["Location"]).text)[1]
