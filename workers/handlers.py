"""What each kind of job runs. It is imported on first use, so the files worker loads no torch."""

from functools import partial
from typing import Any

from django.utils.module_loading import import_string

from webapp.jobs import sharing
from webapp.jobs.models import Job
from webapp.jobs.running import Handler, Run, run_waiting

_PATHS = {
    Job.Kind.IMPORT: "webapp.corpus.importing.import_document",
    Job.Kind.RULES: "webapp.quality.judging.apply_rules",
    Job.Kind.EXPORT: "webapp.exports.writing.write_export",
    Job.Kind.ANALYSIS: "workers.analysis.analyse",
    Job.Kind.TRAINING: "workers.model_jobs.train",
    Job.Kind.CALIBRATION: "workers.model_jobs.calibrate",
    Job.Kind.DICTIONARY: "webapp.dictionary.terms.mark_affected",
    Job.Kind.CONSISTENCY: "workers.model_jobs.find_inconsistencies",
    Job.Kind.REPLACEMENT: "webapp.consistency.replacing.carry_out",
    Job.Kind.RELEASE: "webapp.releases.freezing.freeze",
    Job.Kind.PACKAGE: "webapp.releases.packaging.write_package",
    Job.Kind.AUDIT: "workers.model_jobs.draw_audit",
    Job.Kind.ERASURE: "webapp.erasure.erasing.erase",
}
# For the kinds that are divided into portions, what a worker does with one of another's job.
_SHARED: dict[str, str] = {Job.Kind.ANALYSIS: "workers.analysis.work_for"}


def _run(path: str, run: Run, **arguments: Any) -> str:
    return import_string(path)(run, **arguments)


HANDLERS: dict[str, Handler] = {kind: partial(_run, path) for kind, path in _PATHS.items()}


def attend(job_id: int) -> None:
    """Do what there is to do on this job's queue in its project, whatever became of the job."""
    if job := Job.objects.filter(id=job_id).first():
        run_waiting(job.project_id, job.queue, HANDLERS)
        for shared in sharing.in_need_of_help().filter(project=job.project_id, queue=job.queue):
            sharing.assist(shared, import_string(_SHARED[shared.kind]))
