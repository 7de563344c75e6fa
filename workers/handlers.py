"""What each kind of job runs. It is imported on first use, so the files worker loads no torch."""

from functools import partial
from typing import Any

from django.utils.module_loading import import_string

from webapp.jobs.models import Job
from webapp.jobs.running import Handler, Run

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


def _run(path: str, run: Run, **arguments: Any) -> str:
    return import_string(path)(run, **arguments)


HANDLERS: dict[str, Handler] = {kind: partial(_run, path) for kind, path in _PATHS.items()}
