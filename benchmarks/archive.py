"""Searches and actor pages in a large Archive.  Usage: python -m benchmarks.archive [NETWORKS]

Each network has 100 actors out of 200,000. A few of those are in almost every network.
"""

import os
import random
import sys
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from .served import server, timed

NETWORKS = int(sys.argv[1]) if sys.argv[1:] else 10_000
WORDS = ["climate", "river", "health", "rights", "trade", "foundation", "institute", "water"]


def fill() -> None:
    """Through the real index, but with no results on disk, which searches do not read."""
    from django.db import transaction

    from network.public import index
    from network.public.models import Publication

    dice = random.Random(1)
    actors = [
        index.actor_row(f"site{n}.org", "", f"{dice.choice(WORDS)} Société {n}")
        for n in range(200_000)
    ]
    fame = list(accumulate(1 / (n + 1) for n in range(len(actors))))
    with transaction.atomic():
        for number in range(NETWORKS):
            members = list(dict.fromkeys(dice.choices(actors, cum_weights=fame, k=200)))[:100]
            title = f"{' '.join(dice.sample(WORDS, 2))} {number}"
            publication = Publication.objects.create(
                title=title,
                words=title,
                folder=str(number),
                threshold=2,
                core_size=100,
                dated=datetime(2010, 1, 1, tzinfo=UTC) + timedelta(days=dice.uniform(0, 6000)),
                in_atlas=number % 10 == 0,
            )
            index.add(publication, [index.Entry(a, "core", dice.randint(2, 30)) for a in members])


with server() as visitor:
    from issuecrawler import startup

    os.environ["ISSUECRAWLER_DATA_DIR"] = visitor.installation.environment["ISSUECRAWLER_DATA_DIR"]
    startup.configure()
    fill()
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    paths = [
        "/archive/",
        "/archive/?page=300",
        "/atlas/",
        "/archive/?keywords=water+trade",
        "/archive/?since=2015-01-01&until=2020-01-01&only_atlas=on",
        "/archive/?urls=https://www.site5000.org/x",
        "/archive/?urls=site0.org",
        "/archive/?urls=site0.org+site1.org+site2.org",
        "/archive/?organisations=societe+1234",
        "/archive/?organisations=foundation",
        "/archive/actors/?urls=site5000.org",
        "/archive/actors/?urls=site50.org",
        "/archive/actors/?urls=site0.org",
        "/archive/actors/?urls=site0.org+site1.org+site9.org",
        "/api/archive?urls=site0.org",
    ]
    met = []
    for path in paths:
        with CaptureQueriesContext(connection) as queries:
            Client(SERVER_NAME="localhost").get(path)
        what = f"{path[:46]} ({len(queries)} queries)"
        met.append(timed(what, lambda _, path=path: visitor.get(path).raise_for_status(), goal=100))
sys.exit(not all(met))
