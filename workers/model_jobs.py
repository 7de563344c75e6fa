"""The jobs that run models. Inference always happens outside transactions."""

from django.utils.translation import gettext as _

from annotator import training
from annotator.evaluation import evaluate, outcomes
from annotator.profiles import Recipe, default_profile
from annotator.progress import in_steps
from webapp.corpus.loading import load_by_id, load_sentences
from webapp.corpus.tallies import totals
from webapp.jobs.running import Run
from webapp.learning import promotion, proposals
from webapp.learning.models import current_model
from webapp.quality import policy, pools
from webapp.quality.status import project_status
from workers.model_store import archived, proposer_for

_BATCH_SENTENCES = 150


def analyse(run: Run) -> str:
    project = run.project
    model, conventions = current_model(project), project.conventions
    run.progress(_("Loading the model"), 0, 0)
    pools.redraw(project)
    # First, so that sentences are judged by the new model's own threshold as they are stored.
    if not policy.calibration_is_current(project):
        _score_calibration_pool(run)
    outdated = proposals.outdated(project, model).order_by("-pool", "priority")
    ids = list(outdated.values_list("id", flat=True))
    for step in in_steps(ids, _BATCH_SENTENCES, _("Analysing"), run.progress):
        sentences = load_by_id(step)
        proposed = proposer_for(model, conventions).propose(list(sentences.values()))
        if not proposals.store(
            project, model, conventions, dict(zip(sentences, proposed, strict=True))
        ):
            return _("Stopped, because the model or the conventions changed.")
    proposals.mark_if_complete(project, model)
    return _("Analysed {sentences:,} sentences. {queued:,} eojeols are to review.").format(
        sentences=len(ids), queued=totals(project.documents.to_annotate()).queued
    )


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
    _score_calibration_pool(run)
    return project_status(run.project).statement


def _score_calibration_pool(run: Run) -> None:
    project = run.project
    model, ids = current_model(project), policy.sample_to_score(project)
    if model and ids:
        results = outcomes(
            proposer_for(model, project.conventions), load_sentences(ids), run.progress
        )
        policy.record_calibration(project, model, ids, results)
