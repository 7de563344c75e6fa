"""The search index: words by their pairs of characters, and analyses by their forms and tags.

Workers fill it when they have nothing else to do. Until then a search reads the new rows one by
one, so it is slower and finds the same.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from django.db.models import Exists, OuterRef, QuerySet

from annotator.corpus import Morpheme
from annotator.notation import split_formatted
from webapp import bulk
from webapp.corpus.models import Analysis, Word
from webapp.precedents.models import AnalysisKey, WordKey
from webapp.projects.models import Project

_BATCH_ROWS = 4_000
# Under a key with so many rows, reading the corpus in order fills a page sooner.
_COMMON = 2_000
_MOST_PARTS = 12


@dataclass(frozen=True)
class Index:
    owners: type[Word | Analysis]
    field: str
    keys: type[WordKey | AnalysisKey]
    parts_of: Callable[[str], Iterable[str]]

    def add_some(self, project: Project) -> bool:
        """False once there is nothing to add."""
        waiting = self.owners.objects.filter(project=project, indexed=False)
        if not waiting.exists():
            return False
        with project.locked():
            rows: Any = list(waiting.values_list("id", self.field)[:_BATCH_ROWS])
            keys = {(_key(project, part), id) for id, text in rows for part in self.parts_of(text)}
            bulk.insert(self.keys, ("key", "owner"), sorted(keys))
            waiting.filter(id__in=bulk.id_list(id for id, _ in rows)).update(indexed=True)
        return True

    def narrow(self, project: Project, parts: Iterable[str]) -> tuple[QuerySet[Any], bool]:
        """Rows that may have all these parts, and whether they are few."""
        entries = [
            self.keys.objects.filter(key=_key(project, part))
            for part in list(dict.fromkeys(parts))[:_MOST_PARTS]
        ]
        if not entries:
            return self.owners.objects.filter(project=project), False
        count, at = min((own[:_COMMON].count(), at) for at, own in enumerate(entries))
        waiting = self.owners.objects.filter(project=project, indexed=False).values("id")
        ids: Any = entries[at].values("owner").union(waiting, all=True)
        return self.owners.objects.filter(id__in=ids), count < _COMMON

    def forget_deleted(self, project: Project) -> None:
        orphans = self.keys.objects.exclude(
            Exists(self.owners.objects.filter(id=OuterRef("owner")))
        )
        for ids in bulk.id_batches(orphans, _BATCH_ROWS):
            with project.locked():
                bulk.delete(self.keys, ids)
            bulk.let_others_write()


def _key(project: Project, part: str) -> int:
    """Two parts may share one, so what it finds is checked against the text."""
    return crc32(part.lower().encode(errors="replace"), project.id % 2**32)


def pairs_of(text: str) -> list[str]:
    return [text[at : at + 2] for at in range(len(text) - 1)]


def parts_of(morphemes: Sequence[Morpheme]) -> list[str]:
    """Each form, and each run of up to three tags. Blank ones are left out."""
    tags = [tag for _, tag in morphemes]
    runs = [tags[at : at + size] for size in (3, 2, 1) for at in range(len(tags) - size + 1)]
    return [form for form, _ in morphemes if form] + [" " + " ".join(r) for r in runs if all(r)]


# A space stands before a word and after it.
WORDS = Index(Word, "text", WordKey, lambda text: pairs_of(f" {text} "))
ANALYSES = Index(Analysis, "notation", AnalysisKey, lambda text: parts_of(split_formatted(text)))


def add_some(project: Project) -> bool:
    return WORDS.add_some(project) or ANALYSES.add_some(project)
