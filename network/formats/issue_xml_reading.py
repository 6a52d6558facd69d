"""Reading Issue Crawler's XML: ours, by its extension, and the original's."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

import pyarrow as pa

from network.method import categories, graphs
from network.method.actors import Declared
from network.method.addresses import parse
from network.method.errors import InputError
from network.method.graphs import Graph, web_address
from network.method.result import (
    SCHEMAS,
    SOURCES,
    About,
    PassSummary,
    Result,
    Role,
    as_table,
    in_batches,
)
from network.method.settings import Settings

from . import xml_reading as reading
from .issue_xml import CITED, CITING, FORMAT_VERSION
from .xml_reading import Element

Row = tuple[Any, ...]
_BULK = ("Site", "ExternalPage", "ExternalSite", "Actor", "Edge", "From")


class Opened(NamedTuple):
    result: Result
    title: str
    threshold: int | None = None


def read_issue_xml(data: bytes, about: About) -> Opened:
    """`about` says what is known of the upload itself."""
    # Elements are emptied as they are read, so the large parts never stand in memory together.
    is_ours = b"<Network " in data or "<Network ".encode("utf-16-le")[:-1] in data
    reader = _Ours() if is_ours else _Original()
    for element in reading.elements(data, "IssueNetwork", *_BULK):
        if reading.name(element) != "IssueNetwork":
            reader.take(element)
        elif element.getparent() is None:
            about = _about(element, about)
            threshold = _whole(element.find("Settings/Authority"), None, default=0)
            opened = Opened(reader.result(element, about), element.findtext("Title", ""), threshold)
    return opened


def _value(element: Element, name: str | None, convert: Callable[[str], Any], what: str) -> Any:
    """An attribute, or the text, converted. None if it is absent or empty."""
    text = (
        (element.get(name, "") if name else element.text or "").strip()
        if element is not None
        else ""
    )
    try:
        return convert(text) if text else None
    except ValueError:
        whose = name or reading.name(element)
        raise InputError(
            f"{reading.place(element)}: {whose} “{text[:40]}” is not {what}."
        ) from None


def _whole(element: Element, name: str | None, *, default: Any = None) -> Any:
    def convert(text: str) -> int:
        if not 0 <= int(text) < 2**31:
            raise ValueError
        return int(text)

    number = _value(element, name, convert, "a whole number")
    return default if number is None else number


def _moment(element: Element, name: str = "datestamp") -> datetime | None:
    """Old files have dates of zeros, and others that cannot be read. Those are unknown."""
    try:
        moment = datetime.fromisoformat(element.get(name, "") if element is not None else "")
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC) if 1970 < moment.year < 9000 else None


def _url(text: str) -> str:
    address = web_address(text.strip())
    return address.url if address else ""


def _tags(element: Element) -> list[tuple[str, str]]:
    return list({tag.get("name", ""): tag.text or "" for tag in element.iterfind("Tag")}.items())


def _about(root: Element, about: About) -> About:
    mode, starts = root.find("Settings/CoLinkAnalysisMode"), root.find("StartingPoints")
    settings = None
    if mode is not None:
        settings = Settings(
            iterations=min(3, _whole(root.find("Settings/CrawlIterations"), None) or 1),
            depth=min(3, _whole(root.find("Settings/Depth"), None) or 1),
            by="page" if mode.get("mode") == "page" else "site",
            privilege=starts is not None and starts.get("privilege") == "1",
        )
    return replace(
        about,
        settings=settings,
        starts=[
            url for point in root.iterfind("*/StartingPoint") if (url := _url(point.get("URL", "")))
        ],
        started=_moment(root.find("Statistics/CrawlStart")) or about.started,
        ended=_moment(root.find("Statistics/CrawlEnd")) or about.ended,
    )


class _Original:
    """Sites are the core, at their own authority. Other hosts that link to them are periphery."""

    def __init__(self) -> None:
        self.graph = Graph()
        self.known: dict[str, dict[str, Any]] = {}
        self.pages: dict[str, tuple[str, str]] = {}  # ID: host and address
        self.links: dict[tuple[str, str, str], str] = {}  # (host, address, ID): place

    def take(self, element: Element) -> None:
        name = reading.name(element)
        if name == "Site":
            host = self._add(element, Role.CORE)
            if (authority := _whole(element, "lc_core_peri_site")) is not None:
                self.known[host]["authority"] = authority
            for page in reversed(element.findall("Page")):
                self.pages[page.get("ID", "")] = host, _url(page.get("URL", ""))
                self.known[host] |= {"page": url} if (url := _url(page.get("URL", ""))) else {}
                self._note_links(host, page)
            dates = filter(None, map(_moment, element.iterfind("Page")))
            self.known[host]["modified"] = max(dates, default=None)
        elif name == "ExternalPage":
            self._note_links(self._add(element.getparent(), Role.READ), element)
        elif name == "ExternalSite":
            self._add(element, Role.READ)

    def _add(self, site: Element, role: Role) -> str:
        host = site.get("host", "").strip() or site.get("URL", "").strip()
        if host not in self.known:
            # Its other categories are just endings, such as FR, which our own rule reads better.
            category = categories.standard_spelling(site.get("category", ""))
            values = {"organisation": site.get("name", "")}
            values["category"] = category if category in categories.STANDARD else ""
            self.graph.add_node(host, host, values, reading.place(site))
            self.known[host] = {"role": role}
        if role is Role.CORE:
            self.known[host]["role"] = role
        return host

    def _note_links(self, host: str, page: Element) -> None:
        for link in page.iterfind("Link"):
            self.links[host, page.get("URL", ""), link.get("TargetPageID", "")] = reading.place(
                link
            )

    def result(self, root: Element, about: About) -> Result:
        for (_, _, number), place in self.links.items():
            if number not in self.pages:
                raise InputError(
                    f"{place}: a link leads to page “{number[:20]}”, which is not there."
                )
        for host, _, target in {(h, url, self.pages[n][0]) for h, url, n in self.links}:
            self.graph.add_edge(host, target, 1, "")
        starts = {parse(url).host for url in about.starts}
        for host, values in self.known.items():
            values["is_start"] = bool((home := web_address(host)) and home.key in starts)
        result = graphs.to_result(self.graph, about, self.known)
        batches = list(in_batches("citations", self._citations(self.graph.names())))
        return replace(result, evidence={"citations": lambda: batches})

    def _citations(self, names: dict[str, str]) -> Iterator[Row]:
        for host, written, number in self.links:
            source, (target, url) = names[host], self.pages[number]
            origin = source, _key(written), _url(written)
            cited = names[target], _key(url) or target, url
            yield *origin, *cited, "", None, "", source, cited[0], cited[0], True


def _key(written: str) -> str:
    address = web_address(written)
    return address.key if address else written


class _Ours:
    def __init__(self) -> None:
        self.actors: dict[str, Row] = {}
        self.graph = Graph()
        self.citations: list[pa.RecordBatch] = []
        self.rows: list[Row] = []

    def take(self, element: Element) -> None:
        name, get, place = reading.name(element), element.get, reading.place(element)
        if name == "Actor":
            self.graph.add_node(get("name"), "", {}, place)
            self.actors[get("name")] = tuple(_actor_value(element, f) for f in SCHEMAS["actors"])
        elif name == "Edge":
            ends = (self._named(element, end) for end in ("source", "target"))
            self.graph.add_edge(next(ends), next(ends), get("weight"), place)
        elif name == "From":
            self._named(element, "source")
            shared = {column: get(column) for column in CITING} | {"date": _moment(element, "date")}
            shared |= {
                "source_url": _url(get("source_url", "")),
                "source_page": get("source_page", ""),
            }
            self.rows += (self._citation(shared, to) for to in element.iterfind("To"))
            if len(self.rows) > 20_000:
                self._flush()

    def _named(self, element: Element, end: str) -> str:
        if element.get(end) not in self.actors:
            raise InputError(f"{reading.place(element)}: its {end} is not among the actors.")
        return element.get(end)

    def _citation(self, shared: dict[str, Any], to: Element) -> Row:
        target = self._named(to, "target")
        values = shared | {column: to.get(column, "") for column in CITED} | {"dropped": ""}
        values["as_home"] = values["as_home"] == "true"
        if not values["target_url"].startswith(("https://", "http://")):
            values["target_url"] = ""
        # These are left out where they only repeat the target's name.
        values |= {
            c: target for c in ("target_page", "target_voice", "counted_as") if not values[c]
        }
        return tuple(values[column] for column in SCHEMAS["citations"].names)

    def _flush(self) -> None:
        self.citations += in_batches("citations", self.rows)
        self.rows = []

    def result(self, root: Element, about: About) -> Result:
        network = root.find("Network")
        if network is None or _whole(network, "format", default=0) > FORMAT_VERSION:
            raise InputError("it was written by a later version of Issue Crawler, or by none.")
        self._flush()
        has_citations = network.find("Citations") is not None
        weights = self.graph.weights({name: name for name in self.actors})
        return Result(
            _extended(about, root, network),
            as_table("actors", self.actors.values()),
            graphs.edge_table(Counter(weights)),
            {"citations": lambda: self.citations} if has_citations else {},
        )


def _actor_value(element: Element, field: pa.Field) -> Any:
    name, text = field.name, element.get(field.name, "")
    if name == "role" and text not in set(Role):
        raise InputError(f"{reading.place(element)}: “{text[:40]}” is not a role.")
    if name in ("home", "page"):
        return _url(text)
    if field.type == pa.int64():
        return _whole(element, name, default=None if name == "entered" else 0)
    special = {"tags": _tags(element), "is_start": text == "true", "category": text or "other"}
    return _moment(element, name) if name == "modified" else special.get(name, text)


def _extended(about: About, root: Element, network: Element) -> About:
    def summary(one: Element) -> PassSummary:
        counts = {field.name: _whole(one, field.name, default=0) for field in fields(PassSummary)}
        return PassSummary(**counts | {"colinks": _whole(one, "colinks")})

    source = network.get("source")
    return replace(
        about,
        source=source if source in SOURCES else "upload",
        settings=_settings(about.settings, root, network.find("Method")),
        version=network.get("software", "")[:20],
        partial=network.get("partial", "")[:300],
        least_threshold=_whole(network, "least_threshold", default=0),
        directed=network.get("directed") != "false",
        file=network.get("file", about.file)[:255],
        recipe=[choice.text for choice in network.iterfind("Recipe/Choice") if choice.text],
        weight=next((recipe.get("weight", "") for recipe in network.iterfind("Recipe")), ""),
        passes=[summary(one) for one in network.iterfind("Passes/Pass")],
        moves={m.get("from", ""): m.get("to", "") for m in network.iterfind("Passes/Move")},
        colours={c.get("name", ""): _colour(c) for c in network.iterfind("Categories/Category")},
        curation=[step.text for step in network.iterfind("Curation/Decision") if step.text],
        unlisted_decisions=_whole(network.find("Curation"), "unlisted", default=0),
    )


def _colour(category: Element) -> str:
    return _value(category, "colour", categories.checked_colour, "a colour") or "#8b9099"


def _settings(usual: Settings | None, root: Element, method: Element) -> Settings | None:
    if usual is None or method is None:
        return None
    declared = [
        Declared(prefixes, one.get("label", ""), one.get("category", ""), dict(_tags(one)))
        for one in method.iterfind("Declared")
        if (prefixes := tuple(prefix.text or "" for prefix in one.iterfind("Prefix")))
    ]
    settings = replace(
        usual,
        method=method.get("name", ""),
        max_pages=_whole(method, "max_pages", default=usual.max_pages),
        max_actors=_whole(method, "max_actors", default=usual.max_actors),
        accounts=method.get("accounts") == "true",
        exclusions=tuple(e.text for e in root.iterfind("Settings/ExclusionsList/*") if e.text),
        declared=tuple(declared),
    )
    replace(settings, privilege=False).check()
    return settings
