"""The corpus. docs/storage.md explains how these tables relate."""

from typing import cast
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator import corpus
from annotator.notation import split_formatted
from webapp.fields import PackedField
from webapp.projects.models import Project


class State(models.IntegerChoices):
    WAITING = 0, _("Not analysed yet")
    QUEUED = 1, _("To review")
    ACCEPTED = 2, _("Auto-accepted")
    DECIDED = 3, _("Checked by people")


# In the order of State. They are also the fields of a Tally.
STATE_NAMES = TALLY_FIELDS = ("waiting", "queued", "accepted", "decided")


class Tally(models.Model):
    """Eojeols by state. Only `corpus.tallies` changes these."""

    waiting = models.PositiveIntegerField(default=0)
    queued = models.PositiveIntegerField(default=0)
    accepted = models.PositiveIntegerField(default=0)
    decided = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def eojeol_count(self) -> int:
        return self.waiting + self.queued + self.accepted + self.decided


def upload_path(document: "Document", filename: str) -> str:
    return f"projects/{document.project_id}/uploads/{uuid4().hex}"


class DocumentQuerySet(models.QuerySet["Document"]):
    def visible(self) -> "DocumentQuerySet":
        return self.filter(ready=True, hidden=False)

    def to_annotate(self) -> "DocumentQuerySet":
        return self.visible().filter(kind=Document.Kind.RAW)


class Document(Tally):
    class Kind(models.TextChoices):
        RAW = "raw", _("Raw text")
        GOLD = "gold", _("Gold")

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=20, choices=Kind)
    file = models.FileField(upload_to=upload_path)
    checksum = models.CharField(max_length=64)
    sentence_per_line = models.BooleanField(default=False)
    # Gold that a model made. It trains models, but no score on it means anything.
    model_labelled = models.BooleanField(default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    created = models.DateTimeField(auto_now_add=True)

    # False until the import is whole. Nothing counts, shows or serves its sentences before that.
    ready = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    format = models.CharField(max_length=20, blank=True)
    sentence_count = models.PositiveIntegerField(default=0)
    finished_count = models.PositiveIntegerField(default=0)
    # Sentences that could not be read, and the line and cause of the first of them.
    problem_count = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name


class Pool(models.IntegerChoices):
    """Sentences outside TRAINING are checked in full and never trained on."""

    TRAINING = 0
    COMPARISON = 1
    CALIBRATION = 2


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def visible(self) -> "SentenceQuerySet":
        return self.filter(document__ready=True, document__hidden=False)

    def to_annotate(self) -> "SentenceQuerySet":
        return self.visible().filter(document__kind=Document.Kind.RAW)

    def in_order(self) -> "SentenceQuerySet":
        return self.order_by("document", "position", "part")

    def finished(self) -> "SentenceQuerySet":
        return self.filter(waiting=0, queued=0)

    def checked_in_full(self) -> "SentenceQuerySet":
        return self.finished().filter(accepted=0)


class Sentence(Tally):
    project = models.ForeignKey(Project, models.CASCADE, related_name="sentences")
    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences", db_index=False)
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

    def following(self) -> SentenceQuerySet:
        later = Sentence.objects.filter(document=self.document_id, position__gte=self.position)
        return later.exclude(position=self.position, part__lte=self.part).in_order()

    def preceding(self) -> SentenceQuerySet:
        """The nearest first."""
        earlier = Sentence.objects.filter(document=self.document_id, position__lte=self.position)
        return earlier.exclude(position=self.position, part__gte=self.part).in_order().reverse()


class Word(models.Model):
    """A surface as the models read it. Its occurrences are found through it."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    text = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["project", "text"], name="one_word"),)

    def __str__(self) -> str:
        return self.text


class Analysis(models.Model):
    """Analyses repeat, so each is stored once in a project."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    # Indexed in place of the notation, which can be too long for PostgreSQL's indexes.
    digest = models.BinaryField(max_length=16)
    notation = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["project", "digest"], name="one_analysis"),)

    def __str__(self) -> str:
        return self.notation

    @property
    def morphemes(self) -> corpus.Analysis:
        return split_formatted(self.notation)


class EojeolQuerySet(models.QuerySet["Eojeol"]):
    def shown(self, project: Project) -> "EojeolQuerySet":
        """Those that may be listed with their analyses: not in blind work that is unfinished."""
        return self.filter(
            ~models.Q(sentence__pool=Pool.CALIBRATION, sentence__queued__gt=0),
            sentence__document__in=project.documents.visible(),
        )


class Eojeol(models.Model):
    """Where an eojeol stands now. Its proposals and decisions are kept apart from it."""

    # Null once a correction of the text has replaced it. The row stays for its decisions.
    sentence = models.ForeignKey(
        Sentence, models.CASCADE, null=True, related_name="eojeols", db_index=False
    )
    position = models.PositiveIntegerField()
    surface = models.TextField()
    word = models.ForeignKey(Word, models.DO_NOTHING, db_index=False)
    state = models.PositiveSmallIntegerField(choices=State)
    # The gold, or else the latest decision, or else the best proposal.
    analysis = models.ForeignKey(Analysis, models.DO_NOTHING, null=True)
    # Once this is set, nothing automatic changes the analysis.
    decision = models.ForeignKey(
        "review.Decision", models.DO_NOTHING, null=True, db_index=False, related_name="+"
    )
    # annotator.corpus.Reason
    reasons = models.PositiveIntegerField(default=0)

    # annotator.corpus.Evidence; null before a model is trained.
    agreed = models.BooleanField(null=True)
    gap = models.FloatField(null=True)
    confidence = models.FloatField(null=True)
    doubts = models.PositiveIntegerField(null=True)

    objects = EojeolQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["sentence", "position"], name="eojeol_order"),
            models.Index(fields=["word", "state"], name="eojeol_word"),
        )

    def __str__(self) -> str:
        return self.surface

    @property
    def placed_in(self) -> Sentence:
        """Its sentence, for an eojeol that is known to have one."""
        return cast(Sentence, self.sentence)

    @property
    def is_visible(self) -> bool:
        return not self.placed_in.document.hidden


EVIDENCE_FIELDS = corpus.Evidence._fields


class Proposal(models.Model):
    """The machine's latest candidates for one sentence."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True)
    # Null for the cold start.
    model = models.ForeignKey("learning.Model", models.DO_NOTHING, null=True, db_index=False)
    # For each eojeol, a list of [notation, probability, gap].
    candidates = PackedField()

    def __str__(self) -> str:
        return f"proposal for sentence {self.sentence_id}"
