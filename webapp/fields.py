import zlib
from typing import Any

import orjson
from django.db import models


def pack(value: object) -> bytes:
    return zlib.compress(orjson.dumps(value), level=3)


class PackedField(models.Field):
    """JSON, compressed: an eojeol's candidates repeat most of one another."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_prep_value(self, value: object) -> bytes:
        return pack(value)

    def from_db_value(self, value: bytes | None, *_: object) -> Any:
        return None if value is None else orjson.loads(zlib.decompress(value))
