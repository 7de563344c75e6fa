from django.db import models

from webapp.corpus.models.documents import ANNOTATED_KINDS, Document
from webapp.corpus.models.states import Tally
from webapp.projects.models import Project


class Pool(models.IntegerChoices):
    """Sentences outside TRAINING are checked in full and never trained on."""

    TRAINING = 0
    COMPARISON = 1
    CALIBRATION = 2


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def visible(self) -> "SentenceQuerySet":
        return self.filter(document__ready=True, document__hidden=False)

    def to_annotate(self) -> "SentenceQuerySet":
        return self.visible().filter(document__kind__in=ANNOTATED_KINDS)

    def reviewable(self) -> "SentenceQuerySet":
        """Text to annotate, and copies."""
        shown = {"ready": True, "hidden": False, "kind__in": ANNOTATED_KINDS}
        in_corpus = models.Q(**{f"document__{name}": value for name, value in shown.items()})
        return self.filter(in_corpus | models.Q(document=None))

    def in_order(self) -> "SentenceQuerySet":
        return self.order_by("document", "position", "part")

    def finished(self) -> "SentenceQuerySet":
        return self.filter(waiting=0, queued=0)

    def checked_in_full(self) -> "SentenceQuerySet":
        return self.finished().filter(accepted=0)


class Sentence(Tally):
    project = models.ForeignKey(Project, models.CASCADE, related_name="sentences")
    # Null for a copy that is made for a check. It is served like the rest, and is in no corpus.
    document = models.ForeignKey(
        Document, models.CASCADE, null=True, related_name="sentences", db_index=False
    )
    # Its place in the file, and among the parts that people have split that place into.
    position = models.PositiveIntegerField()
    part = models.PositiveIntegerField(default=0)
    text = models.TextField()
    # The text as imported; blank until people correct it.
    original = models.TextField(blank=True)
    source_id = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)

    # A lottery number in [0, 1), fixed at import. The pools are drawn by it.
    draw = models.FloatField()
    pool = models.PositiveSmallIntegerField(choices=Pool, default=Pool.TRAINING)
    # Within a pool, the queue serves the lowest first.
    priority = models.FloatField()
    # Cleared when the conventions change, to have the sentence analysed again.
    proposals_current = models.BooleanField(default=False)
    # While a check depends on nobody seeing its analyses, it is out of search and the precedents.
    concealed = models.BooleanField(default=False)

    objects = SentenceQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["document", "position", "part"], name="sentence_order"),
            models.Index(fields=["project", "draw"], name="sentence_draw"),
            models.Index(fields=["project", "pool"], name="sentence_pool"),
            models.Index(
                fields=["project", "pool", "priority"],
                condition=models.Q(queued__gt=0),
                name="review_queue",
            ),
        )

    def __str__(self) -> str:
        return self.text

    @property
    def is_blind(self) -> bool:
        return self.pool == Pool.CALIBRATION

    @property
    def is_copy(self) -> bool:
        return self.document_id is None

    def _siblings(self) -> SentenceQuerySet:
        sentences = Sentence.objects.filter(document=self.document_id)
        return sentences.none() if self.is_copy else sentences

    def following(self) -> SentenceQuerySet:
        later = self._siblings().filter(position__gte=self.position)
        return later.exclude(position=self.position, part__lte=self.part).in_order()

    def preceding(self) -> SentenceQuerySet:
        """The nearest first."""
        earlier = self._siblings().filter(position__lte=self.position)
        return earlier.exclude(position=self.position, part__gte=self.part).in_order().reverse()
