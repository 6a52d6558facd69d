"""The formats in which a network leaves, for the site and the command line alike."""

import tempfile
from collections.abc import Callable
from functools import partial
from typing import BinaryIO, NamedTuple, cast

from django.conf import settings
from django.http import FileResponse, Http404
from django.utils.text import slugify

from network.formats import edge_lists
from network.formats.gexf import write_gexf
from network.formats.graphml import write_graphml
from network.formats.issue_xml import write_issue_xml
from network.formats.node_link import write_json
from network.formats.tag_tables import write_tags
from network.method.errors import InputError
from network.method.tuning import Network
from visualiser.look import Look
from visualiser.maps import MAPS

CSV, SVG, XML = "text/csv; charset=utf-8", "image/svg+xml", "application/xml"


class Export(NamedTuple):
    ending: str
    title: str
    content_type: str
    write: Callable[[Network, BinaryIO], object]


def svg_file(drawn: str) -> bytes:
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + drawn.encode()


def map_file(kind: str, network: Network, look: Look = Look()) -> bytes:
    return svg_file(MAPS[kind](network, look))


def _map(ending: str, kind: str) -> Export:
    return Export(
        ending, f"{kind} map", SVG, lambda network, out: out.write(map_file(kind, network))
    )


DATA = [
    Export("xml", "Issue Crawler XML", XML, write_issue_xml),
    Export("gexf", "GEXF, for Gephi", XML, write_gexf),
    Export("graphml", "GraphML", XML, write_graphml),
    Export("csv", "Edge list (CSV)", CSV, edge_lists.write_edge_list),
    Export("nodes.csv", "Node list (CSV)", CSV, edge_lists.write_node_list),
    Export("matrix.csv", "Adjacency matrix (CSV)", CSV, edge_lists.write_matrix),
    Export("dl", "UCINET DL", "text/plain; charset=utf-8", edge_lists.write_dl),
    Export("json", "JSON", "application/json", write_json),
]
EXPORTS = [
    *DATA,
    Export("tags.csv", "Tags (CSV)", CSV, write_tags),
    _map("svg", "circle"),
    _map("cluster.svg", "cluster"),
    _map("geographic.svg", "geographic"),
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


def download(network: Network, ending: str) -> FileResponse:
    if not (export := next((one for one in EXPORTS if one.ending == ending), None)):
        raise Http404
    return attachment(partial(export.write, network), network.title, ending, export.content_type)


def attachment(
    write: Callable[[BinaryIO], object], title: str, ending: str, content_type: str
) -> FileResponse:
    out = cast(BinaryIO, tempfile.TemporaryFile(dir=settings.DATA_DIR))  # noqa: SIM115
    write(out)
    out.seek(0)
    name = f"{slugify(title, allow_unicode=True)[:80] or 'network'}.{ending}"
    return FileResponse(out, as_attachment=True, filename=name, content_type=content_type)
