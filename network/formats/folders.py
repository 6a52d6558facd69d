"""A result on disk: a folder with `about.json` and a Parquet file for each table."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from network.method.result import SCHEMAS, About, Batches, Result

FORMAT_VERSION = 1
_ALWAYS = ("actors", "edges")


def write_result(result: Result, folder: Path) -> None:
    """Write a new folder, which appears whole or not at all."""
    draft = folder.with_suffix(".draft")
    draft.mkdir(parents=True)
    # An edge's ends are stored as places among the actors.
    edges = result.ends.append_column("weight", result.edges["weight"])
    pq.write_table(edges, draft / "edges.parquet", compression="lz4", use_dictionary=False)
    for name, batches in ({"actors": result.actors.to_batches} | dict(result.evidence)).items():
        _write_table(draft / f"{name}.parquet", SCHEMAS[name], batches())
    about = {"format": FORMAT_VERSION, "about": result.about.to_json()}
    (draft / "about.json").write_text(json.dumps(about), encoding="utf-8")
    for path in draft.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    draft.rename(folder)


def read_result(folder: Path) -> Result:
    stored = json.loads((folder / "about.json").read_text(encoding="utf-8"))
    actors, edges = (pq.ParquetFile(folder / f"{name}.parquet").read() for name in _ALWAYS)
    return Result.numbered(About.from_json(stored["about"]), actors, edges, _evidence(folder))


def with_stored_evidence(result: Result, folder: Path) -> Result:
    """A result that no longer holds on to whatever made it."""
    stored = replace(result, evidence=_evidence(folder))
    stored.__dict__["ends"] = result.ends
    return stored


def _evidence(folder: Path) -> dict[str, Batches]:
    paths = (path for path in folder.glob("*.parquet") if path.stem not in _ALWAYS)
    return {path.stem: partial(_batches, path) for path in paths}


def _write_table(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)


def _batches(path: Path) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(path) as file:
        yield from file.iter_batches(20_000, use_threads=False)
