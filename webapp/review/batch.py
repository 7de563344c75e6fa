"""Several operations in one request, so that a slow connection can keep up with the keys."""

from collections.abc import Callable
from typing import Any

from rest_framework.serializers import Serializer

from annotator.errors import GaryeoError
from webapp.accounts.models import User
from webapp.projects.models import Project
from webapp.questions.asking import ask
from webapp.review import serializers
from webapp.review.deciding import decide, undo
from webapp.review.leasing import skip

_OPERATIONS: dict[str, tuple[type[Serializer], Callable[..., object]]] = {
    "decide": (serializers.DecisionSerializer, decide),
    "undo": (serializers.UndoSerializer, undo),
    "skip": (serializers.SkipSerializer, skip),
    "flag": (serializers.FlagSerializer, ask),
}


def perform(project: Project, user: User, action: str, body: dict[str, Any]) -> str | None:
    """None, or why it was refused."""
    serializer_class, operation = _OPERATIONS[action]
    serializer = serializer_class(data=body)
    try:
        if not serializer.is_valid():
            return " ".join(f"{name}: {errors[0]}" for name, errors in _by_field(serializer))
        operation(project, user, **serializer.validated_data)
    except GaryeoError as error:
        return str(error)
    return None


def _by_field(serializer: Serializer) -> list[tuple[str, list[str]]]:
    """A list field's errors come keyed by index."""
    return [
        (name, next(iter(errors.values())) if isinstance(errors, dict) else errors)
        for name, errors in serializer.errors.items()
    ]
