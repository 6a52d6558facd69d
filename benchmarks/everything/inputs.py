"""Generated inputs. Each grows with the bench's scale, and changes with its seed."""

import gzip
import random
from pathlib import Path

import duckdb

from tests.loopback import links
from tests.warcs import http, record

from .. import feed_web
from .bench import Bench

SITE_PAGES = 20


def page(bench: Bench, key: str, sites: int) -> str:
    dice, own = random.Random(f"{bench.seed} {key}"), range(1, SITE_PAGES)
    cited = [f"site{int(sites * dice.random() ** 2)}.org/" for _ in range(6)]
    others = [f"x{dice.randrange(50 * sites)}.com/{dice.randrange(99)}" for _ in range(10)]
    words = " ".join(dice.choices(feed_web.WORDS, k=600))
    return f"<title>{key}</title><p>{words}</p>{links(*(f'/{n}' for n in own), *cited, *others)}"


class LiveWeb(dict[str, str]):
    """Sites and blogs, made as they are asked for."""

    def __init__(self, bench: Bench, sites: int = 0, blogs: int = 0) -> None:
        self._bench, self._sites, self._blogs = bench, sites, blogs

    def get(self, key: str, default: object = None) -> object:
        host, _, path = key.partition("/")
        if host.startswith("site") and path != "robots.txt":
            return page(self._bench, key, self._sites)
        if host.startswith("b") and path.startswith("rss"):
            number, back = int(host[1:].partition(".")[0]), int(path.partition("=")[2] or 1)
            return 200, {"Content-Type": "text/xml"}, feed_web.feed(number, back, 2, self._blogs)
        return default


def edge_list(bench: Bench, actors: int, number: int = 0) -> Path:
    dice = random.Random(f"{bench.seed} {number}")
    endings = ["org", "com", "gov", "edu", "nl", "org.uk", "de", "org.br"]
    names = [f"{feed_web.WORDS[n]}{n}.{endings[n % 8]}" for n in range(actors)]
    ends = {(a, names[int(actors * dice.random() ** 2)]) for a in names for _ in range(10)}
    rows = (f"{a},{b},{dice.randint(1, 9)}\n" for a, b in sorted(ends))
    (path := bench.folder / f"edges{number}.csv").write_text(
        "Source,Target,Weight\n" + "".join(rows)
    )
    return path


def link_table(bench: Bench, rows: int) -> Path:
    """Two years of a library's harvests."""
    path, sites = bench.folder / "links.tsv", rows // 500
    duckdb.execute(f"""
    COPY (SELECT 'http://www.site' || site || '.nl/nieuws/' || i // 40 AS "page URL",
        CASE WHEN dice < 40 THEN 'http://www.site' || site || '.nl/' || hash(i, 2) % 300
             WHEN dice < 42 THEN 'javascript:print()'
             WHEN dice < 46 THEN 'https://twitter.com/account' || cited
             ELSE ['http://', 'https://www.'][dice % 2 + 1] || 'site' || cited || '.nl/'
                  || hash(i, 3) % 500 END AS "URL found",
        CASE WHEN dice % 5 = 0 THEN 'embed' ELSE 'anchor' END AS "type",
        DATE '2010-01-01' + (i // 40 % 730)::INT AS "date"
      FROM (SELECT i, i // 500 AS site, (hash(i, {bench.seed}) % 100)::INT AS dice,
            floor(pow(hash(i, {bench.seed}, 1) % 999983 / 999983, 6) * {5 * sites})::INT AS cited
            FROM range({rows}) r(i))
    ) TO '{path}' (DELIMITER '\t', QUOTE '')""")
    return path


def web_archive(bench: Bench, sites: int) -> Path:
    with (path := bench.folder / "pages.warc.gz").open("wb") as out:
        for site in range(sites):
            for number in range(SITE_PAGES):
                key = f"site{site}.org/{number or ''}"
                block = http(page(bench, key, sites).encode())
                out.write(gzip.compress(record(block, url=f"http://{key}"), 1))
    return path
