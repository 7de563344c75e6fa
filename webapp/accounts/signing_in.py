from typing import Any

from axes.backends import AxesStandaloneBackend
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest


class ThrottledBackend(AxesStandaloneBackend, ModelBackend):
    """Both in one, so that `login` need not be told which of them let the user in."""

    def authenticate(self, request: HttpRequest | None, *args: Any, **credentials: Any) -> Any:
        AxesStandaloneBackend.authenticate(self, request, *args, **credentials)
        return ModelBackend.authenticate(self, request, *args, **credentials)
