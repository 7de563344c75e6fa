"""The analysis job. Every idle worker of the models queue takes part in it."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from annotator.corpus import Eojeol, Sentence
from webapp.corpus.loading import load_by_id
from webapp.jobs import sharing
from webapp.jobs.models import Job
from webapp.jobs.running import Run
from webapp.projects.models import Project
from workers.analyst import Analyst
from workers.forgiving import Forgiving

PORTION_SENTENCES = 150


class ForgivingAnalyst(Analyst):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._forgiving = Forgiving(super().propose_for, project.conventions)

    def propose_for(self, sentences: Sequence[Sentence]) -> list[list[Eojeol]]:
        return self._forgiving.propose(sentences)

    def do_portion(self, ids: list[int], is_deadly: bool) -> bool:
        if not is_deadly:
            return self.store(self.propose(ids))
        sentences = load_by_id(ids).items()
        return self.store({id: self._forgiving.give_up(each, "a crash") for id, each in sentences})


def analyse(run: Run) -> str:
    analyst = ForgivingAnalyst(run.project)
    run.progress(_("Loading the model"), 0, 0)
    analyst.prepare(run.progress)
    ids = analyst.outdated_ids()
    if not sharing.lead(run, _("Analysing"), ids, PORTION_SENTENCES, analyst.do_portion):
        return _("Stopped, because the model or the conventions changed.")
    return analyst.finish(len(ids))


def work_for(job: Job) -> sharing.Work:
    return ForgivingAnalyst(job.project).do_portion
