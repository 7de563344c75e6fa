from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from webapp.forms import cleaned
from webapp.jobs.models import Job
from webapp.jobs.views import job_panel
from webapp.learning.forms import TrainingForm
from webapp.learning.schedule import start_training
from webapp.projects.access import project_page, project_view
from webapp.projects.models import Membership, Role


@project_view(Role.MANAGER, on_error="models")
def model_list(request: HttpRequest, member: Membership) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        start_training(project, member.user, **cleaned(TrainingForm(request.POST)))
        return redirect("models", project.id)
    jobs = job_panel(project, Job.Kind.TRAINING, Job.Kind.ANALYSIS)
    return project_page(
        request,
        member,
        "learning/models.html",
        form=TrainingForm(initial={"profile": project.profile}),
        models=project.models.all(),
        **jobs,
    )
