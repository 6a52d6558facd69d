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
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

from network.formats.edge_lists import write_edge_list
from tests import services
from tests.installation import PASSWORD, Installation, Visitor
from tests.loopback import Web, links
from tests.networks import crowded_web, network_of

USERS, DELAY = int(sys.argv[1]) if sys.argv[1:] else 30, 0.25
PATIENCE = 150  # seconds
PAGES = ["/lobby/", "/lobby/", "/networks/", "/", "/archive/"]

SITES, INNER = crowded_web(150, 150, links=5), ("/1", "/2", "/3")
WEB = {site: f"{own} {' '.join(INNER)}" for site, own in SITES.items()}
WEB |= {
    site + path: other
    for site in SITES
    for path in INNER
    for other in [random.Random(site + path).choice(list(SITES))]
}


def starts(number: int) -> str:
    return " ".join(random.Random(number).sample(list(SITES), 12))


def study(visitor: Visitor, number: int) -> tuple[bytes, float, list[float]]:
    """The network, when it came, and how long each page took."""
    dice, started, pages = random.Random(number), time.monotonic(), []
    job = visitor.launch(starts(number).replace(" ", "\n"))

    def get(path: str) -> str:
        asked = time.monotonic()
        (answer := visitor.get(path)).raise_for_status()
        pages.append(time.monotonic() - asked)
        return answer.url

    while "/networks/" not in (url := get(job)):
        if time.monotonic() > started + PATIENCE:
            return b"", PATIENCE, pages
        time.sleep(0.7)  # as the page itself does
        if dice.random() < 0.3:
            get(dice.choice(PAGES))
    return visitor.get(f"{url}network.csv").content, time.monotonic() - started, pages


def lesson(url: str, invitation: str) -> list[tuple[bytes, float, list[float]]]:
    visitors = [Visitor(SimpleNamespace(url=url)) for _ in range(USERS)]
    for number, visitor in enumerate(visitors):
        visitor.post(invitation, username=f"u{number}", password1=PASSWORD, password2=PASSWORD)
    with ThreadPoolExecutor(USERS) as threads:
        return list(threads.map(study, visitors, range(USERS)))


def is_exact(number: int, edges: bytes) -> bool:
    write_edge_list(network_of(WEB, starts(number)), expected := io.BytesIO())
    return edges == expected.getvalue()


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
            ((secret,),) = site.query("SELECT secret FROM accounts_invitation")
            # In this process, the users would hold up the web's clock.
            with ProcessPoolExecutor(1) as process:
                studies = process.submit(lesson, site.url, f"/join/{secret}/").result()
        finally:
            site.close()
    networks, waits, pages = zip(*studies, strict=True)
    exact = list(map(is_exact, range(USERS), networks))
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
