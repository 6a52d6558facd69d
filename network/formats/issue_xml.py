"""Networks as XML: the original Issue Crawler's vocabulary, and then all that it leaves out.

`issue-network.xsd` is the schema.
"""

from collections import defaultdict
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from network.method.result import About, Result, Role, among, tuples
from network.method.settings import Settings
from network.method.tuning import CORE, Network

from .attributes import edge_batches
from .markup import XmlWriter, escaped, write_xml

SCHEMA = Path(__file__).with_name("issue-network.xsd")
FORMAT_VERSION = 1
# The columns of a citation that stand on its <From> and on its <To>.
CITING = ("source", "source_page", "source_url", "date", "voice")
CITED = ("target", "target_page", "target_url", "text", "target_voice", "counted_as", "as_home")


def write_issue_xml(network: Network, out: BinaryIO) -> None:
    about = network.about
    root = {"version": "0.1", "SeriesID": "", "SeriesIndex": 0}
    with write_xml(out) as xml, xml.parent("IssueNetwork", root):
        xml.leaf("Title", text=network.title)
        xml.leaf("Author", {"name": "", "email": ""})
        xml.leaf("Description", text=about.how)
        core = network.ring(CORE).to_pylist()
        _write_core(xml, network, core)
        _write_inward_links(xml, network, core)
        with xml.parent(
            "StartingPoints", {"privilege": int(bool(about.settings and about.settings.privilege))}
        ):
            for url in about.starts:
                xml.leaf("StartingPoint", {"URL": url})
        _write_statistics(xml, network)
        _write_settings(xml, network)
        _write_extension(xml, network)


def _stamp(moment: datetime | None) -> str | None:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S}" if moment else None


def _site(actor: dict[str, Any]) -> dict[str, str]:
    names = {"URL": actor["home"], "host": actor["name"], "name": actor["label"]}
    return names | {"category": actor["category"].upper()}


def _write_core(xml: XmlWriter, network: Network, core: list[dict[str, Any]]) -> None:
    links: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(int))
    from_core = network.edges.filter(pc.less(network.ends["source"], len(core)))
    for whose, edges in (("core", from_core), ("core_peri", network.edges)):
        totals = edges.group_by("target").aggregate([("weight", "count"), ("weight", "sum")])
        for target, sites, pages in tuples(totals, "target", "weight_count", "weight_sum"):
            links[target] |= {f"lc_{whose}_site": sites, f"lc_{whose}_page": pages}
    titles = ("lc_core_site", "lc_core_peri_site", "lc_core_page", "lc_core_peri_page")
    with xml.parent("PageList"):
        for number, actor in enumerate(core, 1):
            own = {title: links[actor["name"]][title] for title in titles}
            with xml.parent("Site", _site(actor) | own | {"inlinks": own[titles[-1]]}):
                stamp = _stamp(actor["modified"])
                xml.leaf("Page", {"URL": actor["page"], "ID": number, "datestamp": stamp})


def _write_inward_links(xml: XmlWriter, network: Network, core: list[dict[str, Any]]) -> None:
    """Every page that links to a core actor, under its own actor, in the core or not."""
    numbers = {actor["name"]: number for number, actor in enumerate(core, 1)}
    pages: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for batch in network.result.batches("citations"):
        inward = pc.and_(among(batch["target"], numbers), pc.equal(batch["dropped"], ""))
        for source, url, target in tuples(batch.filter(inward), "source", "source_url", "target"):
            pages[source][url].append(numbers[target])
    if "citations" not in network.result.evidence:
        homes = dict(tuples(network.actors, "name", "home"))
        for source, target in tuples(network.edges, "source", "target"):
            if target in numbers:
                pages[source][homes[source]].append(numbers[target])
    with xml.parent("InwardLinks"):
        for actor in network.actors.to_pylist():
            if actor["name"] not in pages:
                continue
            with xml.parent("ExternalSite", _site(actor)):
                for url, targets in sorted(pages[actor["name"]].items()):
                    with xml.parent("ExternalPage", {"URL": url}):
                        for target in sorted(set(targets)):
                            xml.leaf("Link", {"TargetPageID": target})


def _write_statistics(xml: XmlWriter, network: Network) -> None:
    read, asked = (
        pc.sum(network.result.actors[column]).as_py() or 0
        for column in ("pages_read", "pages_asked")
    )
    with xml.parent("Statistics"):
        xml.leaf("CrawlStart", {"datestamp": _stamp(network.about.started)})
        xml.leaf("CrawlEnd", {"datestamp": _stamp(network.about.ended)})
        xml.leaf("CrawlTimeouts", text=asked - read)
        xml.leaf("PagesDownloaded", text=read)
        xml.leaf("ExcludedPages")


def _write_settings(xml: XmlWriter, network: Network) -> None:
    settings = network.about.settings
    with xml.parent("Settings"):
        xml.leaf("Diversity", text=network.diversity)
        xml.leaf("Authority", text=network.threshold)
        if not settings:
            return
        xml.leaf("Depth", text=settings.depth)
        with xml.parent("ExclusionsList"):
            for prefix in settings.exclusions:
                xml.leaf("ExcludeSubstring", text=prefix)
        xml.leaf("CoLinkAnalysisMode", {"mode": settings.by})
        xml.leaf("CrawlIterations", text=settings.iterations)


def _write_extension(xml: XmlWriter, network: Network) -> None:
    """All but the prospects, with each actor's ring at the present threshold."""
    about, result = network.about, network.result
    rings = dict(tuples(network.actors, "name", "ring"))
    actors = result.actors.filter(pc.not_equal(result.actors["role"], Role.PROSPECT))
    attributes = {
        "format": FORMAT_VERSION,
        "source": about.source,
        "software": about.version,
        "least_threshold": about.least_threshold,
        "directed": about.directed,
        "file": about.file,
        "partial": about.partial or None,
        "heat": None if network.heat is None else f"{network.heat:.4f}",
    }
    with xml.parent("Network", attributes):
        if about.settings:
            _write_method(xml, about.settings)
        if about.recipe:
            with xml.parent("Recipe", {"weight": about.weight}):
                for words in about.recipe:
                    xml.leaf("Choice", text=words)
        _write_passes(xml, about)
        with xml.parent("Curation", {"unlisted": about.unlisted_decisions or None}):
            for words in about.curation:
                xml.leaf("Decision", text=words)
        with xml.parent("Categories"):
            for name, colour in network.colours.items():
                xml.leaf("Category", {"name": name, "colour": colour})
        with xml.parent("Actors"):
            for actor in actors.to_pylist():
                _write_actor(xml, actor | {"ring": rings.get(actor["name"], "none")})
        with xml.parent("Edges"):
            names, is_listed = (
                escaped(result.actors["name"]),
                pc.is_in(result.actors["name"], actors["name"]),
            )
            for _, *columns in edge_batches(result.ends, result.edges):
                source, target, weight = (one.filter(is_listed.take(columns[1])) for one in columns)
                ends = "<Edge source=", names.take(source), " target=", names.take(target)
                xml.lines(*ends, ' weight="', weight, '"/>')
        if "citations" in result.evidence:
            with xml.parent("Citations"):
                _write_citations(xml, result, actors["name"])


def _write_citations(xml: XmlWriter, result: Result, actors: pa.Array) -> None:
    """The evidence for the edges, from which an uploaded network can be curated further."""
    counting = (
        batch.filter(pc.and_(pc.is_in(batch["target"], actors), pc.equal(batch["dropped"], "")))
        for batch in result.batches("citations")
    )
    rows = (row for batch in counting for row in tuples(batch, *CITING, *CITED))
    for page, links in groupby(rows, key=lambda row: row[: len(CITING)]):
        citing = dict(zip(CITING, page, strict=True))
        with xml.parent("From", citing | {"date": _stamp(citing["date"])}):
            for row in links:
                target, *rest = row[len(CITING) :]
                # What only repeats the target's name is left out.
                brief = (
                    None if v == target and c != "text" else v
                    for c, v in zip(CITED[1:], rest, strict=True)
                )
                xml.leaf("To", dict(zip(CITED, (target, *brief), strict=True)))


def _write_method(xml: XmlWriter, settings: Settings) -> None:
    ceilings = {"max_pages": settings.max_pages, "max_actors": settings.max_actors}
    with xml.parent("Method", {"name": settings.method, **ceilings, "accounts": settings.accounts}):
        for actor in settings.declared:
            with xml.parent("Declared", {"label": actor.label, "category": actor.category}):
                for prefix in actor.prefixes:
                    xml.leaf("Prefix", text=prefix)
                for name, value in actor.tags.items():
                    xml.leaf("Tag", {"name": name}, value)


def _write_passes(xml: XmlWriter, about: About) -> None:
    with xml.parent("Passes"):
        for one in about.passes:
            xml.leaf("Pass", asdict(one) | {"lacking": None})
        for old, new in about.moves.items():
            xml.leaf("Move", {"from": old, "to": new})


def _write_actor(xml: XmlWriter, actor: dict[str, Any]) -> None:
    tags = actor.pop("tags")
    with xml.parent("Actor", actor | {"modified": _stamp(actor["modified"])}):
        for name, value in tags:
            xml.leaf("Tag", {"name": name}, value)
