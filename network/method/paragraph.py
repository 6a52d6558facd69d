"""How a network was made, as a paragraph for a paper."""

from collections import Counter
from datetime import datetime

import pyarrow.compute as pc

from . import exclusions
from .pages import READABLE, Coverage
from .result import About, Role
from .settings import Settings
from .tuning import CORE, PERIPHERY, Network
from .wording import counted, listed


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def span(about: About) -> str:
    return " to ".join(dict.fromkeys(map(day, (about.started, about.ended))))


def methods_paragraph(network: Network) -> str:
    about = network.about
    sentences = [_origin(network)]
    if about.partial:
        sentences.append(f"The crawl was stopped early, so the network is partial. {about.partial}")
    if about.settings and about.source != "upload":
        sentences += [*_settings(about, about.settings), _coverage(network)]
    if about.unlisted_decisions:
        sentences.append(f"It was curated by {counted(about.unlisted_decisions, 'decision')}.")
    if about.curation:
        steps = "; ".join(step[0].lower() + step[1:] for step in about.curation)
        sentences.append(
            f"We curated the result as follows, without fetching anything again: {steps}."
        )
    core, periphery = len(network.ring(CORE)), len(network.ring(PERIPHERY))
    sentences.append(
        f"At an authority threshold of {network.threshold}, the network has "
        f"{counted(core, 'actor')} in its core and {periphery:,} in its periphery, joined by "
        f"{counted(len(network.edges), 'link')}; the core spans "
        f"{counted(network.diversity, 'category', 'categories')}."
    )
    if about.starts:
        sentences.append(
            f"The starting points were {listed(about.starts, most=len(about.starts))}."
        )
    return " ".join(sentences)


def _origin(network: Network) -> str:
    about = network.about
    software, first, last = f"Issue Crawler {about.version}", day(about.started), day(about.ended)
    when = f"on {last}" if first == last else f"between {first} and {last}"
    if about.source == "upload":
        file = f"the file {about.file}" if about.file else "a file"
        made = f", the result of a crawl made {when} ({about.how})" if about.settings else ""
        return (
            f"The network was uploaded to {software} from {file}{made}. An actor’s "
            "authority is the number of other actors that link to it."
        )
    if about.source == "dataset":
        return (
            f"The network ({span(about)}) was cut from {about.dataset} with {software}. The recipe "
            f"was: {about.how}. An actor’s authority is the number of other voices that link to it."
        )
    if about.source == "words":
        return (
            f"The network ({span(about)}) joins keywords that appear in the same blog posts, and "
            f"was made with {software} from {about.how}. An edge’s weight is the number of posts "
            "with both words, and a word’s authority is its number of edges."
        )
    if about.source == "past":
        return (
            f"The network was located with {software} from "
            f"{counted(len(about.starts), 'starting point')}, "
            f"by crawling {about.dataset}, with each page as it was captured nearest to {last}."
        )
    web = "a fictional example web" if about.source == "demo" else "the web"
    told = "According to the uploaded file, the" if network.is_upload else "The"
    return (
        f"{told} network was located {when} with {software}, by crawling {web} from "
        f"{counted(len(about.starts), 'starting point')}."
    )


def _settings(about: About, settings: Settings) -> list[str]:
    usual = settings.exclusions == exclusions.DEFAULT
    excluded = (
        f"{'the default' if usual else 'our own'} list of {len(settings.exclusions):,} prefixes"
    )
    sentences = [
        f"The settings were: {about.how}.",
        "Sites under one registered domain counted as one voice"
        + ("." if about.source == "past" else ", and robots.txt was obeyed."),
        f"We excluded {excluded}." if settings.exclusions else "Nothing was excluded.",
    ]
    if settings.declared:
        sentences.append(f"We declared {counted(len(settings.declared), 'actor')} by prefix.")
    if settings.accounts:
        sentences.append("Accounts on social platforms were admitted as actors.")
    cuts = [f"{one.cut:,} in iteration {n}" for n, one in enumerate(about.passes, 1) if one.cut]
    return [*sentences, f"The ceiling on actors cut {listed(cuts)}."] if cuts else sentences


def _coverage(network: Network) -> str:
    actors = network.result.actors
    visited = actors.filter(pc.not_equal(actors["role"], Role.PROSPECT))
    coverage = Counter(visited["coverage"].to_pylist())
    pages = counted(pc.sum(visited["pages_read"]).as_py() or 0, "page")
    readable = sum(coverage[one] for one in READABLE)
    sentence = f"Of {counted(len(visited), 'actor')} visited, {readable:,} could be read ({pages})"
    if capped := coverage[Coverage.CAPPED]:
        sentence += f", {capped:,} of them only up to the ceiling on pages"
    if unread := [
        f"{cause}: {n:,}" for cause, n in coverage.most_common() if cause not in READABLE
    ]:
        sentence += f"; the others could not ({', '.join(unread)})"
    return f"{sentence}."
