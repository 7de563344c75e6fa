"""Recording a person's decision, and taking it back."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from annotator import corpus
from annotator.errors import GaryeoError
from annotator.notation import format_analysis, parse_analysis
from webapp.accounts.models import User
from webapp.checks import answers, doubles
from webapp.corpus.interning import intern
from webapp.corpus.models import Eojeol
from webapp.errors import ConflictError
from webapp.learning import schedule
from webapp.progress.burn_down import note_remaining
from webapp.projects.models import Project
from webapp.review import leasing, standing
from webapp.review.finding import find_eojeol
from webapp.review.models import Decision

# A longer wait is a break, not work on the eojeol.
MOST_SECONDS = 120.0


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
        target = find_eojeol(project, user, eojeol)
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
            seconds=seconds and min(seconds, MOST_SECONDS),
            model_id=model,
            shown=list(map(format_analysis, shown)),
            reasons=target.reasons,
        )
        sentence = target.placed_in
        # People err too, so a blind answer against the model counts only after a second look.
        is_doubted = target.decision is None and target.analysis_id != decision.analysis_id
        standing.put(
            project, target, decision, sentence.is_blind and is_doubted and not sentence.is_copy
        )
        if _settle(project, user, target):
            doubles.draw(project, sentence, user)
    return decision


def undo(project: Project, user: User, decision: UUID) -> None:
    """Return the eojeol to what it was. A decision that was never stored needs no undoing."""
    with project.locked():
        stored = project.decisions.filter(key=decision, retraction=None)
        undone = stored.first()
        if undone is None:
            return
        if undone.user != user:
            raise GaryeoError(_("Only your own decisions can be undone."))
        eojeol = find_eojeol(project, user, undone.eojeol_id)
        _refuse_conflict(user, eojeol, decision)
        standing.take_back(project, stored)
        eojeol.refresh_from_db()
        if not _settle(project, user, eojeol):
            leasing.hold_if_free(eojeol.placed_in, user)


def _settle(project: Project, user: User, eojeol: Eojeol) -> bool:
    """What follows a change to an eojeol. True if its sentence is finished."""
    is_finished = leasing.settle(user, eojeol)
    if eojeol.placed_in.is_copy:
        answers.record(project, eojeol)
    elif is_finished:
        schedule.after_sentence_finished(project, eojeol.placed_in)
        note_remaining(project)
    return is_finished


def _refuse_conflict(user: User, eojeol: Eojeol, supersedes: UUID | None) -> None:
    latest = eojeol.decision
    if latest and latest.key != supersedes:
        if eojeol.placed_in.concealed and latest.user != user:
            raise ConflictError(_("%s has already decided this eojeol.") % latest.user)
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
