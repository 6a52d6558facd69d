"""What a crawl found, in words."""

from collections import Counter, defaultdict
from typing import Any

import pyarrow.compute as pc

from network.method.pages import READABLE
from network.method.result import About, PassSummary, Result
from network.method.tuning import CORE, PERIPHERY, Network
from network.method.wording import counted

MAX_RANKED = 500


def in_words(network: Network) -> list[str]:
    about = network.about
    lines = [
        f"{name}: {one.readable} of {counted(one.actors, 'actor')} could be read"
        + (f"; {one.kept} went on" if one.colinks is not None else "")
        + (f", and the ceiling cut {one.cut}." if one.cut else ".")
        for name, one in _named_passes(about)
    ]
    if reason := why_empty(network):
        misses = (f"  Near miss: {miss.actor} ({miss.reason})" for miss in about.near_misses[:5])
        return [*lines, f"The network is empty. {reason}", *misses]
    return [*lines, size_in_words(network)]


def _named_passes(about: About) -> list[tuple[str, PassSummary]]:
    return list(
        zip(about.settings.pass_names if about.settings else [], about.passes, strict=False)
    )


def size_in_words(network: Network) -> str:
    core, periphery = len(network.ring(CORE)), len(network.ring(PERIPHERY))
    links = counted(len(network.edges), "link")
    return f"{counted(core, 'actor')} in the core, {periphery:,} in the periphery, {links}."


def passes(result: Result) -> list[dict[str, Any]]:
    """For each pass: its name, its counts, and the best page of each actor that it ranked."""
    ranked: dict[int, dict[str, dict[str, Any]]] = defaultdict(dict)
    for batch in result.batches("rankings"):
        for row in batch.to_pylist():
            if len(ranked[row["iteration"]]) < MAX_RANKED:
                ranked[row["iteration"]].setdefault(row["actor"], row)
    return [
        {"name": name, "summary": summary, "ranking": list(ranked[number].values())}
        for number, (name, summary) in enumerate(_named_passes(result.about), 1)
    ]


def why_empty(network: Network) -> str:
    """Why there is no core, if there is none."""
    if len(network.ring(CORE)):
        return ""
    about = network.about
    if about.source == "dataset" and not len(network.result.actors):
        return "The recipe kept no links. The ledger says what became of them."
    barren = [n for n, one in enumerate(about.passes) if one.colinks == 0]
    if not barren or not about.is_colink:
        return f"No actor has an authority of {network.threshold} or more. Lower the threshold."
    place = barren[0]
    one = about.passes[place]
    whose = f"actors of iteration {place + 1}" if place else "starting points’ actors"
    if one.actors == 1:
        if place:
            return f"Iteration {place} kept only one actor, and a co-link needs two that cite it."
        return "All starting points lead to one actor, and a co-link needs two that cite it."
    if one.readable < 2:
        some = "Only one" if one.readable else "None"
        causes = _causes(network, place + 1)
        return f"{some} of the {one.actors} {whose} could be read{causes}, and a co-link needs two."
    return _why_no_colinks(about, f"{one.readable} {whose} that could be read", one.accounts)


def _why_no_colinks(about: About, whose: str, accounts: int) -> str:
    if accounts:
        return f"The {whose} have only social accounts in common, which crawlers cannot read."
    if any(miss.voices > 1 for miss in about.near_misses):
        return f"The {whose} cite some of the same sites, but never the same page."
    if not about.near_misses:
        return f"The {whose} link to no other voice, apart from what is excluded."
    by = about.settings.by if about.settings else "site"
    return f"No two voices among the {whose} link to the same {by}."


def _causes(network: Network, number: int) -> str:
    pages = network.result.select("pages", lambda batch: pc.equal(batch["pass"], number))
    actors = network.result.actors
    coverage = actors["coverage"].filter(pc.is_in(actors["name"], pages["actor"])).to_pylist()
    causes = Counter(cause for cause in coverage if cause not in READABLE)
    return f" ({', '.join(f'{n} {cause}' for cause, n in causes.most_common())})" if causes else ""
