"""What the review screen is told about a sentence."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from annotator.corpus import Analysis, Candidate, Reason
from annotator.notation import split_formatted
from annotator.ranking import MAX_CANDIDATES
from annotator.text import reading
from webapp.corpus.loading import unpack_candidates
from webapp.corpus.models import Eojeol, Pool, Proposal, State
from webapp.projects.models import Project
from webapp.review.models import Precedent

REASON_TEXTS = {
    Reason.NO_MODEL: _("No model is trained yet, so every eojeol is checked."),
    Reason.ODD_TEXT: _("It has unusual characters."),
    Reason.HELD_BACK: _("This sentence is checked in full, to compare models on."),
    Reason.CALIBRATION: _("Calibration: the candidates are in no order of merit."),
    Reason.SECOND_LOOK: _("Second look: the first answer was not the model's."),
    Reason.AGREEMENT_RULE: _("The analyzer and the tagger disagree."),
    Reason.THRESHOLD_RULE: _("The analyzer's second choice is within the threshold."),
    Reason.CONFIDENCE_RULE: _("The model is not sure enough."),
    Reason.MODELS_DISAGREE: _("The models disagree."),
    Reason.UNSEEN_WORD: _("Unseen word."),
    Reason.CLOSE_SECOND: _("Close second."),
}
_BLIND_REASONS = Reason.CALIBRATION | Reason.SECOND_LOOK
_BLIND_CANDIDATES = 5
_PRECEDENTS_SHOWN = 3
_STATE_NAMES = [state.name.lower() for state in State]

# An analysis, and the model's probability for it; None for one that only people have given.
Offer = tuple[Analysis, float | None]


def describe(project: Project, sentence_ids: Sequence[int]) -> list[dict[str, Any]]:
    proposals = Proposal.objects.select_related("sentence__document").in_bulk(sentence_ids)
    eojeols: dict[int, list[Eojeol]] = defaultdict(list)
    rows = Eojeol.objects.filter(sentence_id__in=sentence_ids).order_by("sentence", "position")
    for eojeol in rows.select_related("analysis", "decision").defer("decision__shown"):
        eojeols[eojeol.sentence_id].append(eojeol)
    words = {reading(eojeol.surface) for group in eojeols.values() for eojeol in group}
    precedents = _precedents(project, words)
    rules = project.rules
    described = []
    for proposal in (proposals[sentence_id] for sentence_id in sentence_ids):
        sentence = proposal.sentence
        is_blind = sentence.pool == Pool.CALIBRATION
        pairs = zip(eojeols[sentence.id], unpack_candidates(proposal.candidates), strict=True)
        described.append(
            {
                "id": sentence.id,
                "document": sentence.document.name,
                "text": sentence.text,
                "model": proposal.model_id,
                "blind": is_blind,
                "eojeols": [
                    _eojeol(eojeol, rules.offer(candidates), is_blind, precedents)
                    for eojeol, candidates in pairs
                ],
            }
        )
    return described


def _precedents(project: Project, words: set[str]) -> dict[str, dict[Analysis, int]]:
    found: dict[str, dict[Analysis, int]] = defaultdict(dict)
    rows = Precedent.objects.filter(project=project, word__in=words, count__gt=0).order_by("-count")
    for word, notation, count in rows.values_list("word", "analysis__notation", "count"):
        if len(found[word]) < _PRECEDENTS_SHOWN:
            found[word][split_formatted(notation)] = count
    return found


def _eojeol(
    eojeol: Eojeol,
    candidates: list[Candidate],
    is_blind: bool,
    all_precedents: dict[str, dict[Analysis, int]],
) -> dict[str, Any]:
    reasons = Reason(eojeol.reasons if eojeol.state == State.QUEUED else 0)
    current = eojeol.analysis.morphemes if eojeol.analysis else ()
    precedents = {} if is_blind else all_precedents[reading(eojeol.surface)]
    offers: list[Offer]
    if is_blind:
        reasons &= _BLIND_REASONS
        choices = {candidate.analysis for candidate in candidates[:_BLIND_CANDIDATES]}
        offers = [(analysis, None) for analysis in sorted(choices | {current})]
    else:
        is_new_word = eojeol.doubts is None or bool(eojeol.doubts & Reason.UNSEEN_WORD)
        offers = _with_precedents(candidates, list(precedents), is_new_word)
    return {
        "id": eojeol.id,
        "surface": eojeol.surface,
        "state": _STATE_NAMES[eojeol.state],
        "analysis": () if is_blind and eojeol.state != State.DECIDED else current,
        "decision": eojeol.decision.key if eojeol.decision else None,
        "reasons": reasons.names,
        "candidates": [
            {"morphemes": analysis, "probability": share, "precedents": precedents.get(analysis, 0)}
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
    order = [*precedents, *ranked] if is_new_word else [ranked[0], *missing, *ranked[1:]]
    return [(analysis, shares.get(analysis)) for analysis in dict.fromkeys(order)][:MAX_CANDIDATES]
