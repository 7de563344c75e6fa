"""What each kind of job runs."""

from webapp.corpus.importing import import_document
from webapp.exports.writing import write_export
from webapp.jobs.models import Job
from webapp.jobs.running import Handler
from webapp.quality.judging import apply_rules
from workers.model_jobs import analyse, calibrate, train

HANDLERS: dict[str, Handler] = {
    Job.Kind.IMPORT: import_document,
    Job.Kind.RULES: apply_rules,
    Job.Kind.EXPORT: write_export,
    Job.Kind.ANALYSIS: analyse,
    Job.Kind.TRAINING: train,
    Job.Kind.CALIBRATION: calibrate,
}
