"""Time and peak memory of a large crawl.  Usage: python -m benchmarks.crawl_memory [SITES]

Each site has 200 pages, as richly linked as a news site's: a menu of 60 links, 20 to other
articles, a footer of 12 outward links, and 8 outward links that few other pages share.
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

from tests.installation import Installation
from tests.loopback import Web, links

SITES = int(sys.argv[1]) if sys.argv[1:] else 200


def article(host: str, number: int) -> str:
    return f"https://{host}/news/2026/a-headline-of-the-usual-length-{number}"


class Pages(dict[str, str]):
    def get(self, key: str, default: object = None) -> object:
        host, _, path = key.partition("/")
        if not host.startswith("site") or path == "robots.txt":
            return default
        own, page = random.Random(host), random.Random(key)
        menu = [f"/section/{n}" for n in range(60 if path else 199)]
        related = [article(host, page.randrange(10**6)) for _ in range(20)]
        footer = [f"https://site{own.randrange(SITES)}.org/" for _ in range(12)]
        cited = [article(f"x{page.randrange(30_000)}.org", page.randrange(10**6)) for _ in range(8)]
        return f"<title>{key}</title>{links(*menu, *related, *footer, *cited)}"


with tempfile.TemporaryDirectory() as name:
    web = Web(Path(name))
    web.pages = Pages()
    installation = Installation(Path(name), web)
    starts = [f"http://site{n}.org/" for n in range(SITES)]
    started = time.monotonic()
    process = installation.start("crawl", *starts, "-o", "n.gexf", "-o", "n.svg", "-o", "n.xml")
    _, status, usage = os.wait4(process.pid, 0)
    seconds, megabytes = time.monotonic() - started, usage.ru_maxrss // 1024
    print(process.communicate()[1])
    print(f"{len(web.asked()):,} pages in {seconds:.0f} s, at most {megabytes} MB (goal 500)")
    sys.exit(bool(status) or megabytes > 500)
