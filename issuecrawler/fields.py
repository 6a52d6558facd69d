import json
from typing import Any

from django.db import models


class JsonField(models.Field):
    """JSON, kept as text. PostgreSQL's own type would reorder keys, and refuses some characters."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, separators=(",", ":"))

    def from_db_value(self, value: str | None, *details: Any) -> Any:
        return None if value is None else json.loads(value)
