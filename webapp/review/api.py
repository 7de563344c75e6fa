from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.corpus import Reason
from webapp.api import MorphemesField, validated
from webapp.corpus.tallies import totals
from webapp.projects.access import ProjectViewSet
from webapp.projects.models import Role
from webapp.review import deciding, leasing, screen


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class CandidateSerializer(serializers.Serializer):
    morphemes = MorphemesField()
    probability = serializers.FloatField(allow_null=True)
    precedents = serializers.IntegerField(help_text="How often people here chose it for this word.")


class EojeolSerializer(serializers.Serializer):
    id = IdField()
    surface = serializers.CharField()
    state = serializers.ChoiceField(["queued", "accepted", "decided"])
    analysis = MorphemesField()
    decision = serializers.UUIDField(allow_null=True)
    reasons = serializers.ListField(child=serializers.ChoiceField((~Reason(0)).names))
    candidates = CandidateSerializer(many=True)


class SentenceSerializer(serializers.Serializer):
    id = IdField()
    document = serializers.CharField()
    text = serializers.CharField()
    model = IdField(allow_null=True)
    blind = serializers.BooleanField()
    eojeols = EojeolSerializer(many=True)


class ClaimSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=20, default=1, write_only=True)
    sentences = SentenceSerializer(many=True, read_only=True)
    queued = serializers.IntegerField(read_only=True, help_text="Eojeols left in the project.")
    empty = serializers.DictField(
        read_only=True, allow_null=True, help_text="With no sentences: a `code` and a `message`."
    )


class DecisionSerializer(serializers.Serializer):
    key = serializers.UUIDField(help_text="A new UUID. Sending the same one again changes nothing.")
    eojeol = IdField(write_only=True)
    analysis = MorphemesField(write_only=True)
    supersedes = serializers.UUIDField(
        default=None, allow_null=True, write_only=True, help_text="The eojeol's `decision`."
    )
    model = IdField(default=None, allow_null=True, write_only=True)
    shown = serializers.ListField(
        child=MorphemesField(), max_length=20, default=list, write_only=True
    )
    outcome = serializers.CharField(read_only=True)


class ParseSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=20_000, allow_blank=True, write_only=True)
    surface = serializers.CharField(max_length=20_000, write_only=True)
    morphemes = MorphemesField(read_only=True)


class SkipSerializer(serializers.Serializer):
    sentence = IdField()


class Review(ProjectViewSet):
    role = Role.ANNOTATOR

    @action(detail=False, methods=["post"], serializer_class=ClaimSerializer)
    def claim(self, request: Request, **_: Any) -> Response:
        """Lease sentences for fifteen minutes. Those that you already hold come first."""
        project, user = self.project, self.member.user
        ids = leasing.claim(project, user, validated(ClaimSerializer, request)["count"])
        return Response(
            {
                "sentences": screen.describe(project, ids),
                "queued": totals(project.documents.to_annotate()).queued,
                "empty": None if ids else leasing.why_empty(project, user)._asdict(),
            }
        )

    @action(detail=False, methods=["post"], serializer_class=DecisionSerializer)
    def decide(self, request: Request, **_: Any) -> Response:
        """Record a decision. 409 means that someone else has decided, or holds the sentence."""
        fields = validated(DecisionSerializer, request)
        decision = deciding.decide(self.project, self.member.user, **fields)
        return Response({"key": decision.key, "outcome": decision.outcome})

    @action(detail=False, methods=["post"], serializer_class=ParseSerializer)
    def parse(self, request: Request, **_: Any) -> Response:
        """Turn a typed analysis such as `나서/VV+었/EP` into morphemes. Nothing is stored."""
        morphemes = deciding.parse_typed(self.project, **validated(ParseSerializer, request))
        return Response({"morphemes": morphemes})

    @extend_schema(responses={204: None})
    @action(detail=False, methods=["post"], serializer_class=SkipSerializer)
    def skip(self, request: Request, **_: Any) -> Response:
        """Leave a sentence to the others."""
        sentence_id = validated(SkipSerializer, request)["sentence"]
        leasing.skip(
            get_object_or_404(self.project.sentences.to_annotate(), id=sentence_id),
            self.member.user,
        )
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(detail=False, methods=["post"])
    def unskip(self, request: Request, **_: Any) -> Response:
        """Have the sentences that you skipped served to you again."""
        leasing.forget_skips(self.project, self.member.user)
        return Response(status=204)
