from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    """Our own class from the start, because Django cannot swap the user model later."""


class ApiKey(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_keys")
    name = models.CharField(_("Name"), max_length=100)
    # Not the key itself, so that a database or a backup opens nothing.
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name
