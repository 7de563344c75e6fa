from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import User


class AccountForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User


class KeyForm(forms.Form):
    name = forms.CharField(label=_("What the key is for"), max_length=100)
