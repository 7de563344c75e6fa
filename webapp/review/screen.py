"""What the review screen is told about a sentence."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count

from annotator.corpus import Analysis, Candidate, Reason
from annotator.ranking import MAX_CANDIDATES
from webapp.accounts.models import User
from webapp.checks.copies import document_name
from webapp.corpus.loading import unpack_candidates
from webapp.corpus.models import STATE_NAMES, Eojeol, Proposal, State
from webapp.precedents import lookup
from webapp.projects.models import Project
from webapp.questions.models import Question

_BLIND_REASONS = Reason.CALIBRATION | Reason.SECOND_LOOK
_BLIND_CANDIDATES = 5

# An analysis, and the model's probability for it; None for one that only people have given.
Offer = tuple[Analysis, float | None]


def describe(project: Project, user: User, sentence_ids: Sequence[int]) -> list[dict[str, Any]]:
    proposals = Proposal.objects.select_related("sentence__document").in_bulk(sentence_ids)
    eojeols: dict[int | None, list[Eojeol]] = defaultdict(list)
    rows = Eojeol.objects.filter(sentence_id__in=sentence_ids).order_by("sentence", "position")
    for eojeol in rows.select_related("analysis", "imported", "decision").defer("decision__shown"):
        eojeols[eojeol.sentence_id].append(eojeol)
    precedents = lookup.by_word({e.word_id for group in eojeols.values() for e in group})
    queued_words = rows.filter(state=State.QUEUED).order_by().values("word")
    queued = Eojeol.objects.filter(word__in=queued_words, state=State.QUEUED).values_list("word")
    occurrences = dict(queued.annotate(Count("word")))
    questions: dict[int, list[Question]] = defaultdict(list)
    for question in Question.objects.filter(eojeol__sentence__in=sentence_ids).select_related(
        "user"
    ):
        questions[question.eojeol_id].insert(0, question)
    rules = project.rules

    def describe_eojeol(eojeol: Eojeol, proposed: list[Candidate], blind: bool) -> dict[str, Any]:
        notes = [
            {"user": question.user.username, "comment": question.comment, "answer": question.answer}
            for question in questions[eojeol.id]
            if not blind or question.user == user
        ]
        alike = 0 if blind else occurrences.get(eojeol.word_id, 0) - (eojeol.state == State.QUEUED)
        known = {} if blind else precedents[eojeol.word_id]
        extras = {"alike": alike, "questions": notes}
        return _eojeol(eojeol, rules.offer(proposed), blind, known) | extras

    return [
        {
            "id": sentence.id,
            "document": document_name(sentence),
            "text": sentence.text,
            "original": sentence.original,
            "model": proposal.model_id,
            "blind": sentence.is_blind,
            "eojeols": [
                describe_eojeol(eojeol, proposed, sentence.is_blind)
                for eojeol, proposed in zip(
                    eojeols[sentence.id], unpack_candidates(proposal.candidates), strict=True
                )
            ],
        }
        for proposal in (proposals[sentence_id] for sentence_id in sentence_ids)
        for sentence in [proposal.sentence]
    ]


def _eojeol(
    eojeol: Eojeol, candidates: list[Candidate], is_blind: bool, precedents: dict[Analysis, int]
) -> dict[str, Any]:
    reasons = Reason(eojeol.reasons if eojeol.state == State.QUEUED else 0)
    current = eojeol.morphemes
    offers: list[Offer]
    if is_blind:
        reasons &= _BLIND_REASONS
        choices = {candidate.analysis for candidate in candidates[:_BLIND_CANDIDATES]}
        offers = [(analysis, None) for analysis in sorted(choices | {current}) if analysis]
    else:
        is_new_word = eojeol.doubts is None or bool(eojeol.doubts & Reason.UNSEEN_WORD)
        offers = _with_precedents(candidates, list(precedents), is_new_word)
    imported = eojeol.imported.morphemes if eojeol.imported and not is_blind else ()
    return {
        "id": eojeol.id,
        "surface": eojeol.surface,
        "state": STATE_NAMES[eojeol.state],
        "analysis": () if is_blind and eojeol.state != State.DECIDED else current,
        "decision": eojeol.decision.key if eojeol.decision else None,
        "reasons": reasons.names,
        "candidates": [
            {
                "morphemes": analysis,
                "probability": share,
                "precedents": precedents.get(analysis, 0),
                "imported": analysis == imported,
            }
            for analysis, share in offers
        ],
    }


def _with_precedents(
    candidates: list[Candidate], precedents: list[Analysis], is_new_word: bool
) -> list[Offer]:
    """People's analyses of the word are always offered, and first if the model has not seen it."""
    shares = {candidate.analysis: candidate.probability for candidate in candidates}
    ranked = list(shares)
    missing = [analysis for analysis in precedents if analysis not in ranked[:6]]
    order = [*precedents, *ranked] if is_new_word else [*ranked[:1], *missing, *ranked[1:]]
    return [(analysis, shares.get(analysis)) for analysis in dict.fromkeys(order)][:MAX_CANDIDATES]
