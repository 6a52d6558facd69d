"""Networks from webs that are written down, with no HTTP."""

import random
from datetime import UTC, datetime

from network.method.addresses import parse_typed
from network.method.colink import locate
from network.method.pages import Outcome, Page
from network.method.reading import Reader
from network.method.settings import Settings
from network.method.tabulation import tabulate
from network.method.tuning import view

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)

WORKED_EXAMPLE = {
    "a.org": "x.org y.org z.org",
    "b.org": "x.org y.org",
    "c.org": "y.org b.org",
    "x.org": "y.org p.org q.org",
    "y.org": "p.org q.org x.org",
    "p.org": "q.org x.org",
    "q.org": "",
}


def absolute(link):
    return link if link[0] == "/" else parse_typed(link).url


def reader_of(web, asked=None):
    """A page is its links apart by spaces, `-> address` for a redirect, an Outcome, or fields."""

    def read(address):
        if asked is not None:
            asked.append(address.key)
        page = web.get(address.key, Outcome.MISSING)
        if isinstance(page, Outcome):
            return Page(address.url, page, str(page))
        fields = dict(page) if isinstance(page, dict) else {"links": page}
        links = fields.pop("links", "")
        if links.startswith("->"):
            return Page(address.url, Outcome.REDIRECT, hops=[absolute(links[2:].strip())])
        written = [(absolute(link), f"on {link}") for link in links.split()]
        fetched = int(NOW.timestamp())
        return Page(
            address.url, Outcome.READ, base=address.url, links=written, fetched=fetched, **fields
        )

    return read


def result_of(web, starts, asked=None, **settings):
    reader = Reader(Settings(**settings), reader_of(web, asked))
    return tabulated(locate([parse_typed(start) for start in starts.split()], reader))


def tabulated(findings):
    return tabulate(findings, source="crawl", started=NOW, ended=NOW)


def network_of(web, starts, asked=None, **settings):
    return view(result_of(web, starts, asked, **settings), title="Test")


def column(table, name):
    return dict(zip(table["name"].to_pylist(), table[name].to_pylist(), strict=True))


def core(network):
    return column(network.ring("core"), "authority")


def periphery(network):
    return set(network.ring("periphery")["name"].to_pylist())


def edges(network):
    return {(e["source"], e["target"]): e["weight"] for e in network.edges.to_pylist()}


def coverage(network):
    return column(network.result.actors, "coverage")


def crowded_web(actors, outside=0, links=8, shuffle=0):
    """So many sites that are cited, and so many more that are not. `shuffle` draws other links."""
    dice = random.Random(1)
    words = ["climate", "river", "action", "fund", "www-watch", "institute", "net", "international"]
    endings = ["org", "com", "gov", "edu", "nl", "org.uk", "ac.uk", "be", "de", "org.br"]
    names = [
        f"{'-'.join(dice.sample(words, dice.randint(1, 2)))}{n}.{dice.choice(endings)}"
        for n in range(actors + outside)
    ]
    dice = random.Random(shuffle) if shuffle else dice
    inner, fame = names[:actors], [1 / (n + 4) for n in range(actors)]
    web = {name: " ".join(dice.choices(inner, fame, k=links)) for name in names}
    for place, name in enumerate(inner):
        web[name] += f" {inner[(place + 1) % actors]} {inner[(place + 2) % actors]}"
    return web


def crowd(actors, outside=0, links=8):
    """A network with about so many actors in the core, and so many more around it."""
    web = crowded_web(actors, outside, links)
    return network_of(web, " ".join(web), by="site", depth=1, iterations=1, max_actors=actors)
