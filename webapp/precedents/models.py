from django.db import models

from webapp.corpus.models import Analysis, Word
from webapp.fields import INTERNED
from webapp.projects.models import Project


class Precedent(models.Model):
    """How often people have given a word one analysis, in the project's visible documents."""

    word = models.ForeignKey(Word, models.CASCADE, db_index=False)
    analysis = models.ForeignKey(Analysis, **INTERNED)
    count = models.IntegerField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["word", "analysis"], name="one_precedent"),)

    def __str__(self) -> str:
        return f"{self.word}: {self.analysis}"


class MorphemePrecedent(models.Model):
    """The same for a morpheme, with one word that has had it."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    form = models.TextField()
    tag = models.CharField(max_length=16)
    count = models.IntegerField()
    word = models.ForeignKey(Word, null=True, **INTERNED)
    analysis = models.ForeignKey(Analysis, null=True, **INTERNED)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["project", "form", "tag"], name="one_morpheme"),
        )

    def __str__(self) -> str:
        return f"{self.form}/{self.tag}"


class Guideline(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    tag = models.CharField(max_length=16)
    note = models.TextField(max_length=2_000, blank=True)

    class Meta:
        ordering = ("tag",)
        constraints = (models.UniqueConstraint(fields=["project", "tag"], name="one_guideline"),)

    def __str__(self) -> str:
        return self.tag


class Posting(models.Model):
    """Some of the words or analyses under one key of the search index; see precedents.index."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, db_constraint=False)
    key = models.BigIntegerField()
    count = models.PositiveIntegerField()
    # Little-endian 64-bit integers.
    ids = models.BinaryField()

    class Meta:
        indexes = (models.Index(fields=["project", "key"], name="posting_lookup"),)

    def __str__(self) -> str:
        return str(self.key)
