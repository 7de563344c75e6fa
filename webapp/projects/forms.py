from django import forms
from django.utils.translation import gettext_lazy as _

from annotator import tagsets
from annotator.conventions import HA_PAST_SPELLINGS
from webapp.projects.models import Role

TAGSET_CHOICES = [(name, tagsets.built_in(name).title) for name in tagsets.BUILT_IN]
HA_PAST_CHOICES = [(ending, f"하 + {ending}") for ending in HA_PAST_SPELLINGS]


class ProjectForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    tagset = forms.ChoiceField(
        label=_("Tag set"),
        required=False,
        choices=[("", _("As in my gold; otherwise Sejong")), *TAGSET_CHOICES],
    )
    ha_past = forms.ChoiceField(
        label=_("Spelling of 했"),
        required=False,
        choices=[("", _("As in my gold; otherwise 하 + 았")), *HA_PAST_CHOICES],
    )


class SettingsForm(ProjectForm):
    tagset = forms.ChoiceField(
        label=_("Tag set"), required=False, choices=[("", _("Unchanged")), *TAGSET_CHOICES]
    )
    ha_past = forms.ChoiceField(
        label=_("Spelling of 했"), required=False, choices=[("", _("Unchanged")), *HA_PAST_CHOICES]
    )


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


class MemberForm(RoleForm):
    active = forms.BooleanField(required=False)
