"""A project's model at work on its sentences. Inference always happens outside transactions."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from annotator.corpus import Eojeol
from annotator.evaluation import outcomes
from annotator.progress import Progress
from webapp.corpus.loading import load_by_id, load_sentences
from webapp.corpus.tallies import totals
from webapp.learning import proposals
from webapp.learning.models import current_model
from webapp.projects.models import Project
from webapp.quality import policy, pools
from workers.model_store import proposer_for


class Analyst:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._model, self._conventions = current_model(project), project.conventions

    def prepare(self, progress: Progress) -> None:
        pools.redraw(self._project)
        # First, so that sentences are judged by the new model's own threshold as they are stored.
        if not policy.calibration_is_current(self._project):
            self.calibrate(progress)

    def calibrate(self, progress: Progress) -> None:
        project, model = self._project, self._model
        if model and (ids := policy.sample_to_score(project)):
            proposer = proposer_for(model, self._conventions)
            results = outcomes(proposer, load_sentences(ids), progress)
            policy.record_calibration(project, model, ids, results)

    def outdated_ids(self) -> list[int]:
        """The sentences to analyse, the most urgent first."""
        outdated = proposals.outdated(self._project, self._model).order_by("-pool", "priority")
        return list(outdated.values_list("id", flat=True))

    def propose(self, sentence_ids: Sequence[int]) -> dict[int, list[Eojeol]]:
        sentences = load_by_id(sentence_ids)
        proposed = proposer_for(self._model, self._conventions).propose(list(sentences.values()))
        return dict(zip(sentences, proposed, strict=True))

    def store(self, proposed: Mapping[int, list[Eojeol]]) -> bool:
        """False if what they were made with has changed since. A later job then does the work."""
        return proposals.store(self._project, self._model, self._conventions, proposed)

    def finish(self, analysed: int) -> str:
        proposals.mark_if_complete(self._project, self._model)
        return _("Analysed {sentences:,} sentences. {queued:,} eojeols are to review.").format(
            sentences=analysed, queued=totals(self._project.documents.to_annotate()).queued
        )
