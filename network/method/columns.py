"""Small operations on Arrow columns."""

from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .parallel import CORES, in_parallel


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def encoded(column: pa.Array | pa.ChunkedArray) -> pa.DictionaryArray:
    return whole(column).dictionary_encode()


def by_value(column: pa.Array, work: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Work that is done once for each distinct value."""
    column = encoded(column)
    return work(column.dictionary).take(column.indices)


def recoded(column: pa.Array, work: Callable[[pa.Array], pa.Array]) -> pa.DictionaryArray:
    """As `by_value`, with the answer as a dictionary."""
    column = encoded(column)
    values = work(column.dictionary).dictionary_encode()
    return pa.DictionaryArray.from_arrays(
        values.indices.take(column.indices), values.dictionary, safe=False
    )


def each(work: Callable[[Any], Any], kind: pa.DataType) -> Callable[[pa.Array], pa.Array]:
    return lambda values: pa.array([work(value) for value in values.to_pylist()], kind)


def numbers(size: int) -> pa.Array:
    return pa.arange(0, size).cast(pa.int32())


def before_slash(addresses: pa.Array, slashes: int) -> pa.Array:
    """Each text up to its nth slash. Before the third is an address's origin."""
    parts = pc.split_pattern(addresses, "/", max_splits=slashes)
    return pc.binary_join(pc.list_slice(parts, 0, slashes), "/")


def is_any(mask: pa.Array) -> bool:
    return bool(pc.any(mask).as_py())


def unified(columns: Sequence[pa.Array]) -> tuple[pa.Array, list[pa.Array]]:
    """The distinct texts of some columns, and for each column its places among them."""
    step = -(-len(columns) // CORES) or 1
    shares = list(
        in_parallel(_unified, (columns[n : n + step] for n in range(0, len(columns), step)))
    )
    texts, moved = _unified([own for own, _ in shares])
    return texts, [
        to.take(some) for to, (_, places) in zip(moved, shares, strict=True) for some in places
    ]


def _unified(columns: Sequence[pa.Array]) -> tuple[pa.Array, list[pa.Array]]:
    chunks = list(filter(len, pa.chunked_array(columns, pa.string()).dictionary_encode().chunks))
    places, none = (chunk.indices for chunk in chunks), pa.array([], pa.int32())
    texts = chunks[0].dictionary if chunks else pa.array([], pa.string())
    return texts, [next(places) if len(column) else none for column in columns]
