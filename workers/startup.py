"""What every command that needs the application does first."""

import os

import django


def load_django() -> None:
    # Not DJANGO_SETTINGS_MODULE, which a shell may hold for some other project.
    os.environ["DJANGO_SETTINGS_MODULE"] = os.environ.get("GARYEO_SETTINGS") or "webapp.settings"
    django.setup()
