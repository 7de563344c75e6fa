"""The length of the queue, day by day, and when it will end."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone

from webapp import bulk
from webapp.corpus.tallies import totals
from webapp.prepared import for_database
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
    row = project.id, for_database(timezone.localdate()), totals(project).queued
    bulk.upsert(Remaining, ("project", "day"), ("queued",), [row])


def burn_down(project: Project) -> BurnDown:
    today, counts = timezone.localdate(), totals(project)
    days = dict(project.remaining.values_list("day", "queued")) | {today: counts.queued}
    recent = project.cleared.filter(day__gt=today - _RECENT, count__gt=0)
    work = dict(recent.values_list("day", "count"))
    pace, finish = sum(work.values()) / ((today - min(work, default=today)).days + 1), None
    if counts.queued and not counts.waiting and counts.queued < pace * _FARTHEST_DAYS:
        finish = today + timedelta(days=math.ceil(counts.queued / pace))
    return BurnDown(sorted(days.items()), pace, finish)
