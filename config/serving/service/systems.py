import platform

from config.serving.service.launchd import Launchd
from config.serving.service.manager import Manager
from config.serving.service.systemd import Systemd
from config.serving.service.windows import TaskScheduler

_MANAGERS: dict[str, type[Manager]] = {"Darwin": Launchd, "Windows": TaskScheduler}


def this_systems_manager() -> Manager:
    return _MANAGERS.get(platform.system(), Systemd)()
