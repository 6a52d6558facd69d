"""GML, read by igraph."""

import html
import math
import re
import tempfile
import warnings

from network.method.errors import InputError
from network.method.graphs import Graph

from .attributes import strength, take_label


def read_gml(text: str) -> Graph:
    import igraph

    with tempfile.NamedTemporaryFile(suffix=".gml") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of drawing hints and other attributes that it skips
        file.write(text.encode())
        file.flush()
        try:
            found = igraph.Graph.Read_GML(file.name)
        except igraph.InternalError as error:
            cause = re.sub(r"^Error at \S+ |\.? -- .*", "", str(error))
            raise InputError(f"the GML could not be read ({cause}).") from None
    graph = Graph()
    for node in found.vs:
        values = {title: _text(value) for title, value in node.attributes().items()}
        key = values.pop("id", "")
        graph.add_node(
            str(node.index + 1), take_label(values) or key, values, f"node {node.index + 1}"
        )
    for edge in found.es:
        weight = strength({title: _text(value) for title, value in edge.attributes().items()})
        ends = str(edge.source + 1), str(edge.target + 1)
        graph.add_edge(*ends, weight, f"edge {edge.index + 1}", directed=found.is_directed())
    return graph


def _text(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else str(int(value) if value.is_integer() else value)
    return html.unescape(str(value or ""))
