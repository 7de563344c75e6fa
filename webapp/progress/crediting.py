"""Keeping the counts of work in step with the decisions. Call with the project locked."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Count, QuerySet
from django.utils import timezone

from webapp import bulk
from webapp.corpus.models import Eojeol, State
from webapp.prepared import for_database
from webapp.progress.models import Cleared, Credit
from webapp.review.models import Decision


def credit(eojeols: QuerySet[Eojeol], sign: int) -> None:
    """Add their standing decisions, or with a sign of -1 take them away."""
    decided = eojeols.filter(state=State.DECIDED, decision__isnull=False)
    _shift(decided.values_list("sentence__document", "decision__user").annotate(Count("id")), sign)


def credit_each(eojeols: Iterable[Eojeol], sign: int) -> None:
    """The same for eojeols at hand."""
    counts = Counter(
        (eojeol.placed_in.document_id, eojeol.decision.user_id)
        for eojeol in eojeols
        if eojeol.state == State.DECIDED and eojeol.decision
    )
    _shift([(*key, count) for key, count in counts.items()], sign)


def _shift(groups: Iterable[tuple[int | None, int, int]], sign: int) -> None:
    rows = [(document, user, sign * count) for document, user, count in groups if document]
    bulk.add_up(Credit, ("document", "user"), rows)


def count_cleared(decisions: Iterable[Decision], sign: int) -> None:
    zone = timezone.get_current_timezone()
    days = Counter(
        (decision.project_id, decision.created.astimezone(zone).date())
        for decision in decisions
        if decision.reasons and not decision.previous_id and not decision.eojeol.placed_in.is_copy
    )
    rows = [(project, for_database(day), sign * count) for (project, day), count in days.items()]
    bulk.add_up(Cleared, ("project", "day"), rows)
