"""Filling a project with made-up proposals, to measure storage without waiting for a model.

Import this only once Django is set up.
"""

import random

from annotator import corpus
from annotator.corpus import Candidate, Evidence
from annotator.trials import Trials
from webapp import bulk
from webapp.corpus.loading import load_by_id
from webapp.jobs.models import FILES_QUEUE, Job
from webapp.jobs.running import run_waiting
from webapp.learning import proposals
from webapp.projects.models import Project
from webapp.quality import policy, pools
from workers.handlers import HANDLERS

_CALIBRATION_EOJEOLS = 20_000
_TAGS = ("NNG", "NNP", "MAG", "XR", "VV")


def _proposal(surface: str, chance: random.Random) -> corpus.Eojeol:
    confidence = 1 - chance.random() ** 8
    candidates = [
        Candidate(
            ((surface[:-1] or surface, tag), (surface[-1], "JX")), confidence / 10**rank, rank
        )
        for rank, tag in enumerate(_TAGS)
    ]
    evidence = Evidence(
        chance.random() < confidence, chance.uniform(0, 16) * confidence, confidence
    )
    return corpus.Eojeol(surface, candidates, evidence=evidence)


def _trials(chance: random.Random) -> Trials:
    def pair() -> tuple[corpus.Eojeol, corpus.Eojeol]:
        proposal = _proposal("낱말", chance)
        is_right = chance.random() < proposal.confidence
        return corpus.Eojeol.gold("낱말", proposal.candidates[not is_right].analysis), proposal

    return Trials.of([pair() for _ in range(10)] for _ in range(_CALIBRATION_EOJEOLS // 10))


def import_waiting(project: Project) -> None:
    """Run its imports in this process, and drop the analysis that they ask for."""
    run_waiting(project.id, FILES_QUEUE, HANDLERS)
    project.jobs.filter(status=Job.Status.QUEUED).delete()


def analyse(project: Project) -> None:
    """Give it a model without a file, a calibration, and that model's proposals."""
    chance = random.Random(0)
    trials = _trials(chance).to_json()
    model = project.models.create(
        number=1,
        is_current=True,
        trained_on=[],
        training_eojeols=0,
        scores={},
        previous_scores={},
        trials=trials,
        scored_on_model_labels=False,
        promoted=True,
    )
    project.calibrations.create(
        model=model, document_ids=[], sentence_ids=[], dictionary_version=0, trials=trials
    )
    # So that the first decisions do not start real training.
    Project.objects.filter(id=project.id).update(checked_at_training=10**9)
    pools.redraw(project)
    policy.refresh_rules(project)
    basis = proposals.current_basis(project)
    for ids in bulk.id_batches(project.sentences.all(), 500):
        made = {
            id: [_proposal(surface, chance) for surface in sentence.surfaces]
            for id, sentence in load_by_id(ids).items()
        }
        proposals.store(project, basis, made)
    run_waiting(project.id, FILES_QUEUE, HANDLERS)
