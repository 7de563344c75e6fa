"""When training starts."""

from django.utils.translation import gettext as _

from annotator.errors import GaryeoError
from webapp.accounts.models import User
from webapp.corpus.models import Pool, Sentence
from webapp.corpus.tallies import totals
from webapp.jobs.lifecycle import enqueue
from webapp.jobs.models import Job
from webapp.learning.models import current_model
from webapp.learning.proposals import outdated
from webapp.projects.models import Project

SEED_SENTENCES = 100
# Each doubling of the checked eojeols gains about as much as the last, so training at doublings
# costs at most twice the final run.
_GROWTH = 2


def start_training(project: Project, user: User | None = None, profile: str | None = None) -> Job:
    """A profile that is given also serves for later training."""
    checked = totals(project.documents.visible()).decided
    if not checked:
        raise GaryeoError(_("There is nothing to train on. Review some sentences or upload gold."))
    with project.locked():
        project.checked_at_training = checked
        project.profile = project.profile if profile is None else profile
        project.save(update_fields=["checked_at_training", "profile"])
        return enqueue(project, Job.Kind.TRAINING, user)


def after_sentence_finished(project: Project, sentence: Sentence) -> None:
    """Call with the project locked."""
    if sentence.pool == Pool.CALIBRATION:
        pool = project.sentences.to_annotate().filter(pool=Pool.CALIBRATION)
        if not pool.exclude(waiting=0, queued=0).exists():
            enqueue(project, Job.Kind.CALIBRATION)
    elif _training_is_due(project):
        start_training(project)


def analyse_if_outdated(project: Project, sentence_id: int) -> None:
    """Call with the project locked. New models pass over sentences that are decided in full."""
    if outdated(project, current_model(project)).filter(id=sentence_id).exists():
        project.analysed_by = None
        project.save(update_fields=["analysed_by"])
        enqueue(project, Job.Kind.ANALYSIS)


def _training_is_due(project: Project) -> bool:
    counts = totals(project.documents.visible())
    if not project.checked_at_training:
        return counts.finished_sentences >= SEED_SENTENCES
    # A new model queues some eojeols that the old one accepted. Near the end, that outweighs it.
    is_worth_it = counts.queued > counts.decided / _GROWTH
    return is_worth_it and counts.decided >= _GROWTH * project.checked_at_training
