import random
from collections import Counter

import pytest

from network.method.addresses import parse
from network.method.settings import Settings
from network.web.crawler import Crawler, MemoryStore
from tests.loopback import links, redirect
from tests.networks import tabulated


def tangle(seed):
    """A web with moves, redirects of every kind, short links, frames and dead ends."""
    dice, pages = random.Random(seed), {}
    hosts = [f"s{n}.org" for n in range(30)]

    def anywhere():
        host = dice.choice(hosts[: dice.choice([8, 30])])
        return dice.choice(
            [host, host, f"{host}/1", f"{host}/old", f"bit.ly/{host}", f"www.{host}/en"]
        )

    for n, host in enumerate(hosts):
        for path in ("", "/1", "/2", "/3", "/en"):
            menu = dice.sample(["/", "/1", "/2", "/3", "/old", "/go", "/framed", "/private"], 4)
            pages[host + path] = links(*menu, *(anywhere() for _ in range(dice.randint(0, 3))))
        pages[f"{host}/old"] = redirect("/2")
        pages[f"{host}/go"] = redirect(f"http://{anywhere()}")
        pages[f"{host}/private"] = redirect("http://login.vendor.com/")
        pages[f"{host}/framed"] = '<frameset><frame src="/3"></frameset>'
        pages[f"bit.ly/{host}"] = redirect(f"http://{host}/")
        if n % 5 == 2:
            pages[host] = redirect(f"http://{dice.choice(hosts)}{dice.choice(['/', '/en', '/1'])}")
        if n % 7 == 3:
            pages[f"new.{host}/home"], pages[host] = (
                pages[host],
                redirect(f"http://new.{host}/home"),
            )
    return pages, [parse(f"http://{host}/") for host in dice.sample(hosts, 6)]


SETTINGS = [
    Settings(),
    Settings(by="site", depth=3, max_pages=5, max_actors=6, iterations=3, privilege=True),
    Settings("snowball", max_actors=5),
]


@pytest.mark.parametrize("seed", range(6))
def test_the_network_is_the_same_with_reading_ahead_on_and_off(web, seed):
    web.pages, starts = tangle(seed)
    web.latency = lambda: random.random() ** 4 / 20
    outcomes = []
    # The last run begins with every page that the others stored, wanted or not.
    stores = [MemoryStore(), MemoryStore(), MemoryStore()]
    for read_ahead, store in zip((False, True, True), stores, strict=True):
        web.log.clear()
        if store is stores[2]:
            store.update(stores[0] | stores[1])
        findings = Crawler(web.route(), store).crawl(
            starts, SETTINGS[seed % 3], read_ahead=read_ahead
        )
        result = tabulated(findings)
        outcomes.append((result.actors.to_pylist(), result.edges.to_pylist(), result.about))
        assert max(Counter(web.fetched()).values(), default=0) <= 1

    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert web.log == []
    assert result.about.moves
    assert len(result.edges) > 10
