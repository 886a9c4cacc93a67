"""What systemd, launchd and Windows' Task Scheduler have in common."""

import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.serving.running import is_data_in_use, running_address, wait_for
from config.serving.service.job import Job

STOP_SECONDS = 20


class File(NamedTuple):
    path: Path
    text: str
    encoding: str = "utf-8"


class Manager(ABC):
    @abstractmethod
    def paths(self) -> list[Path]: ...

    @abstractmethod
    def files(self, job: Job) -> list[File]: ...

    @abstractmethod
    def start(self) -> str:
        """Starts the service now and from now on. Returns what the host should know of that."""

    @abstractmethod
    def stop(self) -> None:
        """Stops the service for good. It may be stopped, or unknown to the system, already."""

    @property
    def is_installed(self) -> bool:
        return all(path.exists() for path in self.paths())

    def install(self, job: Job, prepare: Callable[[], None]) -> str:
        """Stops any earlier service, prepares, and starts this one. A failure undoes it all."""
        files = self.files(job)
        earlier = {path: path.read_bytes() for path in self.paths()} if self.is_installed else {}
        self.remove()
        try:
            prepare()
            return self._start_with({file.path: file.text.encode(file.encoding) for file in files})
        except BaseException:
            self.remove()
            if earlier:
                self._start_with(earlier)
            raise

    def _start_with(self, contents: dict[Path, bytes]) -> str:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # It may hold the database's password.
            path.write_bytes(content)
        return self.start()

    def remove(self) -> None:
        if self.is_installed:
            self.stop()
            wait_for(lambda: not (running_address() or is_data_in_use()), STOP_SECONDS)
        for path in self.paths():
            path.unlink(missing_ok=True)


def attempt(*command: object) -> str | None:
    """Runs one of the system's commands. Returns None if it worked, and else what it said."""
    try:
        result = subprocess.run(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        return str(error)
    return (result.stdout + result.stderr).strip() if result.returncode else None


def require(*command: object) -> None:
    if (said := attempt(*command)) is not None:
        message = _("Quartel was not set to start by itself, because %(program)s failed: %(cause)s")
        raise CommandError(message % {"program": command[0], "cause": said})
