from django.apps import AppConfig
from django.utils.translation import gettext

from annotator.translation import translate_with


class ProjectsConfig(AppConfig):
    name = "webapp.projects"

    def ready(self) -> None:
        translate_with(gettext)
