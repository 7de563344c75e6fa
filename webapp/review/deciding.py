"""Recording a person's decision."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import corpus
from annotator.corpus import Reason
from annotator.errors import GaryeoError
from annotator.notation import format_analysis, parse_analysis
from annotator.text import reading
from webapp.accounts.models import User
from webapp.corpus.interning import intern
from webapp.corpus.models import Document, Eojeol, Pool, State
from webapp.corpus.tallies import recount
from webapp.errors import ConflictError
from webapp.learning import schedule
from webapp.projects.models import Project
from webapp.review.leasing import LIFETIME
from webapp.review.models import Decision, Lease, Precedent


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
    analysis: corpus.Analysis,
    supersedes: UUID | None = None,
    model: int | None = None,
    shown: Sequence[corpus.Analysis] = (),
) -> Decision:
    """`supersedes` is the key of the decision that the user saw on this eojeol, if any."""
    with project.locked():
        if repeated := Decision.objects.filter(key=key).first():
            if (repeated.user, repeated.eojeol_id) != (user, eojeol):
                raise ConflictError(_("Another decision already has this key."))
            return repeated
        target = _editable(project, user, eojeol, supersedes)
        project.conventions.tagset.check(analysis)
        if model is not None and not project.models.filter(id=model).exists():
            raise GaryeoError(_("This project has no such model."))
        decision = Decision.objects.create(
            key=key,
            project=project,
            eojeol=target,
            analysis_id=intern(project, [analysis])[analysis],
            outcome=_outcome(analysis, shown),
            user=user,
            model_id=model,
            shown=list(map(format_analysis, shown)),
            reasons=target.reasons,
        )
        _record_precedent(target, decision)
        _apply(target, decision)
        _settle_sentence(project, user, target)
    return decision


def _editable(project: Project, user: User, eojeol_id: int, supersedes: UUID | None) -> Eojeol:
    eojeol = (
        Eojeol.objects.select_related("sentence", "decision__user")
        .filter(id=eojeol_id, sentence__project=project, sentence__document__ready=True)
        .filter(sentence__document__kind=Document.Kind.RAW)
        .exclude(state=State.WAITING)
        .first()
    )
    if eojeol is None:
        raise GaryeoError(_("This project has no such eojeol to review."))
    latest = eojeol.decision
    if latest and latest.key != supersedes:
        raise ConflictError(
            _("{user} has already decided this eojeol as {analysis}.").format(
                user=latest.user, analysis=latest.analysis
            )
        )
    others = Lease.objects.filter(sentence=eojeol.sentence, expires__gt=timezone.now())
    # People may always revise their own decision, even once the sentence has moved on.
    if not (latest and latest.user == user) and (lease := others.exclude(user=user).first()):
        raise ConflictError(_("%s is now working on this sentence.") % lease.user)
    return eojeol


def _outcome(analysis: corpus.Analysis, shown: Sequence[corpus.Analysis]) -> str:
    if analysis not in shown:
        return Decision.Outcome.CORRECTED
    return Decision.Outcome.ACCEPTED if analysis == shown[0] else Decision.Outcome.CHOSEN


def _record_precedent(eojeol: Eojeol, decision: Decision) -> None:
    word = {"project": decision.project, "word": reading(eojeol.surface)}
    if eojeol.decision:
        earlier = Precedent.objects.filter(**word, analysis=eojeol.decision.analysis_id)
        earlier.update(count=F("count") - 1)
    same = Precedent.objects.filter(**word, analysis=decision.analysis_id)
    if not same.update(count=F("count") + 1):
        Precedent.objects.create(**word, analysis_id=decision.analysis_id, count=1)


def _apply(eojeol: Eojeol, decision: Decision) -> None:
    # People err too, so a blind answer against the model counts only after a second look.
    needs_second_look = (
        eojeol.sentence.pool == Pool.CALIBRATION
        and eojeol.decision is None
        and eojeol.analysis_id != decision.analysis_id
    )
    eojeol.state = State.QUEUED if needs_second_look else State.DECIDED
    if needs_second_look:
        eojeol.reasons = Reason.CALIBRATION | Reason.SECOND_LOOK
    eojeol.analysis_id, eojeol.decision = decision.analysis_id, decision
    eojeol.save(update_fields=["state", "reasons", "analysis", "decision"])


def _settle_sentence(project: Project, user: User, eojeol: Eojeol) -> None:
    sentence = eojeol.sentence
    recount([sentence.id])
    queued = sentence.eojeols.filter(state=State.QUEUED)
    lease = Lease.objects.filter(sentence=sentence, user=user)
    # Second looks go back to the queue, where somebody else may take them.
    if queued.filter(decision=None).exists():
        lease.update(expires=timezone.now() + LIFETIME)
    elif not queued.exists():
        lease.delete()
        schedule.after_sentence_finished(project, sentence)
    elif eojeol.decisions.count() == 1:
        lease.delete()
