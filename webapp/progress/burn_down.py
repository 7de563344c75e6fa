"""The length of the queue, day by day, and when it will end."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, Min
from django.utils import timezone

from webapp.corpus.tallies import totals
from webapp.progress.models import Remaining
from webapp.projects.models import Project

# Whole weeks, so that weekends weigh what they should.
_RECENT = timedelta(days=14)
_FARTHEST_DAYS = 3_650


@dataclass(frozen=True)
class BurnDown:
    days: list[tuple[date, int]]
    decisions_a_day: float
    # None if nobody has worked lately, or text is still being analysed.
    finish: date | None


def note_remaining(project: Project) -> None:
    queued = totals(project.documents.to_annotate()).queued
    Remaining.objects.bulk_create(
        [Remaining(project=project, day=timezone.localdate(), queued=queued)],
        update_conflicts=True,
        unique_fields=["project", "day"],
        update_fields=["queued"],
    )


def burn_down(project: Project) -> BurnDown:
    today, counts = timezone.localdate(), totals(project.documents.to_annotate())
    days = dict(project.remaining.values_list("day", "queued")) | {today: counts.queued}
    recent = project.decisions.filter(
        created__gte=timezone.now() - _RECENT,
        eojeol__sentence__document__isnull=False,
        previous=None,
        retraction=None,
    ).exclude(reasons=0)
    work = recent.aggregate(count=Count("id"), first=Min("created"))
    elapsed = (today - timezone.localdate(work["first"])).days + 1 if work["count"] else 1
    pace, finish = work["count"] / elapsed, None
    if counts.queued and not counts.waiting and counts.queued < pace * _FARTHEST_DAYS:
        finish = today + timedelta(days=math.ceil(counts.queued / pace))
    return BurnDown(sorted(days.items()), pace, finish)
