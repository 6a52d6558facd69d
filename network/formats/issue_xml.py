"""Networks as XML: the original Issue Crawler's vocabulary, and then all that it leaves out.

`issue-network.xsd` is the schema.
"""

from collections import Counter, defaultdict
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from network.method.result import About
from network.method.settings import Settings
from network.method.tuning import CORE, Network, view

from .markup import XmlWriter, write_xml

SCHEMA = Path(__file__).with_name("issue-network.xsd")
FORMAT_VERSION = 1


def write_issue_xml(network: Network, out: BinaryIO) -> None:
    about = network.about
    root = {"version": "0.1", "SeriesID": "", "SeriesIndex": 0}
    with write_xml(out) as xml, xml.parent("IssueNetwork", root):
        xml.leaf("Title", text=network.title)
        xml.leaf("Author", {"name": "", "email": ""})
        xml.leaf("Description", text=", ".join(about.settings.describe()))
        core = network.ring(CORE).to_pylist()
        _write_core(xml, network, core)
        _write_inward_links(xml, network, core)
        with xml.parent("StartingPoints", {"privilege": int(about.settings.privilege)}):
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
    names = {actor["name"] for actor in core}
    links: dict[str, Counter[str]] = defaultdict(Counter)
    for edge in network.edges.to_pylist():
        links[edge["target"]].update(lc_core_peri_site=1, lc_core_peri_page=edge["weight"])
        if edge["source"] in names:
            links[edge["target"]].update(lc_core_site=1, lc_core_page=edge["weight"])
    titles = ("lc_core_site", "lc_core_peri_site", "lc_core_page", "lc_core_peri_page")
    with xml.parent("PageList"):
        for number, actor in enumerate(core, 1):
            counts = {title: links[actor["name"]][title] for title in titles}
            with xml.parent("Site", _site(actor) | counts | {"inlinks": counts[titles[-1]]}):
                stamp = _stamp(actor["modified"])
                xml.leaf("Page", {"URL": actor["page"], "ID": number, "datestamp": stamp})


def _write_inward_links(xml: XmlWriter, network: Network, core: list[dict[str, Any]]) -> None:
    """Every page that links to a core actor, under its own actor, in the core or not."""
    numbers = {actor["name"]: number for number, actor in enumerate(core, 1)}
    wanted = pa.array(list(numbers), pa.string())
    pages: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for batch in network.result.batches("citations"):
        inward = pc.and_(pc.is_in(batch["target"], wanted), pc.equal(batch["dropped"], ""))
        columns = batch.filter(inward).select(["source", "source_url", "target"]).to_pydict()
        for source, url, target in zip(*columns.values(), strict=True):
            pages[source][url].add(numbers[target])
    with xml.parent("InwardLinks"):
        for actor in network.actors.to_pylist():
            if actor["name"] not in pages:
                continue
            with xml.parent("ExternalSite", _site(actor)):
                for url, targets in sorted(pages[actor["name"]].items()):
                    with xml.parent("ExternalPage", {"URL": url}):
                        for target in sorted(targets):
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
        xml.leaf("Depth", text=settings.depth)
        with xml.parent("ExclusionsList"):
            for prefix in settings.exclusions:
                xml.leaf("ExcludeSubstring", text=prefix)
        xml.leaf("CoLinkAnalysisMode", {"mode": settings.by})
        xml.leaf("CrawlIterations", text=settings.iterations)


def _write_extension(xml: XmlWriter, network: Network) -> None:
    """The network at its lowest threshold, with each actor's ring at the present one."""
    about, whole = network.about, view(network.result)
    rings = dict(zip(*network.actors.select(["name", "ring"]).to_pydict().values(), strict=True))
    heat = network.heat
    attributes = {"format": FORMAT_VERSION, "source": about.source, "software": about.version}
    with xml.parent("Network", attributes | {"heat": None if heat is None else round(heat, 4)}):
        _write_method(xml, about.settings)
        _write_passes(xml, about)
        with xml.parent("Categories"):
            for name, colour in network.colours.items():
                xml.leaf("Category", {"name": name, "colour": colour})
        with xml.parent("Actors"):
            for actor in whole.actors.to_pylist():
                _write_actor(xml, actor | {"ring": rings.get(actor["name"], "none")})
        with xml.parent("Edges"):
            for edge in whole.edges.to_pylist():
                xml.leaf("Edge", edge)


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
