"""Corpus search. Words of a query that a space separates match consecutive eojeols."""

import re
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from annotator.errors import GaryeoError, quote
from annotator.tagsets import TagSet
from annotator.text import reading
from webapp.corpus.lines import lines_of
from webapp.corpus.models import Analysis, Eojeol, State, Word
from webapp.projects.models import Project

PAGE_SIZE = 50
_MOST_WORDS = 5
# A plus that opens an item is itself a form.
_ITEM = re.compile(r"(.[^+]*)(?:\+|$)")


@dataclass(frozen=True)
class Found:
    lines: list[dict[str, Any]]
    # Pass this as `after` for the next page; None on the last.
    next: int | None


def search(
    project: Project, q: str, by: str = "surface", checked_only: bool = False, after: int = 0
) -> Found:
    terms = re.sub(r"(?<=\S)\s+\+\s+(?=\S)", "+", q).split() if by == "analysis" else q.split()
    terms = list(filter(None, map(reading, terms)))
    if not 0 < len(terms) <= _MOST_WORDS:
        raise GaryeoError(_("Search for one to %d eojeols.") % _MOST_WORDS)
    matching = _by_analysis if by == "analysis" else by_surface
    eojeols = Eojeol.objects.shown(project).filter(matching(project, terms[0]), id__gt=after)
    for offset, term in enumerate(terms[1:], start=1):
        place = Q(sentence=OuterRef("sentence"), position=OuterRef("position") + offset)
        eojeols = eojeols.filter(Exists(Eojeol.objects.filter(place, matching(project, term))))
    if checked_only:
        eojeols = eojeols.filter(state=State.DECIDED)
    ids = list(eojeols.order_by("id").values_list("id", flat=True)[: PAGE_SIZE + 1])
    lines = lines_of(Eojeol.objects.filter(id__in=ids[:PAGE_SIZE]).order_by("id"))
    return Found(lines, ids[PAGE_SIZE - 1] if len(ids) > PAGE_SIZE else None)


def by_surface(project: Project, term: str) -> Q:
    """A star at either end stands for anything."""
    core = term.strip("*") or term
    lookups = {core: "exact", f"{core}*": "startswith", f"*{core}": "endswith"}
    match = {f"text__{lookups.get(term, 'contains')}": core}
    return Q(word__in=Word.objects.filter(project=project, **match))


def _by_analysis(project: Project, term: str) -> Q:
    """Consecutive morphemes, each given as form, TAG or form/TAG."""
    items = [_parse_item(item, project.conventions.tagset) for item in _ITEM.findall(term)]
    analyses = Analysis.objects.filter(project=project)
    # A plain substring rules most analyses out far sooner than the pattern would.
    for form, tag in items:
        analyses = analyses.filter(notation__contains=f"{form}/{tag}")
    patterns = [f"{re.escape(form) or '[^ ]+'}/{re.escape(tag) or '[^/ ]+'}" for form, tag in items]
    sequence = r" \+ ".join(patterns)
    return Q(analysis__in=analyses.filter(notation__regex=f"(^| ){sequence}( |$)"))


def _parse_item(item: str, tagset: TagSet) -> tuple[str, str]:
    form, slash, typed = item.rpartition("/")
    ((_form, tag),) = tagset.match_case(((form, typed),))
    if tag in tagset.tags:
        return form, tag
    if form and slash and typed:
        raise GaryeoError(_("%s is not a tag of this project.") % quote(typed))
    return item, ""
