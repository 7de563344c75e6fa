"""Running a job, as a worker does it: claim, report, finish."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from annotator.errors import GaryeoError
from webapp.jobs.models import Job

LEASE = timedelta(seconds=60)
_SECONDS_BETWEEN_REPORTS = 0.5

logger = logging.getLogger(__name__)
# Set when the worker is asked to shut down.
stopping = threading.Event()


class _StoppedError(Exception):
    """The job was cancelled, or has passed to another worker, or this worker is shutting down."""


class Run:
    """One attempt at a job."""

    current: "Run | None" = None

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project
        self._phase, self._reported = "", 0.0

    def _own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(id=self.job.id, attempt=self.job.attempt, status="running")

    def progress(self, phase: str, done: int, total: int) -> None:
        """Report, and stop here if the job should not go on."""
        is_due = time.monotonic() - self._reported >= _SECONDS_BETWEEN_REPORTS
        if is_due or phase != self._phase or stopping.is_set():
            self._phase, self._reported = phase, time.monotonic()
            self.confirm(phase=phase, done=done, total=total)

    def confirm(self, **changes: Any) -> None:
        """Stop unless the job is still ours and wanted. Call it as the work is published."""
        wanted = self._own_row().filter(cancel_requested=False)
        if stopping.is_set() or not wanted.update(lease_expires=timezone.now() + LEASE, **changes):
            raise _StoppedError

    def was_taken_over(self) -> bool:
        return not self._own_row().exists()

    def renew(self) -> None:
        self._own_row().update(lease_expires=timezone.now() + LEASE)

    def execute(self, handler: "Handler") -> None:
        Run.current = self
        try:
            self._finish(Job.Status.DONE, handler(self, **self.job.arguments))
        except _StoppedError:
            self._own_row().filter(cancel_requested=False).update(status=Job.Status.QUEUED)
            self._finish(Job.Status.CANCELLED, "")
        except GaryeoError as error:
            self._finish(Job.Status.FAILED, str(error))
        except Exception as error:
            logger.exception("%s failed", self.job)
            cause = error.strerror if isinstance(error, OSError) else type(error).__name__
            message = _("Something went wrong (%s). The server's log has the details.") % cause
            self._finish(Job.Status.FAILED, message)
        finally:
            Run.current = None

    def _finish(self, status: str, message: str) -> None:
        self._own_row().update(status=status, message=message, finished=timezone.now())


# Takes the run and the job's arguments, and returns a sentence about the result.
Handler = Callable[..., str]


def run_waiting(project_id: int, queue: str, handlers: Mapping[str, Handler]) -> None:
    """Run a project's waiting jobs on one queue, oldest first. A repeated call does no harm."""
    while not stopping.is_set() and (job := _claim(project_id, queue)):
        with translation.override(job.language):
            Run(job).execute(handlers[job.kind])


def _claim(project_id: int, queue: str) -> Job | None:
    jobs = Job.objects.filter(project_id=project_id, queue=queue)
    job = jobs.filter(status=Job.Status.QUEUED).order_by("id").first()
    if job is None:
        return None
    with job.project.locked():
        # A project's jobs on one queue build on each other, so they run one at a time.
        if jobs.filter(status=Job.Status.RUNNING).exists():
            return None
        job.attempt += 1
        claimed = jobs.filter(id=job.id, status=Job.Status.QUEUED).update(
            status=Job.Status.RUNNING, attempt=job.attempt, lease_expires=timezone.now() + LEASE
        )
    return job if claimed else None
