from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import validated
from webapp.jobs.health import unserved_queues
from webapp.projects.access import ProjectViewSet
from webapp.projects.models import Role
from webapp.quality.models import POLICY_FIELDS, Policy, current_policy
from webapp.quality.policy import set_policy
from webapp.quality.preview import threshold_prospects
from webapp.quality.status import project_status


class PolicySerializer(serializers.ModelSerializer):
    class Meta:
        model = Policy
        fields = POLICY_FIELDS


class ProspectSerializer(serializers.Serializer):
    threshold = serializers.FloatField()
    queued = serializers.IntegerField()


class StatusSerializer(serializers.Serializer):
    stage = serializers.ChoiceField(["no_model", "trained", "calibrated"])
    verified = serializers.BooleanField()
    statement = serializers.CharField()
    next_step = serializers.CharField()
    counts = serializers.DictField(child=serializers.IntegerField())
    rules = serializers.DictField(help_text="The rules in force.")
    certificate = serializers.DictField(allow_null=True)
    calibration_sentences = serializers.IntegerField()
    calibration_checked = serializers.IntegerField()
    too_small_to_calibrate = serializers.BooleanField()
    unserved_queues = serializers.ListField(
        child=serializers.CharField(), help_text="Job queues that no living worker serves."
    )


class Status(ProjectViewSet):
    role = Role.ANNOTATOR

    @action(detail=False, serializer_class=StatusSerializer)
    def status(self, request: Request, **_: Any) -> Response:
        """The project's stage, its counts, and what may be claimed about its errors."""
        return Response(
            asdict(project_status(self.project)) | {"unserved_queues": unserved_queues()}
        )


class Rules(ProjectViewSet):
    pagination_class = None

    @action(detail=False, methods=["get", "patch"], serializer_class=PolicySerializer)
    def policy(self, request: Request, **_: Any) -> Response:
        """The rules and the error budget. A job then applies a change to the queue."""
        if request.method == "PATCH":
            set_policy(self.project, self.member.user, **validated(PolicySerializer, request))
        return Response(PolicySerializer(current_policy(self.project)).data)

    @extend_schema(responses=ProspectSerializer(many=True))
    @action(detail=False)
    def thresholds(self, request: Request, **_: Any) -> Response:
        """How many eojeols each relative threshold would leave to review."""
        return Response(list(map(asdict, threshold_prospects(self.project))))
