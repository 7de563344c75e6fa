from django.utils.translation import gettext as _

from annotator.errors import GaryeoError, quote
from webapp.projects.models import Project


def set_guideline(project: Project, tag: str, note: str = "") -> None:
    """A blank note removes it."""
    with project.locked():
        if tag not in project.conventions.tagset.tags:
            raise GaryeoError(_("%s is not a tag of this project.") % quote(tag))
        project.guidelines.filter(tag=tag).delete()
        if note:
            project.guidelines.create(tag=tag, note=note)


def described_tags(project: Project) -> dict[str, dict[str, str]]:
    """For each tag: its word class, its names and the project's guideline."""
    notes = dict(project.guidelines.values_list("tag", "note"))
    tags = project.conventions.tagset.tags
    return {tag: about | {"guideline": notes.get(tag, "")} for tag, about in tags.items()}
