import hashlib
import logging
import secrets
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from webapp.accounts.models import ApiKey, User
from webapp.prepared import prepared

logger = logging.getLogger(__name__)


def digest(secret: str) -> str:
    """A fast hash is enough for a secret that is long and random."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_key(user: User, name: str) -> str:
    key = secrets.token_urlsafe(32)
    user.api_keys.create(name=name, digest=digest(key))
    logger.info("%s made an API key", user)
    return key


@prepared
def _usable_keys(digest: Any) -> QuerySet[ApiKey]:
    return ApiKey.objects.select_related("user").filter(user__is_active=True, digest=digest)


class KeyAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiKey]:
        for found in _usable_keys(digest(key)):
            return found.user, found
        raise AuthenticationFailed(_("This API key is wrong, or has been revoked."))
