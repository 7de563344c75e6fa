from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.errors import GaryeoError
from webapp.accounts.forms import AccountForm
from webapp.accounts.session import signed_in
from webapp.forms import cleaned
from webapp.jobs.views import job_panel
from webapp.learning.sharing import models_to_start_from, start_project
from webapp.projects import setup, team
from webapp.projects.access import may_create_projects, project_page, project_view
from webapp.projects.forms import (
    AssignmentForm,
    MemberForm,
    NewProjectForm,
    RoleForm,
    SettingsForm,
    TagSetForm,
)
from webapp.projects.models import Membership, Role
from webapp.quality.status import project_status


def projects(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = NewProjectForm(request.POST or None)
    form.offer(models_to_start_from(user).filter(is_current=True))
    if form.is_valid():
        try:
            return redirect("documents", start_project(user, **form.cleaned_data).id)
        except GaryeoError as error:
            form.add_error(None, str(error))
    context = {
        "memberships": user.memberships.filter(active=True).select_related("project"),
        "form": form if may_create_projects(user) else None,
    }
    return render(request, "projects/list.html", context)


@project_view(Role.ANNOTATOR)
def overview(request: HttpRequest, member: Membership) -> HttpResponse:
    status = project_status(member.project)
    jobs = job_panel(member.project)
    return project_page(request, member, "projects/overview.html", status=status, **jobs)


@project_view(Role.MANAGER, on_error="settings")
def project_settings(request: HttpRequest, member: Membership) -> HttpResponse:
    if request.method == "POST":
        setup.update_project(member.project, **cleaned(SettingsForm(request.POST)))
        messages.success(request, _("Saved."))
        return redirect("settings", member.project_id)
    form = SettingsForm(initial={"name": member.project.name})
    is_open = setup.conventions_are_open(member.project)
    return project_page(
        request, member, "projects/settings.html", form=form, upload=TagSetForm(), is_open=is_open
    )


@require_POST
@project_view(Role.MANAGER, on_error="settings")
def upload_tagset(request: HttpRequest, member: Membership) -> HttpResponse:
    setup.upload_tagset(member.project, **cleaned(TagSetForm(request.POST, request.FILES)))
    messages.success(request, _("Saved."))
    return redirect("settings", member.project_id)


@project_view(Role.MANAGER, on_error="team")
def team_page(request: HttpRequest, member: Membership) -> HttpResponse:
    link = None
    if request.method == "POST":
        link = request.build_absolute_uri(team.invite(member, **cleaned(RoleForm(request.POST))))
    documents = member.project.documents.to_annotate().select_related("assignee__user")
    return project_page(
        request,
        member,
        "projects/team.html",
        members=member.project.memberships.select_related("user"),
        form=RoleForm(),
        link=link,
        page=Paginator(documents, 50).get_page(request.GET.get("page")),
    )


@require_POST
@project_view(Role.MANAGER, on_error="team")
def assign(request: HttpRequest, member: Membership) -> HttpResponse:
    team.assign(member.project, **cleaned(AssignmentForm(request.POST)))
    messages.success(request, _("Saved."))
    return redirect("team", member.project_id)


@require_POST
@project_view(Role.MANAGER, on_error="team")
def change_member(request: HttpRequest, member: Membership, member_id: int) -> HttpResponse:
    changed = get_object_or_404(member.project.memberships, id=member_id)
    team.update_member(changed, **cleaned(MemberForm(request.POST)))
    messages.success(request, _("Saved."))
    return redirect("projects") if changed == member else redirect("team", member.project_id)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = team.valid_invitations(token).first()
    if invitation is None:
        return render(request, "projects/join.html", status=404)
    has_account = request.user.is_authenticated
    form = AccountForm(request.POST or None)
    if request.method == "POST" and (has_account or form.is_valid()):
        try:
            with transaction.atomic():
                user = signed_in(request) if has_account else form.save()
                team.accept(invitation, user)
        except GaryeoError:
            return render(request, "projects/join.html", status=404)
        login(request, user)
        return redirect("projects")
    return render(request, "projects/join.html", {"invitation": invitation, "form": form})
