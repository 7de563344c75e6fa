from typing import cast

from django.http import HttpRequest

from webapp.accounts.models import User


def signed_in(request: HttpRequest) -> User:
    """The user of a request that has passed the login middleware or the API's permission."""
    return cast(User, request.user)
