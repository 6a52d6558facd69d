"""Links on disk: Parquet files of some hundreds of thousands of rows, each written once."""

import json
import uuid
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from network.method.columns import whole

Json = dict[str, Any]
# Told the name of the step that is under way, and how far that is, from 0 to 1.
Report = Callable[[str, float], None]

_DISTINCT = {"line", "target", "written", "text"}  # too varied for a dictionary


class Part(NamedTuple):
    path: Path
    file: str  # the original's name
    offset: int  # to add to its lines
    source: int  # which of a cut's datasets it is from

    def read(self, *columns: str) -> dict[str, pa.Array]:
        """Those of some columns that it has."""
        return read(self.path, *columns)

    def rows(self, places: pa.Array, *columns: str) -> list[Json]:
        found = (
            pa.table(self.read("line", *columns) if columns else self.read())
            .take(places)
            .to_pylist()
        )
        return [row | {"file": self.file, "line": row["line"] + self.offset} for row in found]


class Source(NamedTuple):
    """A dataset, as far as a cut needs to know it."""

    title: str
    folder: Path
    contents: Json
    metadata: Json | None = None


def parts_of(sources: Iterable[Source]) -> list[Part]:
    return [
        Part(source.folder / part["name"], file["name"], part["offset"], number)
        for number, source in enumerate(sources)
        for file in source.contents["files"]
        for part in file["parts"]
    ]


def read(path: Path, *columns: str) -> dict[str, pa.Array]:
    with pq.ParquetFile(path) as file:
        names = [name for name in file.schema_arrow.names if name in columns or not columns]
        # Asked for by name, `a.b` would be taken for a part of a column `a`.
        places = [n for n in range(len(file.schema)) if file.schema.column(n).path in names]
        table = file.reader.read_all(places, use_threads=False) if places else pa.table({})
    return dict(zip(table.column_names, map(whole, table.columns), strict=True))


@contextmanager
def appearing(path: Path) -> Any:
    """A file to write, which gets its name once it is whole."""
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write(path: Path, table: pa.Table, *, plain: Iterable[str] = _DISTINCT) -> None:
    with appearing(path) as draft:
        pq.write_table(
            table,
            draft,
            row_group_size=max(1, len(table)),
            compression="snappy",
            use_dictionary=[name for name in table.column_names if name not in plain],
            dictionary_pagesize_limit=1 << 26,
            column_encoding={"line": "DELTA_BINARY_PACKED"}
            if "line" in table.column_names
            else None,
            write_statistics=False,
        )


def write_links(path: Path, links: pa.Table) -> Json:
    """Write a part, and say what it holds."""
    write(path, links)
    return described(path, links)


def described(path: Path, links: pa.Table) -> Json:
    names = links.column_names
    kinds = pc.value_counts(links["kind"]).to_pylist() if "kind" in names else []
    days = pc.min_max(links["date"]).as_py().values() if "date" in names else ()
    return {
        "name": path.name,
        "offset": 0,
        "links": len(links),
        "kinds": {one["values"]: one["counts"] for one in kinds},
        "days": [day.isoformat() for day in days if day],
        "undated": links["date"].null_count if "date" in names else 0,
    }


def once(note: Path, work: Callable[[], Json]) -> Json:
    """What some work said of itself, so that a resumed import need not do it again."""
    if not note.exists():
        said = work()
        with appearing(note) as draft:
            draft.write_text(json.dumps(said), encoding="utf-8")
    return json.loads(note.read_text(encoding="utf-8"))


def totals(parts: list[Json]) -> Json:
    kinds: Counter[str] = Counter()
    for part in parts:
        kinds.update(part["kinds"])
    days = sorted(day for part in parts for day in part["days"])
    sums = {name: sum(part[name] for part in parts) for name in ("links", "undated")}
    return sums | {"kinds": dict(kinds.most_common(20)), "days": days[:1] + days[-1:]}
