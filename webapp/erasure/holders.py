"""What holds a document's text, apart from the corpus itself."""

from dataclasses import dataclass

from django.db.models import QuerySet

from webapp.corpus.models import Document
from webapp.exports.models import Export
from webapp.learning.models import Model
from webapp.releases.models import Release


@dataclass(frozen=True)
class Holders:
    releases: list[Release]
    models: list[Model]
    # Copies of those models that other projects started from.
    copies_elsewhere: int
    exports: QuerySet[Export]


def holders_of(document: Document) -> Holders:
    project = document.project
    releases = [r for r in project.releases.exclude(snapshot="") if document.id in r.document_ids]
    trained = [m for m in project.models.defer("trials") if document.id in m.trained_on]
    copies, generation = 0, trained
    while generation := list(Model.objects.filter(copied_from__in=generation).defer("trials")):
        copies += sum(bool(copy.file) for copy in generation)
    exports = project.exports.filter(created__gte=document.created)
    return Holders(releases, [model for model in trained if model.file], copies, exports)
