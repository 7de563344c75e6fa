"""What the pages show of uploads that wait for the manager."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from webapp.corpus.documents import stalled
from webapp.corpus.models import Document
from webapp.projects.models import Project

_UPLOADS_SHOWN = 20
_MEMBERS_SHOWN = 10


@dataclass(frozen=True)
class Preview:
    document: Document
    # Of a zip: some of the files that wait, and how many do.
    members: list[Document]
    member_count: int
    sentences: int
    bad_sentences: int
    has_unknown_tags: bool
    # Its job was stopped before it could tell.
    is_unread: bool


def previews(project: Project) -> list[Preview]:
    uploads = stalled(project).filter(archive=None).order_by("-id")[:_UPLOADS_SHOWN]
    return [
        preview_of(upload, list(upload.members.filter(ready=False)[:_MEMBERS_SHOWN]))
        for upload in uploads
    ]


def preview_of(document: Document, members: list[Document]) -> Preview:
    waiting = document.members.filter(ready=False)
    files = waiting if document.is_archive else Document.objects.filter(id=document.id)
    totals = files.aggregate(
        sentences=Sum("sentence_count", default=0),
        bad_sentences=Sum("problem_count", default=0),
        unknown=Count("id", filter=Q(preview__unknown_tags__0__isnull=False)),
        unread=Count("id", filter=Q(format="", error="")),
    )
    return Preview(
        document,
        members,
        waiting.count(),
        totals["sentences"],
        totals["bad_sentences"],
        has_unknown_tags=bool(totals["unknown"]),
        is_unread=bool(totals["unread"]),
    )
