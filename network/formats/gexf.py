"""GEXF 1.3, for Gephi."""

from typing import Any, BinaryIO

from network.method.tuning import Network

from .markup import XmlWriter, write_xml

_NAMESPACES = {"xmlns": "http://gexf.net/1.3", "xmlns:viz": "http://gexf.net/1.3/viz"}
_ATTRIBUTES = {  # title: (type, column)
    "ring": ("string", "ring"),
    "authority": ("integer", "authority"),
    "category": ("string", "category"),
    "coverage": ("string", "coverage"),
    "url": ("string", "page"),
    "organisation": ("string", "label"),
    "starting point": ("boolean", "is_start"),
}


def write_gexf(network: Network, out: BinaryIO) -> None:
    actors = network.actors.to_pylist()
    tags = sorted({title for actor in actors for title, _ in actor["tags"]})
    with write_xml(out) as xml, xml.parent("gexf", _NAMESPACES | {"version": "1.3"}):
        with xml.parent("meta", {"lastmodifieddate": network.about.ended.date()}):
            xml.leaf("creator", text=f"Issue Crawler {network.about.version}")
            xml.leaf("description", text=network.title)
        with xml.parent("graph", {"defaultedgetype": "directed", "mode": "static"}):
            with xml.parent("attributes", {"class": "node"}):
                for title, (kind, column) in _ATTRIBUTES.items():
                    xml.leaf("attribute", {"id": column, "title": title, "type": kind})
                for number, tag in enumerate(tags):
                    title = f"{tag} (tag)" if tag in (*_ATTRIBUTES, "id", "label") else tag
                    xml.leaf("attribute", {"id": f"tag{number}", "title": title, "type": "string"})
            with xml.parent("nodes"):
                for actor in actors:
                    _write_node(xml, actor, tags, network.colours[actor["category"]])
            with xml.parent("edges"):
                for number, edge in enumerate(network.edges.to_pylist()):
                    xml.leaf("edge", {"id": number} | edge)


def _write_node(xml: XmlWriter, actor: dict[str, Any], tags: list[str], colour: str) -> None:
    with xml.parent("node", {"id": actor["name"], "label": actor["name"]}):
        with xml.parent("attvalues"):
            for _, column in _ATTRIBUTES.values():
                xml.leaf("attvalue", {"for": column, "value": actor[column]})
            for title, value in actor["tags"]:
                xml.leaf("attvalue", {"for": f"tag{tags.index(title)}", "value": value})
        xml.leaf("viz:color", dict(zip("rgb", bytes.fromhex(colour[1:]), strict=True)))
        xml.leaf("viz:size", {"value": round(5 + 5 * actor["authority"] ** 0.5, 1)})
