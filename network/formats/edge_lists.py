"""Networks as plain tables: Gephi's edge and node lists, a matrix, and UCINET's DL."""

import re
from collections import defaultdict
from typing import BinaryIO

import pyarrow as pa

from network.method.errors import InputError
from network.method.graphs import Graph, web_address
from network.method.result import ENDS, tuples
from network.method.tuning import Network

from .attributes import WEIGHT_TITLES, Attributes, strength
from .numbers import Numbers
from .tables import Row, as_cells, read_rows, write_batches, write_rows
from .text import printable, revived

MAX_MATRIX_ACTORS = 5000

_ENDS = {
    "source": re.compile(r"(source|src|from)([ _]?(id|url|name|domain|host|node|actor))?"),
    "target": re.compile(
        r"(target|dest|dst|destination|to)([ _]?(id|url|name|domain|host|node|actor))?"
    ),
}
_HEADER_WITHIN = 20  # rows


def write_edge_list(network: Network, out: BinaryIO) -> None:
    kind = "Directed" if network.about.directed else "Undirected"
    names, edges = (
        as_cells(network.actors["name"]),
        network.ends.append_column("weight", network.edges["weight"]),
    )
    batches = (
        [
            *(pa.DictionaryArray.from_arrays(batch[end], names) for end in ENDS),
            kind,
            as_cells(batch["weight"]),
        ]
        for batch in edges.to_batches(200_000)
    )
    write_batches(("Source", "Target", "Type", "Weight"), batches, out)


def write_node_list(network: Network, out: BinaryIO) -> None:
    attributes = Attributes(network)
    titles = list(attributes.types)
    rows = ([name, name, *(values.get(t, "") for t in titles)] for name, values in attributes)
    write_rows(["Id", "Label", *titles], rows, out)


def write_matrix(network: Network, out: BinaryIO) -> None:
    """Rows link to columns."""
    names = network.actors["name"].to_pylist()
    if len(names) > MAX_MATRIX_ACTORS:
        raise InputError(
            f"A matrix holds at most {MAX_MATRIX_ACTORS:,} actors, and this network has "
            f"{len(names):,}. Raise the threshold, or take the edge list."
        )
    places = {name: place for place, name in enumerate(names, 1)}
    cells: dict[str, dict[int, float]] = defaultdict(dict)
    for source, target, weight in tuples(network.edges, "source", "target", "weight"):
        cells[source][places[target]] = weight
        if not network.about.directed:
            cells[target][places[source]] = weight

    def row(name: str) -> list[object]:
        values: list[object] = [name, *[0] * len(names)]
        for place, weight in cells[name].items():
            values[place] = weight
        return values

    write_rows(["", *names], map(row, names), out)


def write_dl(network: Network, out: BinaryIO) -> None:
    names = network.actors["name"].to_pylist()
    numbers = {name: number for number, name in enumerate(names, 1)}
    # In DL, white space and commas part one label from the next.
    labels = [re.sub(r"[\s,\"]+", "_", printable(name)) for name in names]
    out.write(
        f"DL n={len(names)}\nformat = edgelist1\nlabels:\n{','.join(labels)}\ndata:\n".encode()
    )
    for source, target, weight in tuples(network.edges, "source", "target", "weight"):
        out.write(f"{numbers[source]} {numbers[target]} {weight}\n".encode())
        if not network.about.directed and source != target:
            out.write(f"{numbers[target]} {numbers[source]} {weight}\n".encode())


def read_edge_list(text: str) -> Graph:
    rows = read_rows(text, "")
    start, columns = _columns(rows)
    header, graph = rows[start - 1].cells if start else None, Graph()
    records = [
        (f"line {line}", {title: cells[n] for title, n in columns.items() if n < len(cells)})
        for line, cells in rows[start:]
        # Not the header again, nor a remark under the table.
        if cells != header
        and not (line == rows[-1].line and " " in cells[0] and not any(cells[1:]))
    ]
    weights = [strength(values) or "" for _, values in records]
    numbers = Numbers(weights)
    for (place, values), weight in zip(records, weights, strict=True):
        source, target = (revived(values.get(end, "")) for end in _ENDS)
        directed = values.get("type", "").lower() not in ("undirected", "mutual")
        graph.add_edge(source, target, numbers.plain(weight, place), place, directed=directed)
    return graph


def _columns(rows: list[Row]) -> tuple[int, dict[str, int]]:
    """Where the edges begin, and which column holds what."""
    for place, (_, cells) in enumerate(rows[:_HEADER_WITHIN], 1):
        titles = [cell.lower() for cell in cells]
        columns = {t: titles.index(t) for t in ("type", *WEIGHT_TITLES) if t in titles}
        for end, pattern in _ENDS.items():
            if matching := [n for n, title in enumerate(titles) if pattern.fullmatch(title)]:
                columns[end] = matching[0]
        if columns.keys() >= _ENDS.keys():
            return place, columns
    first = rows[0].cells if rows else []
    if 2 <= len(first) <= 4 and all(map(web_address, first[:2])):
        return 0, {"source": 0, "target": 1} | (
            {"type": 2, "weight": 3} if first[3:] else {"weight": 2}
        )
    raise InputError(
        "it is no network in a known format. An edge list needs the columns Source and Target."
    )
