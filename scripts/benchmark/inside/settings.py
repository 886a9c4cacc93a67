"""Production's settings, with the floor's route in front of the product's."""

from config.settings import *  # noqa: F403

ROOT_URLCONF = "scripts.benchmark.inside.floor"
