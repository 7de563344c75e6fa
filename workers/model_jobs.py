"""The jobs that run models. Inference always happens outside transactions."""

from django.utils.translation import gettext as _

from annotator import training
from annotator.evaluation import evaluate
from annotator.profiles import Recipe, default_profile
from webapp.jobs.running import Run
from webapp.learning import promotion
from webapp.learning.models import current_model
from webapp.quality import pools
from webapp.quality.status import project_status
from workers.analyst import Analyst
from workers.model_store import archived, proposer_for


def train(run: Run) -> str:
    project = run.project
    if earlier_attempt := project.models.filter(job=run.job).first():
        return earlier_attempt.verdict
    run.progress(_("Reading the gold"), 0, 0)
    pools.redraw(project)
    lesson, recipe = promotion.gather_lesson(project), Recipe(project.profile or default_profile())
    committee = training.train(
        lesson.training, lesson.conventions, recipe, run.progress, lesson.raw
    )
    incumbent = proposer_for(current_model(project), lesson.conventions)
    scores = evaluate(committee, lesson.held_back, run.progress)
    previous = evaluate(incumbent, lesson.held_back, run.progress)
    with archived(committee) as archive:
        return promotion.register(run, lesson, recipe.profile, archive, scores, previous).verdict


def calibrate(run: Run) -> str:
    Analyst(run.project).calibrate(run.progress)
    return project_status(run.project).statement
