"""The analysis job."""

from django.utils.translation import gettext as _

from annotator.progress import in_steps
from webapp.jobs.running import Run
from workers.analyst import Analyst

_BATCH_SENTENCES = 150


def analyse(run: Run) -> str:
    analyst = Analyst(run.project)
    run.progress(_("Loading the model"), 0, 0)
    analyst.prepare(run.progress)
    ids = analyst.outdated_ids()
    for step in in_steps(ids, _BATCH_SENTENCES, _("Analysing"), run.progress):
        if not analyst.store(analyst.propose(step)):
            return _("Stopped, because the model or the conventions changed.")
    return analyst.finish(len(ids))
