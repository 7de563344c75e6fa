"""Adding, removing and restoring documents."""

import hashlib
from functools import partial

from django.core.files.base import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.errors import GaryeoError
from annotator.formats.decoding import check_size
from webapp import bulk
from webapp.accounts.models import User
from webapp.corpus.models import Document, Eojeol, Sentence
from webapp.jobs.lifecycle import enqueue
from webapp.jobs.models import Job
from webapp.precedents.counting import count_in
from webapp.projects.models import Project


def upload(
    project: Project,
    user: User,
    file: File,
    kind: str,
    sentence_per_line: bool = False,
    skip_bad_sentences: bool = False,
    model_labelled: bool = False,
) -> Job:
    check_size(file.size)
    checksum = hashlib.sha256()
    for chunk in file.chunks():
        checksum.update(chunk)
    document = Document(
        project=project,
        name="".join(filter(str.isprintable, file.name or ""))[:255],
        kind=kind,
        checksum=checksum.hexdigest(),
        sentence_per_line=sentence_per_line,
        model_labelled=model_labelled,
        created_by=user,
    )
    refuse_duplicate(document)
    document.file.save(document.name, file, save=False)
    with project.locked():
        document.save()
        return start_import(document, user, skip_bad_sentences)


def refuse_duplicate(document: Document) -> None:
    same = document.project.documents.visible().filter(checksum=document.checksum)
    if twin := same.filter(kind=document.kind).exclude(id=document.id).first():
        raise GaryeoError(_("This file is already in the project, as “%s”.") % twin.name)


def start_import(document: Document, user: User, skip_bad_sentences: bool) -> Job:
    with document.project.locked():
        _require_stalled(document)
        return enqueue(
            document.project,
            Job.Kind.IMPORT,
            user,
            document.name,
            document_id=document.id,
            skip_bad_sentences=skip_bad_sentences,
        )


def stalled(project: Project) -> QuerySet[Document]:
    """Uploads that are neither imported nor on their way: they wait for the manager."""
    importing = project.jobs.filter(kind=Job.Kind.IMPORT, status__in=Job.ACTIVE)
    ids = [job.arguments["document_id"] for job in importing]
    return project.documents.filter(ready=False).exclude(id__in=ids)


def _require_stalled(document: Document) -> None:
    if not stalled(document.project).filter(id=document.id).exists():
        raise GaryeoError(_("This file is already imported, or is being imported."))


def discard(document: Document) -> None:
    _require_stalled(document)
    delete_unimported(document)


def delete_unimported(document: Document) -> None:
    delete_sentences(document)
    with document.project.locked():
        Document.objects.filter(id=document.id, ready=False).delete()
        transaction.on_commit(partial(document.file.storage.delete, str(document.file.name)))


def delete_sentences(document: Document) -> None:
    """Remove what an unfinished import wrote."""
    written = Sentence.objects.filter(document=document, document__ready=False)
    for ids in bulk.id_batches(written, 500):
        with document.project.locked():
            Eojeol.objects.filter(sentence__in=written.filter(id__in=ids)).delete()
            written.filter(id__in=ids).delete()
        bulk.let_others_write()


def set_hidden(document: Document, hidden: bool) -> None:
    """A hidden document keeps its decisions, and leaves the queue, training and exports."""
    project = document.project
    with project.locked():
        document.refresh_from_db()
        if not document.ready:
            raise GaryeoError(_("This file has not been imported."))
        if hidden == document.hidden:
            return
        count_in(project, Eojeol.objects.filter(sentence__document=document), -1 if hidden else 1)
        if not hidden:
            refuse_duplicate(document)
        document.hidden = hidden
        document.save(update_fields=["hidden"])
        project.analysed_by = None
        project.save(update_fields=["analysed_by"])
        enqueue(project, Job.Kind.ANALYSIS)
