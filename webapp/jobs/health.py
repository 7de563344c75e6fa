"""Which workers are alive, and rescuing the jobs of those that are not."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.jobs import broker
from webapp.jobs.models import QUEUES, Job, Worker
from webapp.jobs.running import Run

BEAT = timedelta(seconds=5)
MAX_CRASHES = 3
_SILENCE_OF_THE_DEAD = 6 * BEAT


def beat(name: str, queues: Sequence[str]) -> None:
    for queue in queues:
        Worker.objects.update_or_create(name=name, queue=queue, defaults={"seen": timezone.now()})
    if run := Run.current:
        run.renew()
    _rescue_expired()
    if run is None:
        waiting = Job.objects.filter(status=Job.Status.QUEUED, queue__in=queues)
        for job in waiting.filter(created__lt=timezone.now() - BEAT).order_by("id")[:10]:
            broker.send(job.id, job.queue)


def sign_off(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def unserved_queues() -> list[str]:
    alive = Worker.objects.filter(seen__gt=timezone.now() - _SILENCE_OF_THE_DEAD)
    return sorted(set(QUEUES) - set(alive.values_list("queue", flat=True)))


def _rescue_expired() -> None:
    now = timezone.now()
    expired = Job.objects.filter(status=Job.Status.RUNNING, lease_expires__lt=now)
    if not expired.exists():
        return
    expired.filter(cancel_requested=True).update(status=Job.Status.CANCELLED, finished=now)
    expired.filter(crashes__gte=MAX_CRASHES - 1).update(
        status=Job.Status.FAILED,
        finished=now,
        message=_("The worker died %d times on this job. It may have run out of memory.")
        % MAX_CRASHES,
    )
    expired.update(status=Job.Status.QUEUED, crashes=F("crashes") + 1)
