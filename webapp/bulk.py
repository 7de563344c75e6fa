"""Writes of many rows through `executemany`, several times faster than the ORM's bulk methods."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL


def _columns(model: type[Model], fields: Sequence[str]) -> list[str]:
    columns = {field.name: field.column for field in model._meta.fields}
    return [connection.ops.quote_name(str(columns[name])) for name in fields]


def _execute(statement: str, rows: Iterable[Sequence[Any]]) -> None:
    if rows := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)


def insert(
    model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]], suffix: str = ""
) -> None:
    columns, slots = ", ".join(_columns(model, fields)), ", ".join(["%s"] * len(fields))
    _execute(f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({slots}) {suffix}", rows)


def add_up(
    model: type[Model],
    keys: Sequence[str],
    rows: Iterable[Sequence[Any]],
    others: Sequence[str] = (),
    replace_others: bool = False,
) -> None:
    """Insert rows of keys, `count` and others. Where the keys exist, the count is added."""
    changes = [f'"count" = {model._meta.db_table}."count" + excluded."count"']
    changes += [f"{name} = excluded.{name}" for name in _columns(model, others) if replace_others]
    conflict = (
        f"ON CONFLICT ({', '.join(_columns(model, keys))}) DO UPDATE SET {', '.join(changes)}"
    )
    insert(model, (*keys, "count", *others), rows, conflict)


def update(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row holds the new values, then the id."""
    assignments = ", ".join(f"{column} = %s" for column in _columns(model, fields))
    _execute(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows)


def id_list(ids: Iterable[int]) -> RawSQL:
    """For `__in`. The ORM takes longer to prepare many ids than the database to use them."""
    return RawSQL(",".join(f"{id:d}" for id in ids) or "NULL", ())


def id_batches(rows: QuerySet[Any], size: int) -> Iterator[list[int]]:
    """The ids in order, a batch at a time, with no cursor held open while the caller writes."""
    last = 0
    while ids := list(rows.filter(id__gt=last).order_by("id").values_list("id", flat=True)[:size]):
        yield ids
        last = ids[-1]


def let_others_write() -> None:
    """Pause between back-to-back transactions. SQLite's waiting writers poll, and would starve."""
    time.sleep(0.03)
