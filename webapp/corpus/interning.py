"""Storing each analysis and each word once in a project. Call with the project locked."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any

from annotator import corpus
from annotator.notation import format_analysis
from annotator.progress import batches
from annotator.text import reading
from webapp import bulk
from webapp.corpus.models import Analysis, Word
from webapp.projects.models import Project


def intern(project: Project, analyses: Iterable[corpus.Analysis]) -> dict[corpus.Analysis, int]:
    """The id of each analysis."""
    notations = {analysis: format_analysis(analysis) for analysis in set(analyses)}
    digests = {text: blake2b(text.encode(), digest_size=16).digest() for text in notations.values()}
    rows = {digest: (digest, text) for text, digest in digests.items()}
    ids = _ids(project, Analysis, ("digest", "notation"), rows)
    return {analysis: ids[digests[text]] for analysis, text in notations.items()}


def intern_words(project: Project, surfaces: Iterable[str]) -> dict[str, int]:
    """The id of each surface's word."""
    words = {surface: reading(surface) for surface in set(surfaces)}
    ids = _ids(project, Word, ("text",), {word: (word,) for word in words.values()})
    return {surface: ids[word] for surface, word in words.items()}


def _ids(
    project: Project,
    model: type[Analysis | Word],
    fields: tuple[str, ...],
    rows: Mapping[Any, tuple],
) -> dict[Any, int]:
    """`rows` are keyed by their first field. Those that are new are stored."""
    stored = model.objects.filter(project=project).values_list(fields[0], "id")

    def find(keys: Iterable[Any]) -> dict[Any, int]:
        found = (stored.filter(**{f"{fields[0]}__in": batch}) for batch in batches(keys, 900))
        return {key: id for part in found for key, id in part}

    ids = find(rows)
    new = [key for key in rows if key not in ids]
    bulk.insert(model, ("project", *fields), [(project.id, *rows[key]) for key in new])
    return ids | find(new)
