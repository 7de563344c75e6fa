from typing import Any

from django.forms import BaseForm

from annotator.errors import GaryeoError


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The data of a small form whose faults are shown as a message, not beside its fields."""
    if not form.is_valid():
        faults = [f"{field.label}: {error}" for field in form for error in field.errors]
        raise GaryeoError(" ".join(faults))
    return form.cleaned_data
