from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.errors import GaryeoError


class ConflictError(GaryeoError):
    """The request was sound, but somebody else got there first."""


def api_exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, GaryeoError):
        status = 409 if isinstance(error, ConflictError) else 400
        return Response({"detail": str(error)}, status=status)
    return exception_handler(error, context)
