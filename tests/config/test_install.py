"""What a stranger installs. These tests use the package index."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from django.urls import reverse

from tests.config.play import Play
from tests.config.stand_in_tailscale import NAME
from tests.config.tunnels import browser_at, sign_in, stand_in, submit, with_tailscale
from tests.installation import ROOT
from tests.live_server import wait_until
from tests.rolls.notify.calling import stand_in_push_service
from tests.rolls.notify.push_service import Device

pytestmark = pytest.mark.once
LASTING = f"https://{NAME}"
# Python runs this as it starts, so the installed server's pushes go to the stand-in.
SITECUSTOMIZE = """
import http.client
class ToTheStandIn(http.client.HTTPConnection):
    def __init__(self, host, timeout, context):
        super().__init__(*{address}, timeout=timeout)
http.client.HTTPSConnection = ToTheStandIn
"""


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a new repository, so that uncommitted work is what gets tested."""
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("git is missing, or this is not a clone: install git and clone the project")
    folder = tmp_path_factory.mktemp("repository")
    git = ["git", f"--git-dir={folder}/.git", "-c", "user.name=t", "-c", "user.email=t@invalid"]
    call("git", "init", folder)
    call(*git, f"--work-tree={ROOT}", "add", "--all", cwd=ROOT)
    call(*git, "commit", "--no-gpg-sign", "--message=Test", cwd=folder)
    call(*git, "reset", "--hard", cwd=folder)
    return folder


def pip_install(home, requirement):
    environment = home.folder / "environment"
    programs = environment / ("Scripts" if sys.platform == "win32" else "bin")
    call(sys.executable, "-m", "venv", environment)
    call(programs / "pip", "install", "--no-compile", requirement)
    home.program = [programs / "quartel"]


def assert_plays(server, demo):
    play = Play(demo)
    with play.client(server, demo["players"][0]) as player, server.client() as browser:
        play.roll(player)
        page = browser.get("/", headers={"Accept-Language": "pt-BR"}, follow_redirects=True)
        assert "Pular para o conteúdo" in page.text
        assert browser.get("/static/site/forms.js").status_code == 200
    play.assert_log_holds(server, play.rolls)


def assert_a_restart_loses_nobody(home, demo, *flags):
    """A player signs in at the lasting address and allows notifications. Then the power fails."""
    play, player = Play(demo), demo["players"][0]
    with stand_in_push_service() as push, browser_at(home, LASTING) as browser:
        customization = SITECUSTOMIZE.format(address=push.server_address)
        (home.folder / "sitecustomize.py").write_text(customization)
        with_tailscale(home).variables["PYTHONPATH"] = str(home.folder)
        first = home.serve("--share", "tailscale", *flags)
        wait_until(lambda: LASTING in first.output)
        sign_in(browser, player)
        phone = Device(push)
        assert submit(browser, reverse("notify:subscribe"), **phone.subscription).status_code == 204

        first.kill()
        wait_until(lambda: not (home.folder / "edge.json").exists())
        second = home.serve("--share", "tailscale", *flags)
        wait_until((home.folder / "edge.json").exists)

        assert browser.get("/notifications/").status_code == 200
        with play.client(second) as gm:
            call = {"text": "Um bilhete sob a porta", "calls": [player["character"]]}
            assert gm.post("posts", json=call).status_code == 201

        def is_notified():
            home.sql("UPDATE notify_notification SET due_at = '2000-01-01 00:00:00'")
            return phone.received

        wait_until(is_notified, seconds=60)
        address = phone.received[0]["url"]
        assert address.startswith(f"{LASTING}/c/{demo['campaign']}/")
        assert "Um bilhete sob a porta" in browser.get(address, follow_redirects=True).text
    return second


def test_the_wheel_has_one_top_level_name_and_two_workers_keep_a_game_online(
    install, repository, tmp_path
):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name.split("/")[0] for name in archive.namelist() if "dist-info" not in name}
    assert names == {"quartel"}

    home = install("postgres")
    pip_install(home, wheel)
    assert home.run("--version") == f"Quartel {wheel.name.split('-')[1]}\n"
    demo = home.demo("--rolls", 5)
    assert_plays(assert_a_restart_loses_nobody(home, demo, "--workers", 2), demo)


def test_a_double_click_in_the_zip_serves_and_a_restart_loses_nobody(install, repository):
    home = install(PIP_COMPILE="0")
    download, unzipped = home.folder / "quartel.zip", home.folder / "Área de Trabalho (100% $ó)"
    call("git", "archive", "--output", download, "HEAD", cwd=repository)
    call("unzip", "-q", download, "-d", unzipped)
    batch = (unzipped / "start" / "Quartel-Windows.bat").read_bytes()
    assert batch.count(b"\n") == batch.count(b"\r\n") > 0
    (home.folder / "python3.14").symlink_to(Path(sys.executable).resolve())
    stand_in(home, "browser", "stand_in_browser")
    home.variables |= {"BROWSER": str(home.folder / "browser")}
    home.serving = [unzipped / "start" / "Quartel-macOS.command"]

    server = with_tailscale(home).serve("--share", "tailscale")
    wait_until((home.folder / "opened").exists)
    owners_link = (home.folder / "opened").read_text().strip()
    assert (
        owners_link.startswith(server.url) and f"one-time link:\n    {owners_link}" in server.output
    )
    server.stop()

    assert_a_restart_loses_nobody(home, home.demo("--rolls", 5))
    assert not list(unzipped.rglob("*.sqlite3"))  # So the next download loses no game.


def test_pip_installs_the_git_url_and_it_rolls_outside_the_checkout(install, repository):
    home = install()
    pip_install(home, f"git+{repository.as_uri()}")
    demo = home.demo("--rolls", 5)
    assert_plays(home.serve(), demo)


def test_scripts_run_serves_from_a_fresh_clone_and_installs_only_once(install, repository):
    home = install()
    call("git", "clone", repository, home.folder / "clone")
    home.serving = [sys.executable, home.folder / "clone" / "scripts" / "run"]

    first = home.serve()
    first.stop()
    second = home.serve("--port", first.port)  # So the signal reached the server itself.

    assert "Installing" in first.output
    assert "Installing" not in second.output
