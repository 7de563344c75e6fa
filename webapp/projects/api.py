from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.session import signed_in
from webapp.api import IdField, validated
from webapp.learning.sharing import start_project
from webapp.projects import setup, team
from webapp.projects.access import ProjectViewSet, authorise
from webapp.projects.forms import HA_PAST_CHOICES, TAGSET_CHOICES
from webapp.projects.models import Membership, Project, Role


class ProjectSerializer(serializers.ModelSerializer):
    tagset = serializers.ChoiceField(TAGSET_CHOICES, required=False, write_only=True)
    ha_past = serializers.ChoiceField(HA_PAST_CHOICES, required=False, write_only=True)
    conventions = serializers.DictField(source="stored_conventions", read_only=True)

    class Meta:
        model = Project
        fields = ("id", "name", "tagset", "ha_past", "conventions", "created")


class NewProjectSerializer(ProjectSerializer):
    start_from = IdField(
        required=False, write_only=True, help_text="A model of a project that you manage."
    )

    class Meta(ProjectSerializer.Meta):
        fields = (*ProjectSerializer.Meta.fields, "start_from")  # type: ignore[assignment]


class TagSetFileSerializer(serializers.Serializer):
    file = serializers.FileField()


class Projects(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Your projects. Without `tagset` and `ha_past`, the first gold file sets them."""

    queryset = Project.objects.all()
    serializer_class = ProjectSerializer
    lookup_url_kwarg = "project_id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Project]:
        user = signed_in(self.request)
        return Project.objects.filter(memberships__user=user, memberships__active=True)

    @extend_schema(request=NewProjectSerializer)
    def create(self, request: Request) -> Response:
        project = start_project(signed_in(request), **validated(NewProjectSerializer, request))
        return Response(ProjectSerializer(project).data, status=201)

    def partial_update(self, request: Request, project_id: int) -> Response:
        project = authorise(signed_in(request), project_id, Role.MANAGER).project
        setup.update_project(project, **validated(ProjectSerializer, request))
        return Response(ProjectSerializer(project).data)


class AssignmentSerializer(serializers.Serializer):
    documents = serializers.ListField(child=IdField(), max_length=900)
    member = IdField(allow_null=True, help_text="Null returns them to the shared pool.")


class Setup(ProjectViewSet):
    @extend_schema(
        request={"multipart/form-data": TagSetFileSerializer}, responses=ProjectSerializer
    )
    @action(detail=False, methods=["post"])
    def tagset(self, request: Request, **_: Any) -> Response:
        """Upload a tag set of your own."""
        setup.upload_tagset(self.project, **validated(TagSetFileSerializer, request))
        return Response(ProjectSerializer(self.project).data)

    @extend_schema(request=AssignmentSerializer, responses={204: None})
    @action(detail=False, methods=["post"])
    def assign(self, request: Request, **_: Any) -> Response:
        """Have documents served to one member only."""
        team.assign(self.project, **validated(AssignmentSerializer, request))
        return Response(status=204)


class MemberSerializer(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ("id", "username", "role", "active")


class Members(mixins.ListModelMixin, ProjectViewSet):
    queryset = Membership.objects.select_related("user")
    serializer_class = MemberSerializer

    def partial_update(self, request: Request, **_: Any) -> Response:
        member = self.get_object()
        team.update_member(member, **validated(MemberSerializer, request))
        return Response(MemberSerializer(member).data)


class InvitationSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)
    link = serializers.URLField(read_only=True)


class Invitations(ProjectViewSet):
    serializer_class = InvitationSerializer

    @extend_schema(description="A link that makes one person a member. It lasts seven days.")
    def create(self, request: Request, **_: Any) -> Response:
        role = validated(InvitationSerializer, request)["role"]
        link = request.build_absolute_uri(team.invite(self.member, role))
        return Response({"role": role, "link": link}, status=201)
