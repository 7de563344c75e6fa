from django import forms
from django.utils.translation import gettext_lazy as _

from webapp.corpus.models import Document


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"), allow_empty_file=True)
    kind = forms.ChoiceField(
        label=_("What it is"),
        widget=forms.RadioSelect,
        initial=Document.Kind.RAW,
        choices=[
            (Document.Kind.RAW, _("Raw text to annotate. Any analyses in the file are ignored.")),
            (
                Document.Kind.GOLD,
                _("Gold to train on: Sejong, two-column, KLUE-DP, CoNLL-U or jsonl."),
            ),
        ],
    )
    sentence_per_line = forms.BooleanField(label=_("Each line is one sentence"), required=False)
