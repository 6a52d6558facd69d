"""The formats in which a network leaves, for the site and the command line alike."""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from network.formats.edge_lists import write_edge_list
from network.formats.gexf import write_gexf
from network.formats.issue_xml import write_issue_xml
from network.method.errors import InputError
from network.method.tuning import Network
from visualiser.circle import draw_circle_map


class Export(NamedTuple):
    ending: str
    title: str
    content_type: str
    write: Callable[[Network, BinaryIO], object]


def _write_map(network: Network, out: BinaryIO) -> None:
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n' + draw_circle_map(network).encode())


EXPORTS = [
    Export("svg", "Circle map (SVG)", "image/svg+xml", _write_map),
    Export("xml", "Issue Crawler XML", "application/xml", write_issue_xml),
    Export("gexf", "GEXF, for Gephi", "application/gexf+xml", write_gexf),
    Export("csv", "Edge list (CSV)", "text/csv; charset=utf-8", write_edge_list),
]


def for_file(name: str) -> Export:
    """The format that a file's ending asks for."""
    matching = [export for export in EXPORTS if name.lower().endswith(f".{export.ending}")]
    if not matching:
        endings = ", ".join(f".{export.ending}" for export in EXPORTS)
        raise InputError(
            f"The format of {name} is not known. Let its name end in one of {endings}."
        )
    return max(matching, key=lambda export: len(export.ending))
