"""GEXF, for Gephi. Version 1.3 is written, and any is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from network.method import measures
from network.method.graphs import Graph
from network.method.tuning import Network

from . import xml_reading as reading
from .attributes import Attributes, edge_batches, strength
from .markup import XmlWriter, escaped, write_xml

_NAMESPACES = {"xmlns": "http://gexf.net/1.3", "xmlns:viz": "http://gexf.net/1.3/viz"}
_SPREAD = 60  # from the layout's units to Gephi's


def write_gexf(network: Network, out: BinaryIO) -> None:
    attributes, points = Attributes(network), measures.positions(network)
    numbers = {title: number for number, title in enumerate(attributes.types)}
    with document(out, network, {"mode": "static"}) as xml:
        with xml.parent("attributes", {"class": "node"}):
            for title, kind in attributes.types.items():
                xml.leaf("attribute", {"id": numbers[title], "title": title, "type": kind})
        with xml.parent("nodes"):
            for place, (name, values) in enumerate(attributes):
                with xml.parent("node", {"id": name, "label": name}):
                    with xml.parent("attvalues"):
                        for title, value in values.items():
                            xml.leaf("attvalue", {"for": numbers[title], "value": value})
                    colour, point = (
                        network.colours[values["category"]],
                        points[place] if points else None,
                    )
                    write_look(xml, colour, values["authority"], point)
        with xml.parent("edges"):
            names = escaped(network.actors["name"])
            for number, source, target, weight in edge_batches(network.ends, network.edges):
                ends = '" source=', names.take(source), " target=", names.take(target)
                xml.lines('<edge id="', number, *ends, ' weight="', weight, '"/>')


@contextmanager
def document(out: BinaryIO, network: Network, mode: dict[str, str]) -> Iterator[XmlWriter]:
    """Everything around the contents of the graph."""
    kind = "directed" if network.about.directed else "undirected"
    with write_xml(out) as xml, xml.parent("gexf", _NAMESPACES | {"version": "1.3"}):
        with xml.parent("meta", {"lastmodifieddate": network.about.ended.date()}):
            xml.leaf("creator", text=f"Issue Crawler {network.about.version}")
            xml.leaf("description", text=network.title)
        with xml.parent("graph", {"defaultedgetype": kind} | mode):
            yield xml


def write_look(xml: XmlWriter, colour: str, authority: int, point: measures.Point | None) -> None:
    xml.leaf("viz:color", dict(zip("rgb", bytes.fromhex(colour[1:]), strict=True)))
    if point:
        x, y = (round(_SPREAD * value, 1) for value in point)
        xml.leaf("viz:position", {"x": x, "y": y, "z": 0.0})
    xml.leaf("viz:size", {"value": round(4 + 3 * authority**0.5, 1)})


def read_gexf(data: bytes) -> Graph:
    graph = Graph()
    titles: dict[tuple[str, str], str] = {}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    for element in reading.elements(data, "description", "attribute", "node", "edge"):
        name, get = reading.name(element), element.get
        if name == "description":
            graph.title = element.text or ""
        elif name == "attribute":
            of = element.getparent().get("class", "node")
            title = titles[of, get("id")] = get("title") or get("id", "")
            if default := element.findtext("{*}default"):
                defaults.setdefault(of, {})[title] = default
        else:
            values = defaults[name] | {
                titles.get((name, key), key): value.get("value", "")
                for value in element.iter("{*}attvalue")
                if (key := value.get("for") or value.get("id"))
            }
            _add(graph, element, values)
    return graph


def _add(graph: Graph, element: reading.Element, values: dict[str, str]) -> None:
    get, place = element.get, reading.place(element)
    if reading.name(element) == "node":
        graph.add_node(get("id"), get("label") or values.get("name", ""), values, place)
        return
    # The standard's default is undirected, but files that leave it out hold hyperlinks.
    whole = next(element.iterancestors("{*}graph"), element)
    kind = get("type") or whole.get("defaultedgetype", "directed")
    weight = strength(values | ({"weight": get("weight")} if get("weight") else {}))
    directed = kind.lower() not in ("undirected", "mutual")
    graph.add_edge(get("source"), get("target"), weight, place, directed=directed)
