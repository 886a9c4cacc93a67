"""`manage.py` under the benchmark's settings, with one more command: `seed`."""

import os
import sys

import django
from django.core.management import call_command, execute_from_command_line

os.environ["DJANGO_SETTINGS_MODULE"] = "scripts.benchmark.inside.settings"
django.setup()

from scripts.benchmark.inside.seeding import Seed  # noqa: E402

if sys.argv[1] == "seed":
    call_command(Seed(), *sys.argv[2:])
else:
    execute_from_command_line(sys.argv)
