"""Recording a person's decision, and taking it back."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from annotator import corpus
from annotator.corpus import Reason
from annotator.errors import GaryeoError
from annotator.notation import format_analysis, parse_analysis
from webapp.accounts.models import User
from webapp.corpus.interning import intern
from webapp.corpus.loading import load_candidates
from webapp.corpus.models import Eojeol, State
from webapp.corpus.tallies import recount
from webapp.errors import ConflictError
from webapp.learning import schedule
from webapp.precedents.counting import count_one
from webapp.projects.models import Project
from webapp.quality.judging import rejudge
from webapp.review import leasing
from webapp.review.finding import find_eojeol
from webapp.review.models import Decision, Retraction

# A longer wait is a break, not work on the eojeol.
_MOST_SECONDS = 120.0


def parse_typed(project: Project, text: str, surface: str) -> corpus.Analysis:
    tagset = project.conventions.tagset
    analysis = tagset.match_case(parse_analysis(text, surface))
    tagset.check(analysis)
    return analysis


def decide(
    project: Project,
    user: User,
    key: UUID,
    eojeol: int,
    analysis: corpus.Analysis = (),
    supersedes: UUID | None = None,
    model: int | None = None,
    shown: Sequence[corpus.Analysis] = (),
    seconds: float | None = None,
    typed: str = "",
) -> Decision:
    """`supersedes` is the key of the decision that the user saw on this eojeol, if any."""
    with project.locked():
        if repeated := Decision.objects.filter(key=key).first():
            if (repeated.user, repeated.eojeol_id) != (user, eojeol):
                raise ConflictError(_("Another decision already has this key."))
            return repeated
        target = find_eojeol(project, eojeol)
        _refuse_conflict(user, target, supersedes)
        analysis = analysis or parse_typed(project, typed, target.surface)
        project.conventions.tagset.check(analysis)
        if model is not None and not project.models.filter(id=model).exists():
            raise GaryeoError(_("This project has no such model."))
        decision = Decision.objects.create(
            key=key,
            project=project,
            eojeol=target,
            previous=target.decision,
            analysis_id=intern(project, [analysis])[analysis],
            outcome=_outcome(analysis, shown),
            user=user,
            seconds=seconds and min(seconds, _MOST_SECONDS),
            model_id=model,
            shown=list(map(format_analysis, shown)),
            reasons=target.reasons,
        )
        # People err too, so a blind answer against the model counts only after a second look.
        is_doubted = target.decision is None and target.analysis_id != decision.analysis_id
        _put(project, target, decision, target.placed_in.is_blind and is_doubted)
        if leasing.settle(user, target):
            schedule.after_sentence_finished(project, target.placed_in)
    return decision


def undo(project: Project, user: User, decision: UUID) -> None:
    """Return the eojeol to what it was. A decision that was never stored needs no undoing."""
    with project.locked():
        undone = project.decisions.filter(key=decision, retraction=None).first()
        if undone is None:
            return
        if undone.user != user:
            raise GaryeoError(_("Only your own decisions can be undone."))
        eojeol = find_eojeol(project, undone.eojeol_id)
        _refuse_conflict(user, eojeol, decision)
        Retraction.objects.create(decision=undone)
        if earlier := undone.previous:
            was_second_look = bool(undone.reasons & Reason.SECOND_LOOK) and not earlier.previous_id
            _put(project, eojeol, earlier, was_second_look)
        else:
            _return_to_the_model(project, eojeol, undone.reasons)
        if leasing.settle(user, eojeol):
            schedule.after_sentence_finished(project, eojeol.placed_in)
        else:
            leasing.hold_if_free(eojeol.placed_in, user)


def _refuse_conflict(user: User, eojeol: Eojeol, supersedes: UUID | None) -> None:
    latest = eojeol.decision
    if latest and latest.key != supersedes:
        raise ConflictError(
            _("{user} has already decided this eojeol as {analysis}.").format(
                user=latest.user, analysis=latest.analysis
            )
        )
    # People may always revise their own decision, even once the sentence has moved on.
    if not (latest and latest.user == user):
        leasing.refuse_if_taken(eojeol.placed_in, user, honour_lapsed=True)


def _outcome(analysis: corpus.Analysis, shown: Sequence[corpus.Analysis]) -> str:
    if analysis not in shown:
        return Decision.Outcome.CORRECTED
    return Decision.Outcome.ACCEPTED if analysis == shown[0] else Decision.Outcome.CHOSEN


def _put(project: Project, eojeol: Eojeol, decision: Decision, needs_second_look: bool) -> None:
    count_one(project, eojeol, -1)
    eojeol.state = State.QUEUED if needs_second_look else State.DECIDED
    if needs_second_look:
        eojeol.reasons = Reason.CALIBRATION | Reason.SECOND_LOOK
    eojeol.analysis, eojeol.decision = decision.analysis, decision
    eojeol.save(update_fields=["state", "reasons", "analysis", "decision"])
    count_one(project, eojeol, 1)
    recount([eojeol.placed_in.id])


def _return_to_the_model(project: Project, eojeol: Eojeol, reasons: int) -> None:
    count_one(project, eojeol, -1)
    sentence_id = eojeol.placed_in.id
    candidates = load_candidates([sentence_id])[sentence_id][eojeol.position]
    best = intern(project, [candidate.analysis for candidate in candidates[:1]]).values()
    eojeol.decision, eojeol.analysis_id, eojeol.reasons = None, next(iter(best), None), reasons
    eojeol.state = State.WAITING if not best else State.QUEUED if reasons else State.ACCEPTED
    eojeol.save(update_fields=["state", "reasons", "analysis", "decision"])
    recount([sentence_id])
    rejudge(project, [sentence_id])
    schedule.analyse_if_outdated(project, sentence_id)
