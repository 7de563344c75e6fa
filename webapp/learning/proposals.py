"""Storing a model's proposals. People's decisions are never touched."""

from collections.abc import Sequence

from django.db.models import Q

from annotator import corpus
from annotator.conventions import Conventions
from annotator.corpus import NO_REASON
from annotator.notation import format_analysis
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
    sentence_ids: Sequence[int],
    proposals: Sequence[list[corpus.Eojeol]],
) -> bool:
    """False if the model or the conventions have changed since; a later job then does the work."""
    by_sentence = dict(zip(sentence_ids, proposals, strict=True))
    packed = [(id, model and model.id, _pack(eojeols)) for id, eojeols in by_sentence.items()]
    with project.locked():
        if (current_model(project), project.conventions) != (model, conventions):
            return False
        rules = project.rules
        undecided = Eojeol.objects.filter(sentence_id__in=sentence_ids, decision=None)
        ids = intern(project, (eojeol.analysis for eojeols in proposals for eojeol in eojeols))
        rows = []
        queued: dict[int, list[corpus.Eojeol]] = {id: [] for id in sentence_ids}
        for id, sentence_id, position, pool in undecided.values_list(
            "id", "sentence", "position", "sentence__pool"
        ):
            eojeol = by_sentence[sentence_id][position]
            standing = int(eojeol.reasons) | POOL_REASONS.get(pool, NO_REASON)
            reasons = int(rules.judge(eojeol.evidence, standing))
            evidence = eojeol.evidence or _NO_EVIDENCE
            rows.append((state_for(reasons), reasons, ids[eojeol.analysis], *evidence, id))
            if reasons:
                queued[sentence_id].append(eojeol)
        bulk.update(Eojeol, ("state", "reasons", "analysis", *EVIDENCE_FIELDS), rows)
        Proposal.objects.filter(sentence_id__in=sentence_ids).delete()
        bulk.insert(Proposal, ("sentence", "model", "candidates"), packed)
        Sentence.objects.filter(id__in=sentence_ids).update(proposals_current=True)
        # Before the first model, the order stays random: that is the seed.
        if model:
            priorities = [(teaching_priority(eojeols), id) for id, eojeols in queued.items()]
            bulk.update(Sentence, ("priority",), priorities)
        recount(sentence_ids)
    return True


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
