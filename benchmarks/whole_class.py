"""Thirty users each launch a crawl at once, while they all look at pages.

Usage: python -m benchmarks.whole_class [USERS]. It runs on the embedded set-up, and then on
PostgreSQL, Redis and two workers. The crawls share one web, so they meet at the same hosts.
"""

import io
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from network.formats.edge_lists import write_edge_list
from tests import services
from tests.installation import PASSWORD, Installation, Visitor
from tests.loopback import Web, links
from tests.networks import crowded_web, network_of

USERS, DELAY = int(sys.argv[1]) if sys.argv[1:] else 30, 0.25
PAGES = ["/lobby/", "/lobby/", "/networks/", "/", "/archive/"]

SITES, INNER = crowded_web(150, 150, links=5), ("/1", "/2", "/3")
WEB = {site: f"{own} {' '.join(INNER)}" for site, own in SITES.items()}
WEB |= {
    site + path: other
    for site in SITES
    for path in INNER
    for other in [random.Random(site + path).choice(list(SITES))]
}


def study(visitor: Visitor, number: int) -> tuple[bool, float, list[float]]:
    """Whether the network is exact, when it came, and how long each page took."""
    dice, started, pages = random.Random(number), time.monotonic(), []
    starts = " ".join(dice.sample(list(SITES), 12))
    job = visitor.launch(starts.replace(" ", "\n"))

    def get(path: str) -> str:
        asked = time.monotonic()
        (answer := visitor.get(path)).raise_for_status()
        pages.append(time.monotonic() - asked)
        return answer.url

    while "/networks/" not in (url := get(job)):
        time.sleep(0.7)  # as the page itself does
        if dice.random() < 0.3:
            get(dice.choice(PAGES))
    waited = time.monotonic() - started
    write_edge_list(network_of(WEB, starts), expected := io.BytesIO())
    return visitor.get(f"{url}network.csv").content == expected.getvalue(), waited, pages


def run(title: str, workers: int = 0, **settings: str) -> bool:
    with tempfile.TemporaryDirectory() as name:
        site = Installation(Path(name), web := Web(Path(name)))
        web.pages, web.latency = {key: links(*own.split()) for key, own in WEB.items()}, 0.05
        site.environment |= {
            f"ISSUECRAWLER_{key}": v for key, v in (settings | {"DELAY": str(DELAY)}).items()
        }
        try:
            site.serve()
            for _ in range(workers):
                site.worker()
            site.administrator().post(
                "/invitations/", title="Class", level=2, places=USERS, last_day="2099-01-01"
            )
            ((secret,),), visitors = site.query("SELECT secret FROM accounts_invitation"), []
            for number in range(USERS):
                visitors.append(Visitor(site))
                visitors[-1].post(
                    f"/join/{secret}/",
                    username=f"u{number}",
                    password1=PASSWORD,
                    password2=PASSWORD,
                )
            with ThreadPoolExecutor(USERS) as threads:
                exact, waits, pages = zip(*threads.map(study, visitors, range(USERS)), strict=True)
        finally:
            site.close()
    slow = statistics.quantiles([1000 * page for own in pages for page in own], n=20)
    gaps = [gap for host in {request.host for request in web.log} for gap in web.gaps(host)]
    # The server's own threads are late by some hundredths of a second on a busy machine.
    hasty = sum(gap < 0.8 * DELAY for gap in gaps)
    print(
        f"{title}: {sum(exact)} of {USERS} exact, after {min(waits):.0f} to {max(waits):.0f} s. "
        f"{len(gaps):,} requests, {hasty} too soon (least gap {min(gaps):.3f} s). "
        f"Pages: median {slow[9]:.0f} ms, 95th percentile {slow[18]:.0f} ms."
    )
    return all(exact) and not hasty and slow[18] < 300


met = run("Embedded")
postgres, redis = services.Postgres(), services.Redis()
try:
    met &= run("Two workers", 2, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
finally:
    postgres.close()
    redis.stop()
sys.exit(not met)
