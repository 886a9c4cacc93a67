"""What a stranger installs. These tests use the package index."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.config.play import Play
from tests.installation import ROOT

pytestmark = pytest.mark.once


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


def test_the_wheel_has_one_top_level_name_and_rolls_with_two_workers(install, repository, tmp_path):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name.split("/")[0] for name in archive.namelist() if "dist-info" not in name}
    assert names == {"quartel"}

    home = install("postgres")
    pip_install(home, wheel)
    assert home.run("--version") == f"Quartel {wheel.name.split('-')[1]}\n"
    demo = home.demo("--rolls", 5)
    assert_plays(home.serve("--workers", 2), demo)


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
