from django.conf import settings
from django.db import models

from webapp.corpus.models import Eojeol
from webapp.projects.models import Project

LONGEST_TEXT = 2_000


class Question(models.Model):
    # Made by the client, so that a request sent twice counts once.
    key = models.UUIDField(unique=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="questions")
    eojeol = models.ForeignKey(Eojeol, models.PROTECT, related_name="questions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    comment = models.TextField(max_length=LONGEST_TEXT)
    created = models.DateTimeField(auto_now_add=True)

    answer = models.TextField(max_length=LONGEST_TEXT, blank=True)
    answered_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    answered = models.DateTimeField(null=True)
    answer_seen = models.BooleanField(default=False)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.comment
