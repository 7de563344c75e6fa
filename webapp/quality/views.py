from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from webapp.forms import cleaned
from webapp.jobs.models import Job
from webapp.jobs.views import job_panel
from webapp.learning.models import current_model
from webapp.projects.access import project_page, project_view
from webapp.projects.models import Membership, Role
from webapp.quality.forms import PolicyForm
from webapp.quality.models import current_policy
from webapp.quality.policy import set_policy
from webapp.quality.preview import threshold_prospects
from webapp.quality.status import project_status


@project_view(Role.MANAGER, on_error="quality")
def quality(request: HttpRequest, member: Membership) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        in_full = "review_in_full" in request.POST
        changes = {"confidence": 1.0} if in_full else cleaned(PolicyForm(request.POST))
        set_policy(project, member.user, **changes)
        messages.success(request, _("Applied. People's decisions stay as they are."))
        return redirect("quality", project.id)
    # The page's live parts are fetched every few seconds, and the preview is not among them.
    prospects = [] if "X-Live" in request.headers else threshold_prospects(project)
    return project_page(
        request,
        member,
        "quality/rules.html",
        form=PolicyForm(instance=current_policy(project)),
        status=project_status(project),
        model=current_model(project),
        prospects=list(map(asdict, prospects)),
        **job_panel(project, Job.Kind.RULES, Job.Kind.CALIBRATION),
    )
