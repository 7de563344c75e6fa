from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.formats import OUTPUT_FORMATS


class ExportForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices=[(name, name) for name in OUTPUT_FORMATS])
    include_gold = forms.BooleanField(label=_("Include the uploaded gold"), required=False)
    include_unfinished = forms.BooleanField(
        label=_("Include unfinished sentences, marked as such (jsonl only)"), required=False
    )
