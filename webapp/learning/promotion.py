"""What a new model trains on, and whether it replaces the current one."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from django.core.files.base import File
from django.db.models import Max
from django.utils.translation import gettext as _

from annotator import corpus
from annotator.conventions import Conventions
from annotator.errors import GaryeoError
from annotator.evaluation import Scores
from webapp.corpus.loading import stream_sentences
from webapp.corpus.models import Pool
from webapp.jobs.lifecycle import enqueue
from webapp.jobs.models import Job
from webapp.jobs.running import Run
from webapp.learning.models import Model, current_model
from webapp.projects.models import Project
from webapp.quality.policy import refresh_rules


@dataclass(frozen=True)
class Lesson:
    conventions: Conventions
    training: list[corpus.Sentence]
    held_back: list[corpus.Sentence]
    # Text outside the pools, in random order. It is read only if the profile learns from it.
    raw: Iterator[corpus.Sentence]
    document_ids: list[int]
    held_back_is_model_labelled: bool


def gather_lesson(project: Project) -> Lesson:
    """Gold and decisions. Auto-accepted eojeols come along unchecked, as context only."""
    sentences = project.sentences.visible()
    # A sentence that recurs would otherwise be both learned and tested.
    pooled = sentences.filter(pool__in=[Pool.COMPARISON, Pool.CALIBRATION])
    pooled_texts = set(pooled.values_list("text", flat=True))
    learnable = stream_sentences(sentences.filter(pool=Pool.TRAINING, decided__gt=0))
    raw = stream_sentences(sentences.filter(pool=Pool.TRAINING, decided=0), order="draw")
    held_back = sentences.filter(pool=Pool.COMPARISON).checked_in_full()
    return Lesson(
        project.conventions,
        [sentence for sentence in learnable if sentence.text not in pooled_texts],
        list(stream_sentences(held_back)),
        (sentence for sentence in raw if sentence.text not in pooled_texts),
        list(project.documents.visible().filter(decided__gt=0).values_list("id", flat=True)),
        held_back.filter(document__model_labelled=True).exists(),
    )


def register(
    run: Run, lesson: Lesson, profile: str, archive: File, scores: Scores, previous: Scores
) -> Model:
    """Store a trained model. `previous` is the current model's score on the same sentences."""
    project = run.project
    model = Model(
        project=project,
        job=run.job,
        profile=profile,
        trained_on=lesson.document_ids,
        training_eojeols=sum(e.checked for sentence in lesson.training for e in sentence.eojeols),
        scores=asdict(scores),
        previous_accuracy=previous.accuracy,
        scored_on_model_labels=lesson.held_back_is_model_labelled,
    )
    model.file.save("model.zip", archive, save=False)
    try:
        with project.locked():
            run.confirm()
            if project.conventions != lesson.conventions:
                raise GaryeoError(_("The tag set or spelling changed during training."))
            incumbent = current_model(project)
            model.number = project.models.aggregate(last=Max("number", default=0))["last"] + 1
            model.promoted = incumbent is None or scores.accuracy >= previous.accuracy
            model.verdict = _verdict(model, incumbent, scores, previous)
            if model.promoted:
                project.models.update(is_current=False)
                model.is_current = True
                enqueue(project, Job.Kind.ANALYSIS)
            model.save()
            # The old model's certificate says nothing about this one.
            refresh_rules(project)
    except Exception:
        model.file.delete(save=False)
        raise
    return model


def _verdict(model: Model, incumbent: Model | None, scores: Scores, previous: Scores) -> str:
    if incumbent is None:
        text = _("Model {new} is the first, and is now in use.")
    elif not scores.eojeols:
        text = _("Model {new} is now in use. No held-back sentence is checked yet to compare on.")
    elif model.promoted:
        text = _(
            "Model {new} is now in use: {ours:.1%} right against {theirs:.1%} for model {old}."
        )
    else:
        text = _("Model {old} stays in use: {theirs:.1%} right against {ours:.1%} for model {new}.")
    return text.format(
        new=model.number,
        old=incumbent and incumbent.number,
        ours=scores.accuracy,
        theirs=previous.accuracy,
    )
