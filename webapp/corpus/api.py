from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import IdField, MorphemesField, validated
from webapp.corpus import documents
from webapp.corpus.loading import load_for_reading
from webapp.corpus.models import TALLY_FIELDS, Document
from webapp.jobs.api import JobSerializer
from webapp.projects.access import ProjectViewSet


class DocumentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Document
        read_only_fields = (
            *("id", "name", "kind", "format", "model_labelled", "ready", "created"),
            *("sentence_count", "finished_count", *TALLY_FIELDS, "problem_count", "problems"),
        )
        fields = (*read_only_fields, "hidden")


class ImportSerializer(serializers.Serializer):
    skip_bad_sentences = serializers.BooleanField(default=False)


class UploadSerializer(ImportSerializer):
    file = serializers.FileField(allow_empty_file=True)
    kind = serializers.ChoiceField(Document.Kind.choices, default=Document.Kind.RAW)
    sentence_per_line = serializers.BooleanField(default=False)


class LineSerializer(serializers.Serializer):
    eojeol = IdField()
    sentence = IdField()
    before = serializers.CharField()
    surface = serializers.CharField()
    after = serializers.CharField()
    analysis = MorphemesField()
    state = serializers.CharField(help_text="waiting, queued, accepted, decided or gold")


class StoredEojeolSerializer(serializers.Serializer):
    surface = serializers.CharField()
    checked = serializers.BooleanField()
    review = serializers.BooleanField()
    analysis = MorphemesField()


class StoredSentenceSerializer(serializers.Serializer):
    text = serializers.CharField()
    eojeols = StoredEojeolSerializer(many=True)


class Documents(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Uploaded files. One that is not `ready` has nothing in the corpus; see its `problems`."""

    queryset = Document.objects.all()
    serializer_class = DocumentSerializer

    @extend_schema(
        request={"multipart/form-data": UploadSerializer}, responses={202: JobSerializer}
    )
    def create(self, request: Request, **_: Any) -> Response:
        job = documents.upload(
            self.project, self.member.user, **validated(UploadSerializer, request)
        )
        return Response(JobSerializer(job).data, status=202)

    @extend_schema(description="Remove or restore a document. Its decisions are kept.")
    def partial_update(self, request: Request, **_: Any) -> Response:
        document = self.get_object()
        hidden = validated(DocumentSerializer, request).get("hidden", document.hidden)
        documents.set_hidden(document, hidden)
        return Response(DocumentSerializer(document).data)

    @extend_schema(description="Discard an upload that was not imported.")
    def destroy(self, request: Request, **_: Any) -> Response:
        documents.discard(self.get_object())
        return Response(status=204)

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    @action(detail=True, methods=["post"], url_path="import")
    def start_import(self, request: Request, **_: Any) -> Response:
        options = validated(ImportSerializer, request)
        job = documents.start_import(self.get_object(), self.member.user, **options)
        return Response(JobSerializer(job).data, status=202)

    @extend_schema(responses=StoredSentenceSerializer(many=True))
    @action(detail=True)
    def sentences(self, request: Request, **_: Any) -> Response:
        document = self.get_object()
        if not document.ready:
            raise NotFound
        ids = document.sentences.in_order().values_list("id", flat=True)
        sentences = load_for_reading(self.paginate_queryset(ids) or [])
        return self.get_paginated_response(StoredSentenceSerializer(sentences, many=True).data)
