"""The import job. It reads the whole file once for faults before it writes anything."""

import random
from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotator import corpus
from annotator.conventions import Conventions, Survey
from annotator.errors import GaryeoError, Problem, quote
from annotator.formats import CorpusFile
from annotator.tagsets import TagSet
from webapp import bulk
from webapp.corpus import documents
from webapp.corpus.interning import intern, intern_words
from webapp.corpus.models import Document, Eojeol, Sentence, State
from webapp.jobs.lifecycle import enqueue
from webapp.jobs.models import Job
from webapp.jobs.running import Run
from webapp.learning.schedule import start_training
from webapp.precedents.counting import count_in
from webapp.projects.setup import choose_conventions, conventions_are_open

_PROBLEMS_KEPT = 100
_BATCH_EOJEOLS = 5_000


def import_document(run: Run, document_id: int, skip_bad_sentences: bool) -> str:
    document = run.project.documents.filter(id=document_id).first()
    if document is None:
        raise GaryeoError(_("The upload was discarded."))
    if not document.ready:
        documents.delete_sentences(document)
        importer = _Importer(run, document)
        importer.check(skip_bad_sentences)
        try:
            importer.write()
        except Exception:
            # Another attempt may own the document by now, and then the rows are not ours.
            if not run.was_taken_over():
                documents.delete_sentences(document)
            raise
    summary = _("Imported {sentences:,} sentences, {eojeols:,} eojeols.").format(
        sentences=document.sentence_count, eojeols=document.eojeol_count
    )
    if document.problem_count:
        summary += " " + _("Skipped {count:,}.").format(count=document.problem_count)
    return summary


class _Importer:
    def __init__(self, run: Run, document: Document) -> None:
        self._run, self._project, self._document = run, run.project, document
        self._is_gold = document.kind == Document.Kind.GOLD

    def check(self, skip_bad_sentences: bool) -> None:
        document = self._document
        try:
            documents.refuse_duplicate(document)
            with document.file.open("rb") as file:
                self._file = CorpusFile(file.read(), document.sentence_per_line)
            self._conventions = self._conventions_to_use()
            self._find_problems()
            if not document.sentence_count:
                raise GaryeoError(_("No sentence could be read: %s.") % document.problems[0])
        except GaryeoError:
            documents.delete_unimported(document)
            raise
        document.save(update_fields=["problems", "problem_count", "sentence_count"])
        if document.problem_count and not skip_bad_sentences:
            message = ngettext(
                "Nothing was imported, because {count} sentence cannot be read: {first}.",
                "Nothing was imported, because {count:,} sentences cannot be read. First, {first}.",
                document.problem_count,
            )
            raise GaryeoError(
                message.format(count=document.problem_count, first=document.problems[0])
            )

    def _conventions_to_use(self) -> Conventions:
        project = self._project
        if not self._is_gold or project.conventions_chosen or not conventions_are_open(project):
            return project.conventions
        items = self._read(_("Finding the tag set"))
        return Survey(item for item in items if isinstance(item, corpus.Sentence)).conventions()

    def _find_problems(self) -> None:
        document = self._document
        document.problems, document.problem_count, document.sentence_count = [], 0, 0
        for item in self._checked(_("Checking the file")):
            if isinstance(item, Problem):
                document.problem_count += 1
                if len(document.problems) < _PROBLEMS_KEPT:
                    document.problems.append(str(item))
            else:
                document.sentence_count += 1

    def _read(self, phase: str) -> Iterator[corpus.Sentence | Problem]:
        for item in self._file.analysed() if self._is_gold else self._file.texts():
            self._run.progress(phase, item.line, self._file.line_count)
            yield item

    def _checked(self, phase: str) -> Iterator[corpus.Sentence | Problem]:
        for item in self._read(phase):
            if self._is_gold and isinstance(item, corpus.Sentence):
                yield _gold_problem(item, self._conventions.tagset) or item
            else:
                yield item

    def write(self) -> None:
        batch: list[corpus.Sentence] = []
        written = eojeols = pending = 0
        for item in self._checked(_("Importing")):
            if isinstance(item, corpus.Sentence):
                if pending >= _BATCH_EOJEOLS:
                    self._write_batch(batch, written)
                    written, batch, pending = written + len(batch), [], 0
                batch.append(item)
                pending += len(item.eojeols)
                eojeols += len(item.eojeols)
        self._write_batch(batch, written)
        self._publish(eojeols)

    def _write_batch(self, batch: list[corpus.Sentence], first_position: int) -> None:
        state = State.DECIDED if self._is_gold else State.WAITING
        rows = [
            Sentence(
                project_id=self._project.id,
                document_id=self._document.id,
                position=position,
                text=sentence.text,
                source_id=sentence.source_id,
                metadata=sentence.metadata,
                draw=random.random(),
                priority=random.random(),
                **{state.name.lower(): len(sentence.eojeols)},
            )
            for position, sentence in enumerate(batch, start=first_position)
        ]
        with self._project.locked():
            self._run.confirm()
            Sentence.objects.bulk_create(rows)
            gold = (e.analysis for sentence in batch for e in sentence.eojeols if e.checked)
            ids = intern(self._project, gold) | {(): None}
            words = intern_words(self._project, (e.surface for s in batch for e in s.eojeols))
            bulk.insert(
                Eojeol,
                (
                    "sentence",
                    "position",
                    "surface",
                    "word",
                    "state",
                    "reasons",
                    "analysis",
                    "imported",
                ),
                (
                    (
                        row.id,
                        at,
                        e.surface,
                        words[e.surface],
                        state.value,
                        0,
                        *[ids[e.analysis]] * 2,
                    )
                    for row, sentence in zip(rows, batch, strict=True)
                    for at, e in enumerate(sentence.eojeols)
                ),
            )

    def _publish(self, eojeols: int) -> None:
        project, document = self._project, self._document
        with project.locked():
            self._run.confirm()
            if self._is_gold:
                choose_conventions(project, self._conventions)
                document.decided, document.finished_count = eojeols, document.sentence_count
            else:
                document.waiting = eojeols
            document.format, document.ready = self._file.format, True
            document.save()
            if self._is_gold:
                count_in(project, Eojeol.objects.filter(sentence__document=document))
                start_training(project)
            else:
                enqueue(project, Job.Kind.ANALYSIS)


def _gold_problem(sentence: corpus.Sentence, tagset: TagSet) -> Problem | None:
    for eojeol in sentence.eojeols:
        if not eojeol.checked:
            cause = _("%s is a model's proposal, not gold") % quote(eojeol.surface)
            return Problem(sentence.line, cause)
        try:
            tagset.check(eojeol.analysis)
        except GaryeoError as error:
            return Problem(eojeol.line or sentence.line, str(error))
    return None
