from django.contrib.auth.forms import UserCreationForm

from webapp.accounts.models import User


class AccountForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User
