"""The CSV edge list, as Gephi imports it."""

from typing import BinaryIO

from network.method.tuning import Network

from .tables import write_rows


def write_edge_list(network: Network, out: BinaryIO) -> None:
    rows = (
        (source, target, "Directed", weight)
        for batch in network.edges.to_batches(50_000)
        for source, target, weight in zip(*batch.to_pydict().values(), strict=True)
    )
    write_rows(("Source", "Target", "Type", "Weight"), rows, out)
