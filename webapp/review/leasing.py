"""Who works on which sentence."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.accounts.models import User
from webapp.corpus.models import Pool, Sentence, SentenceQuerySet
from webapp.corpus.tallies import totals
from webapp.projects.models import Project
from webapp.review.models import Lease, Skip

LIFETIME = timedelta(minutes=15)
# Comparison sentences are checked in full and teach nothing, so they are spread out.
_COMPARISON_EVERY = 5


def _queue(project: Project) -> SentenceQuerySet:
    return project.sentences.visible().filter(queued__gt=0)


def _skipped_by(user: User) -> Exists:
    return Exists(Skip.objects.filter(sentence=OuterRef("id"), user=user))


def claim(project: Project, user: User, count: int) -> list[int]:
    """Up to `count` sentences that are now this user's alone, those held before first."""
    with project.locked():
        now = timezone.now()
        leases = Lease.objects.filter(project=project)
        leases.filter(expires__lte=now).delete()
        own = leases.filter(user=user)
        own.update(expires=now + LIFETIME)
        workable = own.filter(sentence__queued__gt=0, sentence__document__hidden=False)
        held = list(workable.order_by("sentence").values_list("sentence", flat=True)[:count])
        free = _queue(project).filter(
            ~Exists(leases.filter(sentence=OuterRef("id"))), ~_skipped_by(user)
        )
        while len(held) < count and (sentence_id := _next(free, project.sentences_served)):
            leases.create(
                sentence_id=sentence_id, project=project, user=user, expires=now + LIFETIME
            )
            held.append(sentence_id)
            project.sentences_served += 1
        project.save(update_fields=["sentences_served"])
    return held


def _next(free: SentenceQuerySet, served: int) -> int | None:
    pools = [Pool.CALIBRATION, Pool.TRAINING, Pool.COMPARISON]
    if served % _COMPARISON_EVERY == _COMPARISON_EVERY - 1:
        pools = [Pool.CALIBRATION, Pool.COMPARISON, Pool.TRAINING]
    ids = free.order_by("priority").values_list("id", flat=True)
    return next(filter(None, (ids.filter(pool=pool).first() for pool in pools)), None)


def skip(sentence: Sentence, user: User) -> None:
    with sentence.project.locked():
        Skip.objects.get_or_create(sentence=sentence, user=user)
        Lease.objects.filter(sentence=sentence, user=user).delete()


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
        return Emptiness(
            "analysing", _("The text is waiting to be analysed. Sentences appear here as it is.")
        )
    if counts.queued and _queue(project).filter(_skipped_by(user)).exists():
        return Emptiness("skipped", _("What is left, you have skipped."))
    if counts.queued:
        return Emptiness("leased", _("Other people are working on the sentences that are left."))
    return Emptiness("done", _("Nothing is left to review."))
