"""Storing a model's proposals. People's decisions are never touched."""

from collections.abc import Mapping

from django.db.models import Q

from annotator import corpus
from annotator.conventions import Conventions
from annotator.corpus import NO_REASON
from annotator.notation import format_analysis
from annotator.text import raw_sentence
from webapp import bulk
from webapp.corpus.interning import intern
from webapp.corpus.models import (
    EVIDENCE_FIELDS,
    Eojeol,
    Proposal,
    Sentence,
    SentenceQuerySet,
)
from webapp.corpus.tallies import recount
from webapp.fields import pack
from webapp.learning.models import Model, current_model
from webapp.projects.models import Project
from webapp.quality.judging import POOL_REASONS, state_for
from webapp.review.ordering import teaching_priority

_NO_EVIDENCE = (None,) * len(EVIDENCE_FIELDS)


def outdated(project: Project, model: Model | None) -> SentenceQuerySet:
    """Sentences with an undecided eojeol that `model` has not analysed."""
    undecided = Q(waiting__gt=0) | Q(queued__gt=0) | Q(accepted__gt=0)
    current = Q(proposals_current=True, proposal__model=model)
    return project.sentences.to_annotate().filter(undecided).exclude(current)


def store(
    project: Project,
    model: Model | None,
    conventions: Conventions,
    proposals: Mapping[int, list[corpus.Eojeol]],
) -> bool:
    """False if the model or the conventions have changed since; a later job then does the work."""
    packed = {id: _pack(eojeols) for id, eojeols in proposals.items()}
    with project.locked():
        if (current_model(project), project.conventions) != (model, conventions):
            return False
        # A sentence whose text was corrected meanwhile has a job of its own waiting.
        texts = Sentence.objects.filter(id__in=proposals).values_list("id", "text")
        ids = [
            id
            for id, text in texts
            if raw_sentence(text).surfaces == [eojeol.surface for eojeol in proposals[id]]
        ]
        queued = _update_eojeols(project, {id: proposals[id] for id in ids})
        Proposal.objects.filter(sentence_id__in=ids).delete()
        rows = [(id, model and model.id, packed[id]) for id in ids]
        bulk.insert(Proposal, ("sentence", "model", "candidates"), rows)
        Sentence.objects.filter(id__in=ids).update(proposals_current=True)
        # Before the first model, the order stays random: that is the seed.
        if model:
            priorities = [(teaching_priority(eojeols), id) for id, eojeols in queued.items()]
            bulk.update(Sentence, ("priority",), priorities)
        recount(ids)
    return True


def _update_eojeols(
    project: Project, proposals: Mapping[int, list[corpus.Eojeol]]
) -> dict[int, list[corpus.Eojeol]]:
    """Returns each sentence's queued eojeols."""
    rules = project.rules
    ids = intern(project, (eojeol.analysis for eojeols in proposals.values() for eojeol in eojeols))
    undecided, decided = [], []
    queued: dict[int, list[corpus.Eojeol]] = {id: [] for id in proposals}
    rows = Eojeol.objects.filter(sentence_id__in=proposals)
    for id, sentence_id, position, pool, decision in rows.values_list(
        "id", "sentence", "position", "sentence__pool", "decision"
    ):
        eojeol = proposals[sentence_id][position]
        evidence = eojeol.evidence or _NO_EVIDENCE
        if decision:
            # Kept current, for the day that the decision is undone.
            decided.append((*evidence, id))
            continue
        standing = int(eojeol.reasons) | POOL_REASONS.get(pool, NO_REASON)
        reasons = int(rules.judge(eojeol.evidence, standing))
        undecided.append((state_for(reasons), reasons, ids[eojeol.analysis], *evidence, id))
        if reasons:
            queued[sentence_id].append(eojeol)
    bulk.update(Eojeol, ("state", "reasons", "analysis", *EVIDENCE_FIELDS), undecided)
    bulk.update(Eojeol, EVIDENCE_FIELDS, decided)
    return queued


def mark_if_complete(project: Project, model: Model | None) -> None:
    with project.locked():
        project.analysed_by = None if outdated(project, model).exists() else model
        project.save(update_fields=["analysed_by"])


def _pack(eojeols: list[corpus.Eojeol]) -> bytes:
    return pack(
        [
            [
                (format_analysis(analysis), round(probability, 6), gap and round(gap, 2))
                for analysis, probability, gap in eojeol.candidates
            ]
            for eojeol in eojeols
        ]
    )
