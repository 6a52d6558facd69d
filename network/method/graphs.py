"""From a plain graph, as a file gives it, to a result."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from . import categories
from .actors import ActorRule
from .addresses import Address, Rejected, parse_typed
from .errors import InputError
from .harvester import is_bare_address
from .pages import Coverage
from .result import SCHEMAS, About, Result, Role

MAX_NODES, MAX_EDGES = 200_000, 2_000_000
MAX_TEXT = 2000

_ADDRESSES = ("url", "homepage", "home page", "home", "address", "uri")
_LABELS = ("organisation", "organization")
_BLANK = {"is_start": False, "coverage": "", "coverage_detail": "", "pages_read": 0}
_BLANK |= {"pages_asked": 0, "entered": None, "modified": None, "role": Role.CORE}


@dataclass
class Graph:
    """Readers add nodes and edges as they meet them, each with its place in the file."""

    title: str = ""
    nodes: dict[str, tuple[str, dict[str, str]]] = field(default_factory=dict)  # label, attributes
    _declared: set[str] = field(default_factory=set)
    _edges: dict[bool, Any] = field(default_factory=lambda: {True: Counter(), False: Counter()})
    _records: int = 0

    def add_node(self, key: str | None, label: str, attributes: dict[str, str], place: str) -> None:
        if not key:
            raise InputError(f"{place}: a node has no id.")
        if key in self._declared:
            raise InputError(f"{place}: there is already a node with the id “{key[:80]}”.")
        self._declared.add(key)
        self.nodes[key] = label, attributes
        self._check_size()

    def add_edge(
        self,
        source: str | None,
        target: str | None,
        weight: object,
        place: str,
        *,
        directed: bool = True,
    ) -> None:
        """Edges between the same nodes are one edge, whose weight is their sum."""
        if not source or not target:
            raise InputError(f"{place}: an edge lacks its {'target' if source else 'source'}.")
        for key in (source, target):
            if key not in self.nodes:
                self.nodes[key] = "", {}
        self._edges[directed][source, target] += _weight(weight, place)
        self._records += 1
        self._check_size()

    def _check_size(self) -> None:
        if len(self.nodes) > MAX_NODES or self._records > MAX_EDGES:
            raise InputError(f"it has more than {MAX_NODES:,} nodes or {MAX_EDGES:,} edges.")

    @property
    def directed(self) -> bool:
        return bool(self._edges[True]) or not self._edges[False]

    def names(self) -> dict[str, str]:
        """Nodes go by their labels. They stay apart where two have the same."""
        names, taken = {}, set()
        for key, (label, _) in self.nodes.items():
            name = " ".join((label.strip() or key).split())[:MAX_TEXT] or "unnamed"
            while name in taken:
                name += f" ({key})"
            names[key] = name
            taken.add(name)
        return names

    def weights(self, names: dict[str, str]) -> Counter:
        """Among directed edges, an undirected one runs both ways."""
        weights = Counter({(names[s], names[t]): w for (s, t), w in self._edges[True].items()})
        for (source, target), weight in self._edges[False].items():
            pair = min(names[source], names[target]), max(names[source], names[target])
            for one in {pair, pair[::-1]} if self.directed else {pair}:
                weights[one] += weight
        return weights


def _weight(value: object, place: str) -> float:
    if value is None or value == "":
        return 1
    try:
        weight = float(str(value))
    except ValueError:
        weight = math.nan
    if not abs(weight) < 1e15:
        raise InputError(f"{place}: the weight “{str(value)[:40]}” is not a number.")
    return int(weight) if weight.is_integer() else weight


def to_result(graph: Graph, about: About, known: dict[str, dict[str, Any]] | None = None) -> Result:
    """All nodes are core, with their in-degree as authority, unless `known` says otherwise."""
    if not graph.nodes:
        raise InputError("it holds no nodes.")
    names, rule = graph.names(), ActorRule()
    weights = graph.weights(names)
    ends = (1,) if graph.directed else (0, 1)
    inward = Counter(pair[end] for pair in weights if pair[0] != pair[1] for end in ends)
    actors = []
    for key, (_, attributes) in graph.nodes.items():
        counts = dict.fromkeys(("authority", "citing_pages", "citing_actors"), inward[names[key]])
        actors.append(_actor(names[key], attributes, rule) | counts | (known or {}).get(key, {}))
    actors.sort(key=lambda actor: (actor["role"] != Role.CORE, -actor["authority"]))
    return Result(about, pa.Table.from_pylist(actors, SCHEMAS["actors"]), edge_table(weights))


def plain_actors(columns: dict[str, pa.Array]) -> pa.Table:
    """Core actors of whom nothing is known but these columns."""
    schema, size = SCHEMAS["actors"], len(columns["name"])
    blanks = {
        name: pa.repeat(pa.scalar(value, schema.field(name).type), size)
        for name, value in _BLANK.items()
    }
    return pa.table(blanks | columns, schema)


def edge_table(weights: Counter) -> pa.Table:
    is_whole = all(isinstance(weight, int) for weight in weights.values())
    table = pa.table(
        {
            "source": pa.array((source for source, _ in weights), pa.string()),
            "target": pa.array((target for _, target in weights), pa.string()),
            "weight": pa.array(weights.values(), pa.int64() if is_whole else pa.float64()),
        }
    )
    return table.sort_by([("source", "ascending"), ("target", "ascending")])


def _actor(name: str, attributes: dict[str, str], rule: ActorRule) -> dict[str, Any]:
    tags = {
        title[:200]: text[:MAX_TEXT]
        for title, value in attributes.items()
        if (text := value.strip())
    }
    titles = {title.lower(): title for title in tags}

    def take(*wanted: str) -> str:
        return next((tags.pop(titles[title]) for title in wanted if title in titles), "")

    written = [*(tags[titles[title]] for title in _ADDRESSES if title in titles), name]
    address = next(filter(None, map(web_address, written)), None)
    for title in titles.keys() & _ADDRESSES:
        if address and web_address(tags[titles[title]]) == address:
            take(title)
    category = categories.standard_spelling(take("category"))
    is_known = tags.get(titles.get("coverage", "")) in set(Coverage)
    return _BLANK | {
        "name": name,
        "voice": name,
        "home": address.url if address else "",
        "page": address.url if address else "",
        "category": category or (rule.category(rule.actor(address)) if address else "other"),
        "label": take(*_LABELS),
        "coverage": take("coverage") if is_known else "",
        "is_start": take("starting point").lower() in ("true", "1", "yes"),
        "tags": list(tags.items()),
    }


def web_address(text: str) -> Address | None:
    """Only an http or https address, or a bare domain, ever becomes a link."""
    try:
        return (
            parse_typed(text) if re.match(r"(?i)https?://", text) or is_bare_address(text) else None
        )
    except Rejected:
        return None
