"""Tables to and from Parquet, by the models as they were at some migrations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import F, TextField
from django.db.models.functions import Cast

from issuecrawler.fields import JsonField
from network.method.result import tuples

BATCH = 2000
_TYPES = {
    "BinaryField": pa.binary(),
    "BooleanField": pa.bool_(),
    "CharField": pa.string(),
    "DateField": pa.date32(),
    "DateTimeField": pa.timestamp("us", "UTC"),
    "FloatField": pa.float64(),
    "TextField": pa.string(),
    "TimeField": pa.time64("us"),
}
# Django makes the rows of these itself, and nothing of ours names them.
_DJANGOS_OWN = ("auth", "contenttypes")


def models_at(migrations: Sequence[Sequence[str]]) -> list[Any]:
    state = MigrationLoader(connection).project_state([(app, name) for app, name in migrations])
    found = state.apps.get_models(include_auto_created=True)
    return [model for model in found if model._meta.app_label not in _DJANGOS_OWN]


@contextmanager
def snapshot() -> Iterator[None]:
    """Reading sees one moment, and keeps nobody from writing."""
    with connection.cursor() as cursor:
        is_sqlite = connection.vendor == "sqlite"
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            cursor.execute("SELECT count(*) FROM django_migrations")  # which fixes that moment
            yield
        finally:
            cursor.execute("ROLLBACK")


def _type(field: Any) -> pa.DataType:
    kind = (field.target_field if field.is_relation else field).get_internal_type()
    return pa.int64() if kind.endswith(("IntegerField", "AutoField")) else _TYPES[kind]


def write(model: Any, path: Path) -> None:
    fields = model._meta.concrete_fields
    schema = pa.schema({field.column: _type(field) for field in fields})
    columns = [
        Cast(f.attname, TextField()) if isinstance(f, JsonField) else F(f.attname) for f in fields
    ]
    rows, place = (
        model._base_manager.order_by("pk").values_list(*columns),
        fields.index(model._meta.pk),
    )
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        batch = list(rows[:BATCH])
        while batch:
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))
            batch = list(rows.filter(pk__gt=batch[-1][place])[:BATCH])


def read(model: Any, path: Path) -> None:
    fields, quote = model._meta.concrete_fields, connection.ops.quote_name
    names, places = (field.column for field in fields), f"({', '.join(['%s'] * len(fields))})"
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, names))}) VALUES "
    adapters = [_adapter(field) for field in fields]
    with connection.cursor() as cursor, pq.ParquetFile(path) as file:
        for batch in file.iter_batches(BATCH):
            rows = tuples(batch, *(field.column for field in fields))
            while some := list(islice(rows, 500)):
                values = [
                    adapt(value) for row in some for adapt, value in zip(adapters, row, strict=True)
                ]
                cursor.execute(start + ", ".join([places] * len(some)), values)


def _adapter(field: Any) -> Any:
    name = f"adapt_{field.get_internal_type().lower()}_value"
    is_temporal = pa.types.is_temporal(_type(field))
    return getattr(connection.ops, name) if is_temporal else lambda value: value


def counters(models: Sequence[Any]) -> dict[str, int]:
    """The last id that each table has given out. That of a deleted row must not be used again."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name, seq FROM sqlite_sequence")
        else:
            cursor.execute(
                """SELECT table_name::text,
                          pg_sequence_last_value(pg_get_serial_sequence(table_name, column_name))
                   FROM information_schema.columns
                   WHERE table_schema = current_schema AND is_identity = 'YES'"""
            )
        tables = {model._meta.db_table for model in models}
        return {table: last for table, last in cursor.fetchall() if last and table in tables}


def set_counters(lasts: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for table, last in lasts.items():
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
            else:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
