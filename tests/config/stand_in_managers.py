"""Stands in for `systemctl`, `loginctl`, `launchctl` and `schtasks`, and installs nothing.

Each runs what its file describes, with none of the caller's variables. `calls` lists each call,
`service.pid` names the running service, and a program fails while `NAME.fails` exists.
"""

import os
import plistlib
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

PID = Path("service.pid")


def run(command, variables, log):
    with open(log, "a") as output:  # noqa: PTH123
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        service = subprocess.Popen(command, cwd="/", env=variables, **streams)
    PID.write_text(str(service.pid))


def stop():
    with suppress(FileNotFoundError, ProcessLookupError):
        os.kill(int(PID.read_text()), signal.SIGTERM)
    PID.unlink(missing_ok=True)


def run_unit():
    unit = Path(os.environ["HOME"], ".config/systemd/user/quartel.service").read_text()
    lines = [line.partition("=") for line in unit.replace("%%", "%").splitlines()]
    settings = {name: value for name, _, value in lines}
    pairs = [shlex.split(value)[0] for name, _, value in lines if name == "Environment"]
    run(
        shlex.split(settings["ExecStart"].replace("$$", "$")),
        dict(pair.split("=", 1) for pair in pairs),
        settings["StandardOutput"].removeprefix("append:"),
    )


def run_agent(path):
    agent = plistlib.loads(Path(path).read_bytes())
    run(agent["ProgramArguments"], agent["EnvironmentVariables"], agent["StandardOutPath"])


def run_task():
    script = ElementTree.parse("task.xml").find(".//{*}Arguments").text.strip('"')
    run([sys.executable, script], {}, os.devnull)


def main():
    program = Path(sys.argv[0]).name
    with Path("calls").open("a") as calls:
        print(program, *sys.argv[1:], file=calls)
    if Path(f"{program}.fails").exists():
        sys.exit("Failed to connect to bus: No medium found")
    match [program, *sys.argv[1:]]:
        case ["systemctl", "--user", "enable", "--now", "quartel.service"]:
            run_unit()
        case ["launchctl", "bootstrap", _, path]:
            run_agent(path)
        case ["schtasks", "/Create", *_, "/XML", path]:
            Path("task.xml").write_bytes(Path(path).read_bytes())
        case ["schtasks", "/Run", *_]:
            run_task()
        case [_, "--user", "disable", "--now", _] | [_, "bootout", _] | [_, "/End", *_]:
            stop()
        case ["launchctl", "print", _]:
            sys.exit(not PID.exists())
