"""The analysis job. Every idle worker of the models queue takes part in it."""

import logging
from collections.abc import Sequence
from functools import partial

from django.db import Error as DatabaseFailure
from django.utils.translation import gettext as _

from annotator.corpus import Candidate, Eojeol, Evidence, Reason
from annotator.notation import UNTAGGED
from annotator.text import raw_sentence, reading
from webapp.corpus.loading import load_by_id
from webapp.jobs import sharing
from webapp.jobs.models import Job
from webapp.jobs.running import Run
from webapp.learning.models import current_model
from webapp.projects.models import Project
from workers.analyst import Analyst
from workers.model_store import proposer_for

Proposals = dict[int, list[Eojeol]]

PORTION_SENTENCES = 150
_PLAIN_SENTENCE = "비가 온다."
_UNANALYSABLE = "NA"

logger = logging.getLogger(__name__)


def analyse(run: Run) -> str:
    analyst = Analyst(run.project)
    run.progress(_("Loading the model"), 0, 0)
    analyst.prepare(run.progress)
    ids = analyst.outdated_ids()
    work = partial(_analyse_portion, run.project, analyst)
    if not sharing.lead(run, _("Analysing"), ids, PORTION_SENTENCES, work):
        return _("Stopped, because the model or the conventions changed.")
    return analyst.finish(len(ids))


def work_for(job: Job) -> sharing.Work:
    return partial(_analyse_portion, job.project, Analyst(job.project))


def _analyse_portion(project: Project, analyst: Analyst, ids: list[int], is_deadly: bool) -> bool:
    proposals = _leave_to_people(project, ids) if is_deadly else _propose(project, analyst, ids)
    return analyst.store(proposals)


def _propose(project: Project, analyst: Analyst, ids: Sequence[int]) -> Proposals:
    """Halves a batch that fails, until the sentence at fault stands alone."""
    try:
        return analyst.propose(ids)
    except DatabaseFailure:
        raise
    except Exception as error:
        # Only its name is kept, because the traceback holds the failed batch's tensors.
        cause = type(error).__name__
    if len(ids) == 1:
        return _leave_to_people(project, ids, cause)
    middle = len(ids) // 2
    return _propose(project, analyst, ids[:middle]) | _propose(project, analyst, ids[middle:])


def _leave_to_people(project: Project, ids: Sequence[int], cause: str = "a crash") -> Proposals:
    # A model that fails on this too is itself at fault. That must fail the job, not fill the queue.
    proposer = proposer_for(current_model(project), project.conventions)
    proposer.propose([raw_sentence(_PLAIN_SENTENCE)])
    logger.warning("Sentence %s goes to people unanalysed, after %s", *ids, cause)
    tag = _UNANALYSABLE if _UNANALYSABLE in project.conventions.tagset.tags else UNTAGGED
    return {
        id: [_unanalysed(surface, tag) for surface in sentence.surfaces]
        for id, sentence in load_by_id(ids).items()
    }


def _unanalysed(surface: str, tag: str) -> Eojeol:
    return Eojeol(
        surface,
        [Candidate(((reading(surface), tag),), 0.0)],
        review=True,
        reasons=Reason.ODD_TEXT,
        evidence=Evidence(agreed=False, gap=0.0, confidence=0.0),
    )
