"""Who works on which sentence."""

from collections.abc import Collection
from datetime import timedelta
from itertools import product
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp import bulk
from webapp.accounts.models import User
from webapp.checks import hidden_gold
from webapp.checks.models import Check
from webapp.corpus.models import Document, Eojeol, Pool, Sentence, SentenceQuerySet, State
from webapp.corpus.tallies import totals
from webapp.errors import ConflictError
from webapp.prepared import for_database, prepared
from webapp.projects.models import Project
from webapp.review.models import LapsedLease, Lease, Skip

LIFETIME = timedelta(minutes=15)
# Comparison sentences are checked in full and teach nothing, so they are spread out.
_COMPARISON_EVERY = 5
# In place of an assignee.
_SHARED = 0


def live_leases() -> QuerySet[Lease]:
    return Lease.objects.filter(expires__gt=timezone.now())


def _queue(project: Any) -> SentenceQuerySet:
    return Sentence.objects.reviewable().filter(project=project, queued__gt=0)


def _skipped_by(user: Any) -> Exists:
    return Exists(Skip.objects.filter(sentence=OuterRef("id"), user=user))


def _free(project: Any, user: Any, holding: Any) -> SentenceQuerySet:
    is_leased = Exists(Lease.objects.filter(sentence=OuterRef("id")))
    return _queue(project).filter(~is_leased, ~_skipped_by(user)).exclude(id__in=holding)


@prepared
def _own_leases(project: Any, user: Any) -> QuerySet[Lease, Any]:
    """Each sentence, and whether it has work."""
    own = Lease.objects.filter(project=project, user=user).order_by("-sentence__pool", "sentence")
    return own.values_list("sentence", Exists(_queue(project).filter(id=OuterRef("sentence"))))


@prepared
def _expired(project: Any, now: Any) -> QuerySet[Lease]:
    return Lease.objects.filter(project=project, expires__lte=now)


@prepared
def _next_copy(project: Any, user: Any, holding: Any) -> QuerySet[Check, int]:
    is_free = Exists(_free(project, user, holding).filter(id=OuterRef("copy__sentence")))
    asked = Check.objects.open_to(user).filter(is_free, project=project).order_by("kind", "id")
    return asked.values_list("copy__sentence", flat=True)[:1]


@prepared
def _next_in_pool(
    project: Any, user: Any, holding: Any, pool: Any, assignee: Any
) -> QuerySet[Sentence, int]:
    free = _free(project, user, holding).exclude(document=None).alias(whose=_whose("document__"))
    return (
        free.filter(pool=pool, whose=assignee).order_by("priority").values_list("id", flat=True)[:1]
    )


@prepared
def _assignees_with_work(project: Any, user: Any) -> QuerySet[Document, int]:
    """The user's membership, and then _SHARED."""
    documents = Document.objects.to_annotate().filter(project=project, queued__gt=0)
    documents = documents.filter(Q(assignee=None) | Q(assignee__user=user))
    return (
        documents.annotate(whose=_whose())
        .order_by("-whose")
        .values_list("whose", flat=True)
        .distinct()
    )


def _whose(prefix: str = "") -> Coalesce:
    return Coalesce(f"{prefix}assignee", _SHARED, output_field=BigIntegerField())


def claim(project: Project, user: User, count: int, holding: Collection[int] = ()) -> list[int]:
    """Up to `count` sentences that are now this user's alone, those held before first."""
    with project.locked():
        own, expires = _own_leases(project, user), for_database(timezone.now() + LIFETIME)
        _renew([id for id, _has_work in own])
        _lapse(project)
        held = [id for id, has_work in own if has_work and id not in holding][:count]
        # No sentence has the id 0, and an empty list would find nothing.
        while len(held) < count and (id := _next(project, user, [0, *holding])):
            lease = id, project.id, user.id, expires
            bulk.insert(Lease, ("sentence", "project", "user", "expires"), [lease])
            held.append(id)
            project.sentences_served += 1
        bulk.update(Project, ("sentences_served",), [(project.sentences_served, project.id)])
    return held


def _renew(sentence_ids: list[int]) -> None:
    expires = for_database(timezone.now() + LIFETIME)
    bulk.update(Lease, ("expires",), [(expires, id) for id in sentence_ids])


def _next(project: Project, user: User, holding: list[int]) -> int | None:
    """Audits come first, then other checks, and then within each pool the user's own documents."""
    for copy in _next_copy(project, user, holding):
        return copy
    pools = [Pool.CALIBRATION, Pool.TRAINING, Pool.COMPARISON]
    if project.sentences_served % _COMPARISON_EVERY == _COMPARISON_EVERY - 1:
        pools = [Pool.CALIBRATION, Pool.COMPARISON, Pool.TRAINING]
    for pool, assignee in product(pools, _assignees_with_work(project, user)):
        for id in _next_in_pool(project, user, holding, pool.value, assignee):
            # Among blind sentences, hidden gold would stand out.
            return (pool != Pool.CALIBRATION and hidden_gold.draw(project, user)) or id
    return None


def _lapse(project: Project) -> None:
    for lease in _expired(project, timezone.now()):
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


@prepared
def _lease_on(sentence: Any) -> QuerySet[Lease]:
    return Lease.objects.filter(sentence=sentence)


def refuse_if_taken(sentence: Sentence, user: User, honour_lapsed: bool = False) -> None:
    for lease in _lease_on(sentence):
        if lease.user_id == user.id or lease.expires <= timezone.now():
            return
        if not (honour_lapsed and LapsedLease.objects.filter(sentence=sentence, user=user)):
            raise ConflictError(_("%s is now working on this sentence.") % lease.user)


@prepared
def _decisions_of_pending(sentence: Any) -> QuerySet[Eojeol, Any]:
    pending = Eojeol.objects.filter(sentence=sentence, state__in=[State.WAITING, State.QUEUED])
    return pending.values_list("decision", flat=True)


def settle(user: User, eojeol: Eojeol) -> bool:
    """Renew or end the lease once an eojeol has changed. True if its sentence is finished."""
    sentence = eojeol.placed_in
    if not (decisions := _decisions_of_pending(sentence)):
        bulk.delete(Lease, [sentence.id])
        return True
    own = [lease.sentence_id for lease in _lease_on(sentence) if lease.user_id == user.id]
    if None not in decisions and eojeol.decision and not eojeol.decision.previous_id:
        # Only second looks are left. They go back to the queue, where someone else may take them.
        bulk.delete(Lease, own)
    else:
        _renew(own)
    return False


@prepared
def _open_checks(project: Any, user: Any) -> QuerySet[Check, Any]:
    checks = Check.objects.open_to(user).filter(project=project).order_by()
    return checks.values_list("project").annotate(Count("id"))


def eojeols_left(project: Project, user: User) -> int:
    return totals(project).queued + sum(count for _, count in _open_checks(project, user))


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
    counts = totals(project)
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
