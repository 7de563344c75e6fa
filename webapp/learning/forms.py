from django import forms
from django.utils.translation import gettext_lazy as _

PROFILE_CHOICES = [
    ("", _("Automatic: best on a GPU, otherwise standard")),
    ("fast", _("fast: quickest to analyse, most review")),
    ("standard", _("standard")),
    ("best", _("best: least review; downloads an encoder")),
]


class TrainingForm(forms.Form):
    profile = forms.ChoiceField(label=_("Profile"), choices=PROFILE_CHOICES, required=False)
