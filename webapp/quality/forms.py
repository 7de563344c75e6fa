from django import forms

from annotator.rules import MAX_THRESHOLD
from webapp.quality.models import POLICY_FIELDS, Policy


class PolicyForm(forms.ModelForm):
    class Meta:
        model = Policy
        fields = tuple(name for name in POLICY_FIELDS if name != "least_calibration")
        widgets = {  # noqa: RUF012
            "threshold": forms.NumberInput(
                attrs={"type": "range", "min": 0, "max": MAX_THRESHOLD, "step": 0.5}
            )
        }


class CalibrationForm(forms.ModelForm):
    class Meta:
        model = Policy
        fields = ("least_calibration",)
