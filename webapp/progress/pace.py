from statistics import fmean

from webapp.projects.models import Project

_LEAST_DECISIONS, _MOST_DECISIONS = 20, 1_000


def seconds_each(project: Project) -> float | None:
    """The mean time of the team's latest decisions; None until there are enough."""
    timed = project.decisions.filter(seconds__isnull=False).order_by("-id")
    seconds = list(timed.values_list("seconds", flat=True)[:_MOST_DECISIONS])
    return fmean(each or 0.0 for each in seconds) if len(seconds) >= _LEAST_DECISIONS else None


def hours_for(project: Project, eojeols: int) -> float | None:
    seconds = seconds_each(project)
    return None if seconds is None else eojeols * seconds / 3600
