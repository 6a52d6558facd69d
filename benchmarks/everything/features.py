"""What is timed. The numbers are the usual sizes."""

import re
from urllib.parse import urlsplit

from .. import feed_web
from . import inputs
from .bench import Bench

RECIPE = {"title": "Cut", "kind": "anchor", "level": "actor", "weight": "links"}
EXPORTS = ["xml", "gexf", "graphml", "csv", "nodes.csv", "dl", "json", "svg", "cluster.svg"]
TABLES = [f"tables/{name}/" for name in ("actors", "prospects", "edges", "pages", "categories")]


def number(url: str) -> int:
    return int(re.search(r"\d+", urlsplit(url).path)[0])


def read_network(bench: Bench, title: str, url: str) -> None:
    source, target, _ = bench.get(f"{url}network.csv").text.splitlines()[1].split(",")[:3]
    evidence = f"actor/?name={target}", f"edge/?source={source}&target={target}"
    maps = "", "?map=cluster", "?map=geographic", "map.svg?authority=3"
    bench.pages(title, url, *maps, *TABLES, "tables/edges/?q=1&sort=-Weight", *evidence)


def crawls(bench: Bench) -> None:
    sites = 30 * bench.scale
    bench.web.pages = inputs.LiveWeb(bench, sites)
    starts = [f"http://site{n}.org/" for n in range(sites)]
    text = " and so on. ".join(starts)
    bench.api("harvest", "POST", "/harvest", text=text)
    draft = bench.timed("page", "harvest", lambda: bench.visitor.post("/", text=text).url, goal=200)
    bench.pages("draft", draft, "", "launch/")
    url = bench.form("crawl 600 pages", f"{draft}launch/", title="Crawl")
    bench.api("crawl 600 pages", "POST", "/crawls", starts=starts)
    bench.command("crawl 600 pages", "crawl", *starts, "-o", "crawl.svg")
    read_network(bench, "crawled network", url)
    bench.pages("crawled network", url, "curation/", "details/", "schedule/", "publish/")
    bench.api("schedule", "POST", "/schedules", network=number(url))
    series = bench.form("run a schedule", "/schedules/1/run/")
    bench.api("run a schedule", "POST", "/schedules/1/run")
    bench.pages("series of crawls", series, "")
    for ending in ("csv", "gexf"):
        bench.api(f"series as {ending}", "GET", f"/series/{number(series)}/export/{ending}")


def networks(bench: Bench) -> None:
    edges = inputs.edge_list(bench, 200 * bench.scale)
    url = bench.form("upload 200 actors, csv", "/networks/upload/", file=edges)
    own = f"/networks/{number(url)}"
    read_network(bench, "network", url)
    bench.api("network", "GET", own)
    bench.api("tune", "PATCH", own, threshold=3)
    bench.form("tune", f"{url}tune/", goal=200, authority=2)
    for ending in EXPORTS:
        bench.api(f"export {ending}", "GET", f"{own}/export/{ending}")
        bench.pages("download", url, f"network.{ending}", goal=0)
    for ending in ("csv", "xml", "gexf", "graphml", "json"):
        (file := bench.folder / f"n.{ending}").write_bytes(
            bench.get(f"{url}network.{ending}").content
        )
        bench.form(f"upload 200 actors, {ending}", "/networks/upload/", file=file)
        bench.api(f"upload 200 actors, {ending}", "POST", "/networks", file)
        bench.command(f"convert {ending} to a map", "convert", file, "-o", "out.svg")
    name = edges.read_text().split()[1].split(",")[0]
    bench.form("remove an actor", f"{url}curation/decide/", 200, do="remove", actor=name)
    runs = [inputs.edge_list(bench, 200 * bench.scale, n) for n in (1, 2, 3)]
    ids = [bench.call("POST", "/networks", run).json()["id"] for run in runs]
    both = "/networks/compare/?" + "&".join(f"network={pk}" for pk in ids)
    bench.pages("compare three networks", both, "")
    bench.pages("compare three networks", both, "&download=csv", "&download=gexf", goal=0)
    large = inputs.edge_list(bench, 500 * bench.scale, 4)
    bench.form("upload and draw 500 actors", "/networks/upload/", 3000, file=large)


def public(bench: Bench) -> None:
    for n in range(10 * bench.scale):
        file = inputs.edge_list(bench, 100, n)
        own = f"/networks/{bench.call('POST', '/networks', file).json()['id']}/"
        fields = {"title": f"Water {n}", "description": "A map", "in_atlas": "on"}
        fields |= {"map": "circle", "colour": "category"}
        url = bench.form("publish one of 10 networks", f"{own}publish/", **fields)
    name = file.read_text().split()[1].split(",")[0]
    bench.pages("public network", url, "", "?authority=3", "method/", "tables/actors/")
    searches = "", "?keywords=water", f"?urls={name}", f"actors/?urls={name}"
    bench.pages("archive", "/archive/", *searches)
    bench.api("search the Archive", "GET", f"/archive?urls={name}")
    bench.api("public export", "GET", f"{urlsplit(url).path}export/gexf")
    bench.form("withdraw", f"{url}withdraw/", 200)


def datasets(bench: Bench) -> None:
    table = inputs.link_table(bench, 500_000 * bench.scale)
    bench.command("import and cut 500,000 rows", "links", table, "-o", "edges.csv")
    bench.api("import 500,000 rows", "POST", "/datasets", table)
    url = bench.form("upload 500,000 rows", "/datasets/", uploads=table)
    bench.pages("preview of columns", url, "")
    columns = {"source": "page URL", "target": "URL found", "kind": "type", "date": "date"}
    bench.form("import 500,000 rows", url, **columns)
    pk = number(url)
    bench.pages("dataset", url, "", "cut/")
    cut = bench.form("cut", f"{url}cut/", datasets=pk, **RECIPE)
    bench.api("cut", "POST", "/cuts", datasets=[pk])
    bench.command("cut", "links", "--dataset", pk, "-o", "edges.csv")
    read_network(bench, "cut network", cut)
    bench.pages("cut network", cut, "ledger/", "ledger/?trace=www2.site1.nl/x", "candidates/")
    bench.pages("cut network", cut, "links.csv", "network.gexf", goal=0)
    own = f"/networks/{number(cut)}"
    bench.api("ledger", "GET", f"{own}/ledger")
    bench.api("trace", "GET", f"{own}/trace?address=site1.nl")
    bench.api("every link", "GET", f"{own}/rows/links")
    bench.command("trace", "links", "--dataset", pk, "--trace", "site1.nl")
    series = bench.form("cut by year", f"{url}cut/", datasets=pk, series="year", **RECIPE)
    bench.pages("series of two years", series, "")
    bench.form("delete a dataset", f"{url}delete/")


def archives(bench: Bench) -> None:
    file, starts = inputs.web_archive(bench, 100 * bench.scale), ["site0.org", "site1.org"]
    bench.command("WARC of 2,000 pages to a network", "links", file, "-o", "edges.csv")
    url = bench.form("import a WARC of 2,000 pages", "/datasets/", uploads=file)
    pk = bench.api("import a WARC of 2,000 pages", "POST", "/datasets", file)["id"]
    bench.form("crawl the past", f"{url}past/", title="Past", starts="\n".join(starts))
    bench.api("crawl the past", "POST", f"/datasets/{pk}/crawl", starts=starts)
    bench.command("crawl the past", "crawl", *starts, "--dataset", pk, "-o", "past.svg")


def blogs(bench: Bench) -> None:
    size = 100 * bench.scale
    bench.web.pages, feeds = inputs.LiveWeb(bench, blogs=size), feed_web.addresses(size)
    fields = {"title": "Page", "text": "\n".join(feeds), "levels": 0, "max_blogs": size}
    url = bench.form("collect 100 blogs, 3,000 posts", "/blogs/new/", **fields)
    pk = bench.api("collect 100 blogs, 3,000 posts", "POST", "/blogs", title="A", addresses=feeds)
    own = f"/blogs/{pk['id']}"
    bench.command("collect 100 blogs, 3,000 posts", "blogs", "collect", "Study", *feeds)
    bench.form("fetch new posts", f"{url}collect/")
    searches = [f"posts/?words={feed_web.WORDS[n]}" for n in (0, 3000)]
    lists = "blogs/", "blog/9/", "coverage/", "cited/", "cited/posts/", "candidates/"
    bench.pages("blogs", url, "", *lists, "posts/", "posts/9/", *searches, "posts/?author=Author+1")
    for path in ("blogs", f"posts?words={feed_web.WORDS[0]}", "cited/sites"):
        bench.api(f"blogs {path}", "GET", f"{own}/{path}")
    form = bench.form("blogs’ links as a dataset", f"{url}cut/")
    bench.api("blogs’ links as a dataset", "POST", f"{own}/dataset")
    cut = bench.form("cut blogs’ links", form, datasets=number(form), **RECIPE)
    bench.command("cut blogs’ links", "blogs", "network", "Study", "-o", "blogs.csv")
    read_network(bench, "blog network", cut)
    choices = {"title": "Words", "size": 80, "least_posts": 2, "neighbours": 4}
    bench.pages("keyword map", bench.form("keywords", f"{url}words/", **choices), "")
    bench.api("keywords", "POST", f"{own}/words", title="Words")
    bench.command("keywords", "blogs", "words", "Study", "-o", "words.csv")
    for table, ending in (("posts", "csv"), ("links", "parquet"), ("blogs", "opml")):
        what, name = f"export {table}.{ending}", f"{table}.{ending}"
        bench.pages("blogs", url, f"export/{name}", goal=0)
        bench.api(what, "GET", f"{own}/export/{table}/{ending}")
        bench.command(what, "blogs", "export", "Study", table, "-o", name)


def house(bench: Bench) -> None:
    """Last, when the lists are full."""
    own = "lobby/", "networks/", "networks/?q=water", "series/", "datasets/", "blogs/", "account/"
    bench.pages(
        "", "", *(f"/{path}" for path in ("", *own, "atlas/", "users/", "jobs/", "api/docs"))
    )
    for path in ("/jobs", "/networks", "/datasets", "/blogs", "/schedules"):
        bench.api(path, "GET", path)
    bench.form("the example", "/example/")
    bench.command("demo", "demo", "-o", "demo.svg")
    bench.command("--help", "--help", goal=300)
    bench.command("backup", "backup", "all.tar")
    bench.site.environment["ISSUECRAWLER_DATA_DIR"] += "-restored"
    bench.command("restore", "restore", "all.tar")


PARTS = {
    part.__name__: part for part in (crawls, networks, public, datasets, archives, blogs, house)
}
