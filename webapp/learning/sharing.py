"""Models leaving their project: as a download, or as the start of another project."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django.utils.translation import gettext as _

from annotator.errors import GaryeoError
from webapp.accounts.models import User
from webapp.errors import MissingError
from webapp.files import download
from webapp.learning import promotion
from webapp.learning.models import Model
from webapp.projects.models import Project, Role
from webapp.projects.setup import choose_conventions, create_project


def download_model(model: Model) -> FileResponse:
    if not model.file:
        raise MissingError(_("This model's file has been deleted."))
    return download(model.file, f"model-{model.number}.zip")


def models_to_start_from(user: User) -> QuerySet[Model]:
    """A model holds its project's words, so only that project's managers may pass it on."""
    managed = user.memberships.filter(role=Role.MANAGER, active=True).values("project")
    models = Model.objects.filter(project__in=managed).exclude(file="")
    return models.select_related("project").defer("scores", "previous_scores", "trials")


@transaction.atomic
def start_project(
    user: User, name: str, tagset: str = "", ha_past: str = "", start_from: int | None = None
) -> Project:
    project = create_project(user, name, tagset, ha_past)
    if start_from is None:
        return project
    source = models_to_start_from(user).filter(id=start_from).first()
    if source is None:
        raise GaryeoError(_("You manage no project with such a model."))
    conventions = source.project.conventions
    if tagset not in ("", conventions.tagset.name) or ha_past not in ("", conventions.ha_past):
        raise GaryeoError(_("That model has another tag set or spelling."))
    with project.locked():
        choose_conventions(project, conventions)
    promotion.use(_copy(source, project))
    return project


def _copy(source: Model, project: Project) -> Model:
    """Its scores stay behind: they say nothing about the new project's text."""
    verdict = _("Copied from model {number} of “{project}”.")
    model = Model(
        project=project,
        copied_from=source,
        number=1,
        profile=source.profile,
        members=source.members,
        trained_on=[],
        training_eojeols=source.training_eojeols,
        scores={},
        previous_scores={},
        trials={},
        scored_on_model_labels=False,
        promoted=True,
        verdict=verdict.format(number=source.number, project=source.project.name),
    )
    with source.file.open("rb") as file:
        model.file.save("model.zip", file)
    return model
