"""Queries that are compiled once. The ORM takes ten times as long to write a small query as the
database takes to answer it, and reviewing one sentence needs dozens."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import wraps
from itertools import count, islice
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet, Value
from django.db.models.expressions import RawSQL

Row = TypeVar("Row")

_COLLECTIONS = (list, set, tuple)


@dataclass(frozen=True)
class _Slot:
    """Stands for an argument, or for one item of a collection."""

    number: int


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """`build` runs once, on stand-ins. It may pass them to lookups, and must not look at them.

    An argument is a model, a plain value other than None or, for `__in`, a collection of values.
    """
    compiled: dict[tuple, tuple[Any, ...]] = {}

    @wraps(build)
    def run(*arguments: Any) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        groups = [_padded(each) if isinstance(each, _COLLECTIONS) else None for each in arguments]
        if [] in groups:
            return []
        shape = connection.vendor, *(group and len(group) for group in groups)
        if shape not in compiled:
            queryset = build(*_slots(groups))
            compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
            compiled[shape] = queryset, compiler, *_with_constants(*compiler.as_sql())
        queryset, compiler, sql, slots = compiled[shape]
        values = [v for each, group in zip(arguments, groups, strict=True) for v in group or [each]]
        values = [v if type(v) in (int, str, bytes) else for_database(v) for v in values]
        parameters = [values[slot.number] if type(slot) is _Slot else slot for slot in slots]
        # Copies, because threads share what was compiled, and each has its own connection.
        compiler, queryset = copy(compiler), queryset.all()
        compiler.connection, compiler.as_sql = connection, lambda: (sql, parameters)
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)

    return run


def for_database(value: Any) -> Any:
    if isinstance(value, Model):
        return value.pk
    if isinstance(value, date | UUID):
        return Value(value).output_field.get_db_prep_value(value, connections[DEFAULT_DB_ALIAS])
    return value


def _with_constants(sql: str, parameters: Sequence[Any]) -> tuple[str, list[Any]]:
    """SQLite plans a statement again each time if a parameter decides on a partial index."""
    texts = tuple(str(each) if type(each) is int else "%s" for each in parameters)
    return sql.replace("%%", "%%%%") % texts, [each for each in parameters if type(each) is not int]


def _padded(values: Collection[Any]) -> list[Any]:
    """To a power of two, so that few lengths need compiling."""
    items = list(values)
    return items + items[:1] * (2 ** (len(items) - 1).bit_length() - len(items))


def _slots(groups: list[list[Any] | None]) -> list[RawSQL]:
    sizes, slots = [len(group or [0]) for group in groups], map(_Slot, count())
    return [RawSQL(", ".join(["%s"] * size), list(islice(slots, size))) for size in sizes]
