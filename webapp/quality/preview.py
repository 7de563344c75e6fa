"""What each relative threshold would send to review."""

from dataclasses import dataclass

from django.db.models import Count, ExpressionWrapper, F, FloatField, Q, Value
from django.db.models.fields import BooleanField
from django.db.models.functions import Ceil, Least

from annotator.corpus import Evidence, Reason
from annotator.evaluation import THRESHOLDS
from annotator.rules import MAX_THRESHOLD, Rules
from webapp.corpus.models import Eojeol, State
from webapp.projects.models import Project
from webapp.quality.models import current_policy
from webapp.quality.policy import certificate_for, latest_calibration, rules_for


@dataclass(frozen=True)
class Prospect:
    threshold: float
    queued: int


def threshold_prospects(project: Project) -> list[Prospect]:
    """The length of the queue at each of THRESHOLDS, the rest of the policy staying as it is."""
    policy = current_policy(project)
    certificate = certificate_for(policy, latest_calibration(project))
    groups = _groups(project, rules_for(policy, certificate))
    prospects = []
    for threshold in THRESHOLDS:
        policy.use_threshold, policy.threshold = True, threshold
        rules = rules_for(policy, certificate)
        queued = sum(count for evidence, reasons, count in groups if rules.judge(evidence, reasons))
        prospects.append(Prospect(threshold, queued))
    return prospects


def _groups(project: Project, rules: Rules) -> list[tuple[Evidence | None, int, int]]:
    """Undecided eojeols, counted in groups that every threshold treats alike."""
    eojeols = Eojeol.objects.filter(
        sentence__document__in=project.documents.to_annotate(),
        state__in=[State.QUEUED, State.ACCEPTED],
    )
    # Rounding a gap up to the next half does not change which side of a half it is on.
    step = Ceil(Least(F("gap"), Value(MAX_THRESHOLD + 1)) * 2, output_field=FloatField())
    is_sure = ExpressionWrapper(Q(confidence__gt=rules.confidence or 0.0), BooleanField())
    rows = eojeols.annotate(step=step, is_sure=is_sure).values_list(
        "agreed", "step", "is_sure", "reasons"
    )
    return [
        (
            None if agreed is None else Evidence(agreed, step / 2, float(sure), Reason(0)),
            reasons,
            count,
        )
        for agreed, step, sure, reasons, count in rows.annotate(Count("id"))
    ]
