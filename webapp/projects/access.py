"""Who may see and do what. Pages and the API both come through `authorise`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.viewsets import GenericViewSet

from annotator.errors import GaryeoError
from webapp.accounts.models import User
from webapp.accounts.session import signed_in
from webapp.prepared import prepared
from webapp.projects.models import Membership, Project, Role

View = Callable[..., HttpResponseBase]


@prepared
def _membership(user: Any, project: Any) -> QuerySet[Membership]:
    return Membership.objects.select_related("project").filter(
        user=user, project=project, active=True
    )


def authorise(user: User, project_id: int, role: Role) -> Membership:
    """To an outsider the project does not exist."""
    if not (found := _membership(user.id, project_id)):
        raise Http404
    (member,) = found
    member.user = user
    if role == Role.MANAGER and not member.manages:
        raise PermissionDenied(_("Only the project's managers can do this."))
    return member


def may_create_projects(user: User) -> bool:
    return user.is_superuser or user.memberships.filter(role=Role.MANAGER, active=True).exists()


def project_view(role: Role, on_error: str = "overview") -> Callable[[View], View]:
    """Give the view its membership, and show a refusal as a message on the page `on_error`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def authorised(request: HttpRequest, project_id: int, **ids: int) -> HttpResponseBase:
            member = authorise(signed_in(request), project_id, role)
            try:
                return view(request, member, **ids)
            except GaryeoError as error:
                messages.error(request, str(error))
                return redirect(on_error, project_id)

        return authorised

    return decorate


def project_page(
    request: HttpRequest, member: Membership, template: str, **context: object
) -> HttpResponse:
    return render(request, template, {"member": member, "project": member.project, **context})


class ProjectViewSet(GenericViewSet):
    """Routes under /api/projects/<id>/. They are for managers unless `role` says otherwise."""

    role = Role.MANAGER
    # Actions that any member may take, whatever `role` is.
    open_actions: tuple[str, ...] = ()
    lookup_value_converter = "int"
    member: Membership
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = Role.ANNOTATOR if self.action in self.open_actions else self.role
        self.member = authorise(signed_in(request), kwargs["project_id"], role)
        self.project = self.member.project

    def get_queryset(self) -> Any:
        return super().get_queryset().filter(project=self.project)
