from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import validated
from webapp.jobs.api import JobSerializer
from webapp.learning.forms import PROFILE_CHOICES
from webapp.learning.models import Model
from webapp.learning.schedule import start_training
from webapp.projects.access import ProjectViewSet


class ModelSerializer(serializers.ModelSerializer):
    class Meta:
        model = Model
        exclude = ("project", "file")


class TrainingSerializer(serializers.Serializer):
    profile = serializers.ChoiceField(PROFILE_CHOICES, required=False)


class Models(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Trained models, newest first, with their scores on the held-back sentences."""

    queryset = Model.objects.all()
    serializer_class = ModelSerializer

    @extend_schema(
        description="Start training.", request=TrainingSerializer, responses={202: JobSerializer}
    )
    def create(self, request: Request, **_: Any) -> Response:
        job = start_training(
            self.project, self.member.user, **validated(TrainingSerializer, request)
        )
        return Response(JobSerializer(job).data, status=202)
