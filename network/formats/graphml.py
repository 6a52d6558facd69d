"""GraphML, for igraph, networkx, VOSON and others."""

from typing import BinaryIO

from network.method.graphs import Graph
from network.method.tuning import Network

from . import xml_reading as reading
from .attributes import Attributes, edge_batches, strength, take_label
from .markup import write_xml

_NAMESPACE = {"xmlns": "http://graphml.graphdrawing.org/xmlns"}


def write_graphml(network: Network, out: BinaryIO) -> None:
    attributes = Attributes(network)
    types = {"name": "string", "label": "string", "colour": "string"} | attributes.types
    keys = {title: f"a{number}" for number, title in enumerate(types)}
    with write_xml(out) as xml, xml.parent("graphml", _NAMESPACE):
        for title, kind in types.items():
            named = {"attr.name": title, "attr.type": kind.replace("integer", "int")}
            xml.leaf("key", {"id": keys[title], "for": "node"} | named)
        xml.leaf("key", {"id": "w", "for": "edge", "attr.name": "weight", "attr.type": "double"})
        kind = "directed" if network.about.directed else "undirected"
        with xml.parent("graph", {"id": "G", "edgedefault": kind}):
            xml.leaf("desc", text=network.title)
            # An id may hold no slash or space, so nodes are numbered.
            for number, (name, values) in enumerate(attributes):
                own = {"name": name, "label": name, "colour": network.colours[values["category"]]}
                with xml.parent("node", {"id": f"n{number}"}):
                    for title, value in (own | values).items():
                        xml.leaf("data", {"key": keys[title]}, value)
            for _, source, target, weight in edge_batches(network.ends, network.edges):
                ends = '<edge source="n', source, '" target="n', target
                xml.lines(*ends, '"><data key="w">', weight, "</data></edge>")


def read_graphml(data: bytes) -> Graph:
    graph = Graph()
    titles: dict[str, str] = {}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    for element in reading.elements(data, "key", "desc", "node", "edge"):
        name, get, place = reading.name(element), element.get, reading.place(element)
        if name == "desc":
            graph.title = graph.title or element.text or ""
        elif name == "key":
            title = titles[get("id")] = get("attr.name") or get("id", "")
            for of, own in defaults.items():
                if get("for", "all") in (of, "all") and (default := element.findtext("{*}default")):
                    own[title] = default
        else:
            values = defaults[name] | {
                titles.get(value.get("key"), value.get("key", "")): value.text or ""
                for value in element.iterchildren("{*}data")
            }
            if name == "node":
                graph.add_node(get("id"), take_label(values), values, place)
            else:
                usual = element.getparent().get("edgedefault") != "undirected"
                directed = get("directed", str(usual)).lower() in ("true", "1")
                graph.add_edge(
                    get("source"), get("target"), strength(values), place, directed=directed
                )
    return graph
