"""Any network file to a result. What a file holds decides its format, and not its name."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import PurePath

import network
from network.method import graphs
from network.method.addresses import prefix_name
from network.method.errors import InputError
from network.method.graphs import Graph
from network.method.result import About

from . import address_lists, xml_reading
from .edge_lists import read_edge_list
from .gexf import read_gexf
from .gml import read_gml
from .graphml import read_graphml
from .issue_xml_reading import Opened, read_issue_xml
from .node_link import read_json
from .tables import read_rows
from .text import decode, printable

MAX_BYTES = 250_000_000

_GML = re.compile(r"^\s*graph\s*\[", re.MULTILINE)


def read_network(data: bytes, name: str, now: datetime) -> Opened:
    """Every complaint names the file, and where it can the place."""
    name = printable(PurePath(name).name)
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB.")
    about = About("upload", None, [], now, now, network.__version__, file=name)
    try:
        opened = _open(data, about)
    except InputError as error:
        message = str(error).lstrip(", ")
        joint = ", " if re.match(r"line|node|edge|link", message) else ": "
        raise InputError(message if message.startswith(name) else name + joint + message) from None
    title = " ".join(printable(opened.title).split())[:200] or PurePath(name).stem
    return opened._replace(title=title)


def _open(data: bytes, about: About) -> Opened:
    head = decode(data[:4096], about.file).lstrip()
    if head.startswith("<"):
        data = data.lstrip(b" \t\r\n")
        root = xml_reading.root_name(data)
        if root == "IssueNetwork":
            return read_issue_xml(data, about)
        if root not in ("gexf", "graphml"):
            raise InputError(
                f"its root element is <{root}>. It is not GEXF, GraphML or Issue Crawler XML."
            )
        graph = read_gexf(data) if root == "gexf" else read_graphml(data)
    elif head.startswith("{"):
        graph = read_json(decode(data, about.file))
    elif _GML.search(head):
        graph = read_gml(decode(data, about.file))
    elif address_lists.is_hyphe(read_rows(head.partition("\n")[0], about.file)):
        graph = _actors_alone(decode(data, about.file), about.file)
        about = replace(
            about, declared=address_lists.read_declared(decode(data, about.file), about.file)
        )
    else:
        graph = read_edge_list(decode(data, about.file))
    return Opened(graphs.to_result(graph, replace(about, directed=graph.directed)), graph.title)


def _actors_alone(text: str, name: str) -> Graph:
    """Hyphe's list of web entities has no links. Its actors can start a crawl."""
    graph = Graph()
    for number, one in enumerate(address_lists.read_declared(text, name), 1):
        values = {**one.tags, "organisation": one.label, "url": one.prefixes[0]}
        graph.add_node(str(number), prefix_name(one.prefixes[0]), values, f"actor {number}")
    return graph
