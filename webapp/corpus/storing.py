"""Writing an inspected upload into the corpus. Nothing of it shows until all of it is there."""

import random
from dataclasses import replace

from django.utils.translation import gettext as _

from annotator import corpus
from annotator.errors import GaryeoError
from webapp import bulk
from webapp.corpus import documents
from webapp.corpus.inspection import Inspection
from webapp.corpus.interning import intern, intern_words
from webapp.corpus.models import Document, Eojeol, Sentence, State
from webapp.jobs.lifecycle import enqueue
from webapp.jobs.models import Job
from webapp.jobs.running import Run
from webapp.learning.schedule import start_training
from webapp.precedents.counting import count_in
from webapp.projects.models import Project
from webapp.projects.setup import choose_conventions

_BATCH_EOJEOLS = 5_000
_EOJEOL_FIELDS = (
    "sentence",
    "position",
    "surface",
    "word",
    "state",
    "reasons",
    "analysis",
    "imported",
)


def store(run: Run, inspection: Inspection) -> None:
    document = inspection.document
    batch: list[corpus.Sentence] = []
    written = pending = 0
    try:
        for sentence in inspection.sentences(_("Importing")):
            if pending >= _BATCH_EOJEOLS:
                _write_batch(run, document, batch, written)
                written, batch, pending = written + len(batch), [], 0
            batch.append(sentence)
            pending += len(sentence.eojeols)
        _write_batch(run, document, batch, written)
        _publish(run, inspection)
    except Exception:
        # Another attempt may own the document by now, and then the rows are not ours.
        if not run.was_taken_over():
            documents.delete_sentences(document)
        raise


def _write_batch(run: Run, document: Document, batch: list[corpus.Sentence], start: int) -> None:
    project, is_gold = run.project, document.kind == Document.Kind.GOLD
    state = State.DECIDED if is_gold else State.WAITING
    rows = [
        Sentence(
            project_id=project.id,
            document_id=document.id,
            position=position,
            text=sentence.text,
            source_id=sentence.source_id,
            metadata=sentence.metadata,
            draw=random.random(),
            priority=random.random(),
            **{state.name.lower(): len(sentence.eojeols)},
        )
        for position, sentence in enumerate(batch, start=start)
    ]
    eojeols = [eojeol for sentence in batch for eojeol in sentence.eojeols]
    with project.locked():
        run.confirm()
        Sentence.objects.bulk_create(rows)
        ids = intern(project, (e.analysis for e in eojeols if e.candidates))
        words = intern_words(project, (eojeol.surface for eojeol in eojeols))
        values = []
        for row, sentence in zip(rows, batch, strict=True):
            for at, eojeol in enumerate(sentence.eojeols):
                word, imported = words[eojeol.surface], ids.get(eojeol.analysis)
                analysis = imported if is_gold else None
                values.append(
                    (row.id, at, eojeol.surface, word, state.value, 0, analysis, imported)
                )
        bulk.insert(Eojeol, _EOJEOL_FIELDS, values)


def _publish(run: Run, inspection: Inspection) -> None:
    project, document = run.project, inspection.document
    is_gold = document.kind == Document.Kind.GOLD
    with project.locked():
        run.confirm()
        if inspection.is_analysed:
            _settle_conventions(project, inspection)
        if is_gold:
            document.decided = document.preview["eojeols"]
            document.finished_count = document.sentence_count
        else:
            document.waiting = document.preview["eojeols"]
        document.metadata, document.ready = inspection.file.metadata, True
        # Once it is in the corpus, its analyses may be ones that blind work must not see.
        document.preview["first_sentences"] = []
        document.save(
            update_fields=["decided", "finished_count", "waiting", "metadata", "ready", "preview"]
        )
        if is_gold:
            count_in(project, Eojeol.objects.filter(sentence__document=document))
            start_training(project)
        else:
            enqueue(project, Job.Kind.ANALYSIS)


def _settle_conventions(project: Project, inspection: Inspection) -> None:
    conventions = inspection.conventions
    may_choose = inspection.sets_conventions and not project.conventions_chosen
    if not may_choose and conventions != project.conventions:
        raise GaryeoError(_("The project's tag set changed meanwhile. Import the file again."))
    choose_conventions(project, conventions)
    if inspection.added_tags:
        # More tags contradict nobody's work, so they may come even after the first decision.
        extended = replace(conventions, tagset=conventions.tagset.extended(inspection.added_tags))
        project.stored_conventions = extended.to_json()
        project.save(update_fields=["stored_conventions"])
