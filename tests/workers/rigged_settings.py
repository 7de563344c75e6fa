"""The product's settings for real processes, with the traps of `rig` laid in them."""

from webapp.settings import *  # noqa: F403
from webapp.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.workers.rig.Rig"]
PASSWORD_HASHERS = ["tests.workers.rig.QuickHasher"]
