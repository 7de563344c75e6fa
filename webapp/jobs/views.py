from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from webapp.jobs import lifecycle
from webapp.jobs.health import unserved_queues
from webapp.jobs.models import Job
from webapp.projects.access import project_view
from webapp.projects.models import Membership, Project, Role

_PAGE_OF_KIND: dict[str, str] = {
    Job.Kind.IMPORT: "documents",
    Job.Kind.TRAINING: "models",
    Job.Kind.EXPORT: "exports",
}


def job_panel(project: Project, *kinds: str) -> dict[str, Any]:
    """The context of jobs/panel.html: every active job, and the last few that ended."""
    jobs = project.jobs.filter(kind__in=kinds or Job.Kind.values)
    active, ended = jobs.filter(status__in=Job.ACTIVE), jobs.exclude(status__in=Job.ACTIVE)
    return {"jobs": [*active, *ended[:5]], "unserved_queues": unserved_queues()}


@require_POST
@project_view(Role.MANAGER)
def cancel(request: HttpRequest, member: Membership, job_id: int) -> HttpResponse:
    job = get_object_or_404(member.project.jobs, id=job_id)
    lifecycle.cancel(job)
    return redirect(_PAGE_OF_KIND.get(job.kind, "overview"), member.project_id)


@require_POST
@project_view(Role.MANAGER)
def retry(request: HttpRequest, member: Membership, job_id: int) -> HttpResponse:
    job = lifecycle.retry(get_object_or_404(member.project.jobs, id=job_id), member.user)
    return redirect(_PAGE_OF_KIND.get(job.kind, "overview"), member.project_id)
