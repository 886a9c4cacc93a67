"""A scheduled task, for Windows."""

import getpass
import os
from pathlib import Path, PureWindowsPath
from xml.sax.saxutils import escape

import platformdirs
from django.utils.translation import gettext as _

from config.serving.service.job import Job
from config.serving.service.manager import File, Manager, attempt, require

# A task can set no variable and keep no log, so it runs this script, which does both.
_SCRIPT = """\
import os
import runpy
import sys

os.environ.update({variables!r})
sys.stdout = sys.stderr = open({log!r}, "a", buffering=1, encoding="utf-8")
sys.argv = {arguments!r}
runpy.run_path(sys.argv[0], run_name="__main__")
"""
# Windows retries only a task that failed to start. So the task is also started every minute, which
# does nothing while it runs. By default a task would stop on battery, or after three days.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>Quartel</Description>
  </RegistrationInfo>
  <Triggers>
    <LogonTrigger>
      <UserId>{user}</UserId>
    </LogonTrigger>
    <TimeTrigger>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
      <Repetition>
        <Interval>PT1M</Interval>
      </Repetition>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <UserId>{user}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>"{python}"</Command>
      <Arguments>"{script}"</Arguments>
    </Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Manager):
    def paths(self) -> list[Path]:
        folder = platformdirs.user_data_path("quartel", False)
        return [folder / "task.xml", folder / "task.pyw"]

    def files(self, job: Job) -> list[File]:
        task_path, script_path = self.paths()
        windowless = PureWindowsPath(job.python).with_name("pythonw.exe")
        user = "\\".join(filter(None, [os.environ.get("USERDOMAIN"), getpass.getuser()]))
        task = _TASK.format(
            user=escape(user), python=escape(str(windowless)), script=escape(str(script_path))
        )
        script = _SCRIPT.format(variables=job.variables, log=str(job.log), arguments=job.arguments)
        return [File(task_path, task, "utf-16"), File(script_path, script)]

    def start(self) -> str:
        require("schtasks", "/Create", "/F", "/TN", _name(), "/XML", self.paths()[0])
        require("schtasks", "/Run", "/TN", _name())
        return _("Quartel now starts when you log in to this computer, and again after a crash.")

    def stop(self) -> None:
        attempt("schtasks", "/Change", "/TN", _name(), "/DISABLE")
        attempt("schtasks", "/End", "/TN", _name())
        attempt("schtasks", "/Delete", "/F", "/TN", _name())


def _name() -> str:
    """Names the task after its user, since all users' tasks share one list."""
    return f"Quartel ({getpass.getuser()})"
