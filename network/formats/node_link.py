"""JSON: node-link, as networkx and D3 have it. Graphology's, which Hyphe exports, is read too."""

import json
from typing import Any, BinaryIO

from network.method.errors import InputError
from network.method.graphs import Graph
from network.method.tuning import Network

from .attributes import Attributes, strength, take_label


def write_json(network: Network, out: BinaryIO) -> None:
    about = network.about
    facts = {
        "title": network.title,
        "threshold": network.threshold,
        "diversity": network.diversity,
        "heat": network.heat,
        "date": about.ended.isoformat(),
        "starting points": about.starts,
        "colours": network.colours,
        "curation": about.curation,
    }
    whole = {
        "directed": about.directed,
        "multigraph": False,
        "graph": facts,
        "nodes": [{"id": name} | values for name, values in Attributes(network)],
        "edges": [],
    }
    # The edges may be millions, so they go into their place a batch at a time.
    out.write(json.dumps(whole, ensure_ascii=False).removesuffix("]}").encode())
    for number, batch in enumerate(filter(len, network.edges.to_batches(20_000))):
        out.write(
            b", " * bool(number) + json.dumps(batch.to_pylist(), ensure_ascii=False)[1:-1].encode()
        )
    out.write(b"]}")


def read_json(text: str) -> Graph:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the JSON is not valid ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has an endless number.") from None
    facts = whole.get("graph")
    graph = Graph(_text(facts.get("title")) if isinstance(facts, dict) else "")
    for place, values in _records(whole, "nodes"):
        key = values.pop("key", "") or values.pop("id", "")
        graph.add_node(key, take_label(values), values, place)
    for place, values in _records(whole, "edges" if "edges" in whole else "links"):
        directed = whole.get("directed") is not False and values.get("undirected") != "True"
        ends = values.get("source"), values.get("target")
        graph.add_edge(*ends, strength(values), place, directed=directed)
    return graph


def _records(whole: dict[str, Any], part: str) -> list[tuple[str, dict[str, str]]]:
    records = whole.get(part, [])
    if not isinstance(records, list) or not all(isinstance(one, dict) for one in records):
        raise InputError(f"its “{part}” are not a list of objects.")
    flat = (
        one["attributes"] | one if isinstance(one.get("attributes"), dict) else one
        for one in records
    )
    return [
        (f"{part}, number {number}", {_text(title): _text(value) for title, value in one.items()})
        for number, one in enumerate(flat, 1)
    ]


def _text(value: object) -> str:
    text = "" if value is None or isinstance(value, dict | list) else str(value)
    return text.encode(errors="replace").decode()
