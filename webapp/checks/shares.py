"""How much of the work is checked."""

from django import forms
from django.utils.translation import gettext_lazy as _

from webapp.jobs.lifecycle import enqueue
from webapp.jobs.models import Job
from webapp.projects.models import Project

MOST_GOLD_PERCENT = 50


class SharesForm(forms.Form):
    double_percent = forms.FloatField(
        label=_("Annotated twice (%)"),
        min_value=0,
        max_value=100,
        help_text=_("Of the sentences finished from now on. Neither person is told."),
    )
    gold_percent = forms.FloatField(
        label=_("Hidden gold (%)"),
        min_value=0,
        max_value=MOST_GOLD_PERCENT,
        help_text=_("Of the sentences served. They come from the held-back part of uploaded gold."),
    )


def set_shares(project: Project, **shares: float) -> None:
    with project.locked():
        # Gold gets candidates only while it is wanted.
        if shares.get("gold_percent") and not project.gold_percent:
            enqueue(project, Job.Kind.ANALYSIS)
        for name, share in shares.items():
            setattr(project, name, share)
        project.save(update_fields=list(shares))
