"""Keeping a sentence's analyses from those who are to check it."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q

from webapp.accounts.models import User
from webapp.checks.models import Check
from webapp.corpus.models import Eojeol, Sentence
from webapp.precedents.counting import recounted
from webapp.projects.models import Project, Role

# Hidden gold is used again for other people, so it stays concealed.
_CONCEALING = Q(state__in=Check.UNSETTLED) | Q(kind=Check.Kind.GOLD)


def refresh(project: Project, sentence_ids: Collection[int | None]) -> None:
    """Call with the project locked, after the checks on these sentences have changed."""
    checks = Check.objects.filter(_CONCEALING, origin__sentence=OuterRef("id"))
    sentences = Sentence.objects.filter(id__in=list(filter(None, sentence_ids)))
    if ids := list(sentences.exclude(concealed=Exists(checks)).values_list("id", flat=True)):
        with recounted(project, Eojeol.objects.filter(sentence__in=ids)):
            Sentence.objects.filter(id__in=ids).update(concealed=Exists(checks))


def is_kept_from(sentence: Sentence, user: User) -> bool:
    if sentence.concealed:
        checks = Check.objects.filter(_CONCEALING, origin__sentence=sentence)
        return checks.exclude(author=user).exists()
    if not sentence.is_copy:
        return False
    checks = Check.objects.filter(copy__sentence=sentence)
    # A manager may be asked about another person's hidden gold.
    manages = user.memberships.filter(project=sentence.project_id, role=Role.MANAGER)
    return not (checks.allowed_to(user).exists() or (manages and checks.exclude(author=user)))
