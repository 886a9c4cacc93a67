"""`service` and the launchers, with a home of their own and stand-ins for the system."""

import os
import plistlib
import pty
import re
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import httpx
import pytest
from django.core.management import CommandError

from config.serving import network
from config.serving.flags import Flags
from config.serving.service.job import Job, job_for
from config.serving.service.launchd import Launchd
from config.serving.service.systemd import Systemd
from config.serving.service.windows import TaskScheduler
from tests.config.stand_in_tailscale import NAME
from tests.config.test_proxy import is_listening
from tests.config.tunnels import stand_in, with_tailscale
from tests.installation import ROOT, Server
from tests.live_server import wait_until

pytestmark = pytest.mark.once
AWKWARD = 'Área d\'Ávila & 100%h $HOME "1"'
JOB = Job(
    f"/opt/{AWKWARD}/bin/python",
    [f"/opt/{AWKWARD}/manage.py", "serve", "--share", "tailscale"],
    {"QUARTEL_DATA_DIR": f"/srv/{AWKWARD}", "DATABASE_URL": "postgres://q:a%40\\b@db/q"},
    Path(f"/srv/{AWKWARD}/quartel.log"),
)


@pytest.fixture
def laptop(with_demo):
    """An installation whose PATH has only stand-ins, so that no real service can be installed."""
    home, _play = with_demo()
    home.data = home.data.rename(home.folder / AWKWARD)
    for program in ("systemctl", "loginctl", "launchctl", "schtasks"):
        stand_in(home, program, "stand_in_managers")
    stand_in(home, "browser", "stand_in_browser")
    with_tailscale(home)
    home.variables = {k: v for k, v in home.variables.items() if not k.startswith("XDG_")} | {
        "HOME": str(home.folder),
        "PATH": str(home.folder),
        "BROWSER": str(home.folder / "browser"),
        "QUARTEL_DATA_DIR": AWKWARD,
    }
    act_as(home, "Linux")
    yield home
    with suppress(FileNotFoundError, ProcessLookupError):
        os.kill(service_process(home), signal.SIGTERM)


def act_as(home, system):
    home.prepare(
        "import types; from config.serving.service import systems",
        f"systems.platform = types.SimpleNamespace(system=lambda: {system!r})",
    )


def service_process(home):
    return int((home.folder / "service.pid").read_text())


def port_in(output):
    return int(re.search(r"http://127.0.0.1:(\d+)", output)[1])


def unit_of(home):
    return home.folder / ".config/systemd/user/quartel.service"


def opened(home):
    return (home.folder / "opened").read_text().split() if (home.folder / "opened").exists() else []


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is missing: see .ci/run")


@pytest.mark.parametrize("system", ["Linux", "Darwin", "Windows"])
def test_the_service_serves_the_same_games_in_the_same_language_until_it_is_removed(laptop, system):
    act_as(laptop, system)
    said = laptop.run(
        "service", "install", "--port", 0, "--share", "tailscale", "--language", "pt-br"
    )

    assert f"https://{NAME}" in said and str(laptop.data / "quartel.log") in said
    owners_link = re.search(r"^ +(http://127\S+)", said, re.MULTILINE)[1]
    assert httpx.get(owners_link, trust_env=False, timeout=60).status_code == 200
    assert f"Os dados ficam em {laptop.data}" in (laptop.data / "quartel.log").read_text()

    assert "Its data is kept" in laptop.run("service", "remove")
    wait_until(lambda: not is_listening(port_in(said)))
    written = ("*.service", "*.plist", "*.pyw")
    assert not [path for pattern in written for path in laptop.folder.rglob(pattern)]


def test_an_upgrade_waits_for_the_old_server_to_let_go_of_the_data(monkeypatch, tmp_path):
    looks = iter([True, True, False])
    monkeypatch.setattr("config.serving.service.manager.running_address", str)
    monkeypatch.setattr("config.serving.service.manager.is_data_in_use", lambda: next(looks))
    monkeypatch.setattr(Systemd, "paths", lambda self: [tmp_path / "quartel.service"])
    monkeypatch.setattr(Systemd, "stop", lambda self: None)
    (tmp_path / "quartel.service").touch()
    Systemd().remove()
    assert list(looks) == []


def test_installing_again_replaces_the_service_unless_the_new_one_cannot_start(laptop):
    shown = laptop.run("service", "show", "--port", 0)
    assert not unit_of(laptop).exists() and not (laptop.folder / "calls").exists()
    first = laptop.run("service", "install", "--port", 0)
    assert unit_of(laptop).read_text() == shown
    assert unit_of(laptop).stat().st_mode & 0o077 == 0
    assert "loginctl enable-linger" in (laptop.folder / "calls").read_text()

    (laptop.folder / "loginctl.fails").touch()
    second = laptop.run("service", "install", "--port", 0, "--share", "tailscale")
    assert "sudo loginctl enable-linger" in second
    assert is_listening(port_in(second)) and not is_listening(port_in(first))

    with network.listen("127.0.0.1", 0) as other:
        assert "is in use" in laptop.refusal("service", "install", "--port", other.getsockname()[1])
    assert '"tailscale"' in unit_of(laptop).read_text()
    os.kill(service_process(laptop), 0)


def test_where_systemd_does_not_answer_the_cause_is_quoted_and_nothing_is_left(laptop):
    (laptop.folder / "systemctl.fails").touch()
    assert "Failed to connect to bus" in laptop.refusal("service", "install", "--port", 0)
    assert not unit_of(laptop).exists()


def test_systemd_reads_awkward_paths_as_they_were_meant(tmp_path):
    (unit,) = Systemd().files(JOB)
    (tmp_path / unit.path.name).write_text(unit.text)
    command = [tool("systemd-analyze"), "--user", "verify", tmp_path / unit.path.name]
    variables = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "LANG": "C.UTF-8"}

    def verify(level):
        environment = variables | {"SYSTEMD_LOG_LEVEL": level}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    assert "quartel" not in verify("info").stderr
    read = verify("debug").stdout
    assert all(f"Environment: {name}={value}\n" in read for name, value in JOB.variables.items())
    assert f"StandardOutputFileToAppend: {JOB.log}\n" in read
    assert "100%h" in re.search("Command Line: .*", read)[0]
    assert "Restart: always" in read


def test_libplist_reads_the_agent_as_it_was_meant():
    (agent,) = Launchd().files(JOB)
    command = [tool("plistutil"), "--infile", "-", "--format", "bin"]
    binary = subprocess.run(command, input=agent.text.encode(), capture_output=True, check=True)
    read = plistlib.loads(binary.stdout, fmt=plistlib.FMT_BINARY)
    assert read["ProgramArguments"] == [JOB.python, *JOB.arguments]
    assert read["EnvironmentVariables"] == JOB.variables
    assert read["KeepAlive"] is read["RunAtLoad"] is True


def test_a_mac_is_told_to_move_quartel_out_of_downloads(settings):
    settings.BASE_DIR = Path.home() / "Downloads" / "quartel-main"
    with pytest.raises(CommandError, match="quartel-main"):
        Launchd().files(job_for(Flags()))


def test_the_windows_task_has_no_window_and_outlasts_three_days_and_a_pulled_plug():
    python = r"C:\Users\Zé & Cia\quartel\.venv\Scripts\python.exe"
    task, _script = TaskScheduler().files(Job(python, JOB.arguments, JOB.variables, JOB.log))
    root = ElementTree.fromstring(task.text.encode(task.encoding))
    read = {each.tag.partition("}")[2]: each.text for each in root.iter()}
    assert read["Command"] == r'"C:\Users\Zé & Cia\quartel\.venv\Scripts\pythonw.exe"'
    assert (read["ExecutionTimeLimit"], read["StopIfGoingOnBatteries"]) == ("PT0S", "false")


def test_a_line_break_in_a_setting_cannot_become_a_line_of_the_unit(monkeypatch):
    monkeypatch.setenv("QUARTEL_HOSTS", "a\nRestart=no")
    with pytest.raises(CommandError, match="Restart=no"):
        job_for(Flags())


def double_click(home, answer):
    """Runs what a launcher does, at a terminal where the answer is typed."""
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    log = home.folder / f"click-{len(home._servers)}.log"
    with log.open("w") as output:
        streams = {"stdin": terminal, "stdout": output, "stderr": output}
        command = [*home.program, "launch", "--port", "0"]
        process = subprocess.Popen(command, cwd=home.folder, env=home.variables, **streams)
    os.close(terminal)
    home._servers.append(Server(process, log))
    return home._servers[-1]


def test_a_second_double_click_opens_the_browser_and_the_next_evening_enter_is_enough(laptop):
    first = double_click(laptop, "talvez\n2").ready()
    wait_until(lambda: opened(laptop))
    second = double_click(laptop, "")
    assert second.process.wait(60) == 0 and "already running" in second.output
    assert [each.startswith(f"{first.url}/set-up/") for each in opened(laptop)] == [True, True]

    first.stop()
    assert f"https://{NAME}" in double_click(laptop, "").ready().output


def test_answering_3_keeps_the_game_online_until_another_answer_ends_that(laptop):
    installing = double_click(laptop, "3")
    assert installing.process.wait(120) == 0, installing.output
    assert opened(laptop)[0].startswith(f"http://127.0.0.1:{port_in(installing.output)}/")
    service = service_process(laptop)

    assert double_click(laptop, "").process.wait(60) == 0
    assert (service_process(laptop), len(opened(laptop))) == (service, 2)

    in_the_window = double_click(laptop, "2")
    wait_until(lambda: "Ctrl+C" in in_the_window.output, seconds=60)
    assert not unit_of(laptop).exists()


def test_a_mac_with_only_an_old_python_is_told_in_both_languages_where_to_get_one(tmp_path):
    for name in ("python3.14", "python3.13", "python3.12", "python3.11", "python3"):
        (tmp_path / name).symlink_to("/bin/false")
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    launcher = ROOT / "start" / "Quartel-macOS.command"
    result = subprocess.run(launcher, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert result.returncode == 1
    assert all(each in result.stdout for each in ("Instale o", "Install Python", "python.org"))
