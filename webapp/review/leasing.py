"""Who works on which sentence."""

from collections.abc import Collection
from datetime import timedelta
from itertools import product
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.accounts.models import User
from webapp.checks import hidden_gold
from webapp.corpus.models import Eojeol, Pool, Sentence, SentenceQuerySet, State
from webapp.corpus.tallies import totals
from webapp.errors import ConflictError
from webapp.projects.models import Project
from webapp.review.models import LapsedLease, Lease, Skip

LIFETIME = timedelta(minutes=15)
# Comparison sentences are checked in full and teach nothing, so they are spread out.
_COMPARISON_EVERY = 5


def live_leases() -> QuerySet[Lease]:
    return Lease.objects.filter(expires__gt=timezone.now())


def _queue(project: Project) -> SentenceQuerySet:
    return project.sentences.reviewable().filter(queued__gt=0)


def _skipped_by(user: User) -> Exists:
    return Exists(Skip.objects.filter(sentence=OuterRef("id"), user=user))


def claim(project: Project, user: User, count: int, holding: Collection[int] = ()) -> list[int]:
    """Up to `count` sentences that are now this user's alone, those held before first."""
    with project.locked():
        expires, leases = timezone.now() + LIFETIME, Lease.objects.filter(project=project)
        own = leases.filter(user=user)
        own.update(expires=expires)
        _lapse(project)
        wanted = _queue(project).exclude(id__in=holding)
        workable = own.filter(Exists(wanted.filter(id=OuterRef("sentence"))))
        in_order = workable.order_by("-sentence__pool", "sentence")
        held = list(in_order.values_list("sentence", flat=True)[:count])
        free = wanted.filter(~Exists(leases.filter(sentence=OuterRef("id"))), ~_skipped_by(user))
        while len(held) < count and (sentence_id := _next(project, user, free)):
            leases.create(sentence_id=sentence_id, project=project, user=user, expires=expires)
            held.append(sentence_id)
            project.sentences_served += 1
        project.save(update_fields=["sentences_served"])
    return held


def _next(project: Project, user: User, free: SentenceQuerySet) -> int | None:
    """Audits come first, then other checks, and then within each pool the user's own documents."""
    asked = project.checks.open_to(user).filter(Exists(free.filter(id=OuterRef("copy__sentence"))))
    if copy := asked.order_by("kind", "id").values_list("copy__sentence", flat=True).first():
        return copy
    pools = [Pool.CALIBRATION, Pool.TRAINING, Pool.COMPARISON]
    if project.sentences_served % _COMPARISON_EVERY == _COMPARISON_EVERY - 1:
        pools = [Pool.CALIBRATION, Pool.COMPARISON, Pool.TRAINING]
    ids = free.exclude(document=None).order_by("priority").values_list("id", flat=True)
    for pool, assignee in product(pools, _assignees_with_work(project, user)):
        if id := ids.filter(pool=pool, document__assignee=assignee).first():
            # Among blind sentences, hidden gold would stand out.
            return (pool != Pool.CALIBRATION and hidden_gold.draw(project, user)) or id
    return None


def _assignees_with_work(project: Project, user: User) -> list[int | None]:
    """The user's membership, and None for the shared pool."""
    documents = project.documents.to_annotate().filter(queued__gt=0)
    documents = documents.filter(Q(assignee=None) | Q(assignee__user=user))
    found = documents.order_by().values_list("assignee", flat=True).distinct()
    return sorted(found, key=lambda assignee: assignee is None)


def _lapse(project: Project) -> None:
    for lease in Lease.objects.filter(project=project, expires__lte=timezone.now()):
        LapsedLease.objects.get_or_create(sentence_id=lease.sentence_id, user_id=lease.user_id)
        lease.delete()


def hold_if_free(sentence: Sentence, user: User) -> None:
    project = sentence.project
    with project.locked():
        _lapse(project)
        if not project.sentences.filter(id=sentence.id).finished().exists():
            lease = {"project": project, "user": user, "expires": timezone.now() + LIFETIME}
            Lease.objects.get_or_create(sentence=sentence, defaults=lease)
            Skip.objects.filter(sentence=sentence, user=user).delete()


def refuse_if_taken(sentence: Sentence, user: User, honour_lapsed: bool = False) -> None:
    lease = live_leases().filter(sentence=sentence).exclude(user=user).first()
    if lease and not (honour_lapsed and LapsedLease.objects.filter(sentence=sentence, user=user)):
        raise ConflictError(_("%s is now working on this sentence.") % lease.user)


def settle(user: User, eojeol: Eojeol) -> bool:
    """Renew or end the lease once an eojeol has changed. True if its sentence is finished."""
    sentence = eojeol.placed_in
    pending = sentence.eojeols.filter(state__in=[State.WAITING, State.QUEUED])
    decisions = list(pending.values_list("decision", flat=True))
    lease = Lease.objects.filter(sentence=sentence)
    if not decisions:
        lease.delete()
    elif None not in decisions and eojeol.decision and not eojeol.decision.previous_id:
        # Only second looks are left. They go back to the queue, where someone else may take them.
        lease.filter(user=user).delete()
    else:
        lease.filter(user=user).update(expires=timezone.now() + LIFETIME)
    return not decisions


def skip(project: Project, user: User, sentence: int) -> None:
    """A sentence that is no longer there needs no skipping."""
    with project.locked():
        for row in project.sentences.reviewable().filter(id=sentence):
            Skip.objects.get_or_create(sentence=row, user=user)
            Lease.objects.filter(sentence=row, user=user).delete()


def forget_skips(project: Project, user: User) -> None:
    Skip.objects.filter(sentence__project=project, user=user).delete()


class Emptiness(NamedTuple):
    code: str
    message: str


def why_empty(project: Project, user: User) -> Emptiness:
    """For a user whose claim gave nothing."""
    counts = totals(project.documents.to_annotate())
    if not counts.sentences:
        return Emptiness("no_text", _("This project has no raw text yet."))
    if counts.waiting:
        return Emptiness("analysing", _("Text is waiting to be analysed. It will appear here."))
    if _queue(project).filter(_skipped_by(user)).exists():
        return Emptiness("skipped", _("What is left, you have skipped or asked about."))
    if counts.queued and not _assignees_with_work(project, user):
        return Emptiness("assigned", _("What is left is assigned to other people."))
    if counts.queued:
        return Emptiness("leased", _("Other people are working on the sentences that are left."))
    return Emptiness("done", _("Nothing is left to review."))
