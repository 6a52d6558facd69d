"""A result on disk: a folder with `about.json` and a Parquet file for each table."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from network.method.result import SCHEMAS, About, Result

FORMAT_VERSION = 1


def write_result(result: Result, folder: Path) -> None:
    """Write a new folder, which appears whole or not at all."""
    draft = folder.with_suffix(".draft")
    draft.mkdir(parents=True)
    tables = {"actors": result.actors.to_batches, "edges": result.edges.to_batches}
    for name, batches in (tables | dict(result.evidence)).items():
        # Weights are whole numbers, except where an uploaded file has others.
        schema = result.edges.schema if name == "edges" else SCHEMAS[name]
        _write_table(draft / f"{name}.parquet", schema, batches())
    about = {"format": FORMAT_VERSION, "about": result.about.to_json()}
    (draft / "about.json").write_text(json.dumps(about), encoding="utf-8")
    for path in draft.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    draft.rename(folder)


def read_result(folder: Path) -> Result:
    stored = json.loads((folder / "about.json").read_text(encoding="utf-8"))
    files = {path.stem: path for path in folder.glob("*.parquet")}
    actors, edges = (pq.ParquetFile(files.pop(name)).read() for name in ("actors", "edges"))
    evidence = {name: partial(_batches, path) for name, path in files.items()}
    return Result(About.from_json(stored["about"]), actors, edges, evidence)


def _write_table(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)


def _batches(path: Path) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(path) as file:
        yield from file.iter_batches(20_000, use_threads=False)
