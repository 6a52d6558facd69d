import gzip
import time
from email.utils import formatdate

import brotli
import pytest

from network.method.addresses import parse_typed
from network.method.pages import Outcome
from network.method.settings import Settings
from network.web.client import RouteError
from network.web.crawler import Crawler, MemoryStore
from tests.loopback import links, redirect
from tests.networks import tabulated


def crawl(web, starts, depth=2, **route):
    store = MemoryStore()
    addresses = [parse_typed(s if ":" in s else f"http://{s}") for s in starts.split()]
    findings = Crawler(web.route(**route), store).crawl(
        addresses, Settings("interactor", depth=depth)
    )
    actors = tabulated(findings).actors.to_pylist()
    return store, {actor["name"]: actor["coverage"] for actor in actors}


def in_turn(*answers):
    waiting = list(answers)
    return lambda handler: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def site(web, host, pages):
    web.pages[host] = links(*(f"/{n}" for n in range(pages)))
    web.pages |= {f"{host}/{n}": "" for n in range(pages)}


def test_one_request_at_a_time_with_a_delay_between_starts(web):
    site(web, "a.org", 4)
    web.pages["a.org"] += links("https://www.a.org/other")
    web.latency = 0.02

    crawl(web, "a.org", delay=0.2)

    assert len(web.gaps("a.org")) == 5
    assert sum(web.gaps("a.org")) > 0.95
    assert web.overlaps == []


def test_subdomains_of_one_platform_share_a_bounded_load(web):
    most = []

    def latency():
        most.append(len(web.busy))
        return 0.05

    web.latency = latency

    crawl(web, " ".join(f"blog{n}.wordpress.com" for n in range(40)))

    assert 2 <= max(most) <= 8


def test_the_user_agent_is_honest(web):
    crawl(web, "a.org", contact="ops@uni.example")

    agents = {request.headers["User-Agent"] for request in web.log}
    assert len(agents) == 1
    assert agents.pop().startswith("IssueCrawler/")
    assert "+ops@uni.example" in web.log[0].headers["User-Agent"]


def test_robots_txt_is_obeyed_and_asked_for_once(web):
    web.pages["a.org/robots.txt"] = (
        "User-agent: *\nDisallow: /\n\nUser-agent: issuecrawler\nDisallow: /*.php$\nCrawl-delay: 0.3"
    )
    web.pages["a.org"] = links("/x.php", "/y")
    web.pages["b.org/robots.txt"] = redirect("http://c.org/rules")
    web.pages["c.org/rules"] = "\ufeffUser-agent: *\nDisallow: /"

    _, coverage = crawl(web, "a.org b.org")

    assert [r.path for r in web.log if r.host == "a.org"] == ["/robots.txt", "/", "/y"]
    assert web.gaps("a.org")[0] > 0.25
    assert coverage["b.org"] == "refused by robots.txt"


@pytest.mark.parametrize(
    ("status", "expected"), [(404, "read"), (403, "read"), (500, "unreachable")]
)
def test_missing_rules_allow_all_and_unobtainable_ones_nothing(web, status, expected):
    web.pages |= {"a.org/robots.txt": (status, {}, "User-agent: *\nDisallow: /"), "a.org": "Hello"}

    assert crawl(web, "a.org")[1] == {"a.org": expected}
    assert len(web.asked()) == (expected == "read")


def test_a_crawl_delay_past_the_cap_ends_the_actor_as_blocked(web):
    web.pages["a.org/robots.txt"] = "User-agent: *\nCrawl-delay: 3600"

    assert crawl(web, "a.org")[1] == {"a.org": "blocked"}
    assert web.asked() == []


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_honoured(web, status):
    web.pages["a.org"] = in_turn((status, {"Retry-After": "1"}, ""), "Hello")

    assert crawl(web, "a.org")[1] == {"a.org": "read"}
    assert web.gaps("a.org")[0] >= 1


@pytest.mark.parametrize(
    "wait", ["3600", formatdate(time.time() + 7200, usegmt=True)], ids=["seconds", "date"]
)
def test_a_wait_past_the_cap_ends_the_actor_as_blocked(web, wait):
    site(web, "a.org", 5)
    web.pages["a.org/1"] = 429, {"Retry-After": wait}, ""

    assert crawl(web, "a.org")[1] == {"a.org": "blocked"}
    assert web.fetched() == ["a.org", "a.org/0", "a.org/1"]


def test_passing_faults_are_retried_a_few_times_and_others_not(web):
    web.pages["a.org"] = in_turn((502, {}, ""), None, links("/broken", "/gone"))
    web.pages["a.org/broken"] = 500, {}, links("x.org")

    store, _ = crawl(web, "a.org")

    assert sorted(web.fetched()) == ["a.org"] * 3 + ["a.org/broken"] * 3 + ["a.org/gone"]
    assert store["a.org/broken"].outcome is Outcome.UNREACHABLE
    assert not store["a.org/broken"].links


def test_the_other_scheme_is_tried_and_the_origin_that_works_is_kept(web):
    web.without_tls.add("a.org")
    web.pages |= {"a.org": links("https://www.a.org/x"), "a.org/x": ""}

    crawl(web, "https://a.org")

    assert [request.url for request in web.asked()] == ["http://a.org/", "http://a.org/x"]


def test_the_www_form_is_tried(web):
    web.without_tls.add("a.org")
    web.pages |= {"http://a.org/robots.txt": lambda handler: None, "a.org": "Hello"}

    assert crawl(web, "https://a.org")[1] == {"a.org": "read"}
    assert [request.url for request in web.asked()] == ["https://www.a.org/"]


def test_an_untrusted_certificate_is_not_accepted(web):
    crawl(web, "https://a.org", ca_bundle="")

    assert [request.url for request in web.asked()] == ["http://a.org/"]


def test_a_redirect_to_another_spelling_of_the_page_is_followed(web):
    web.pages |= {"http://a.org/d": redirect("https://www.a.org/d/"), "a.org/d": '<a href="x">'}

    crawl(web, "a.org/d")

    assert web.fetched()[-1] == "a.org/d/x"


def test_a_chain_that_sets_a_cookie_and_comes_back_is_read_and_the_cookie_forgotten(web):
    def guarded(handler):
        return (
            links("/next")
            if handler.headers["Cookie"] == "ok=1"
            else redirect("http://idp.a.org/authorize")
        )

    web.pages["a.org/p"] = guarded
    web.pages["idp.a.org/authorize"] = redirect(
        "http://a.org/p", Set_Cookie="ok=1; Domain=a.org; Path=/"
    )

    assert crawl(web, "a.org/p")[1] == {"a.org": "read"}
    assert web.asked()[-1].path == "/next"
    assert "Cookie" not in web.asked()[-1].headers


def test_a_location_in_raw_utf8_or_relative_is_followed(web):
    web.pages["a.org/d/p"] = redirect("ñ".encode().decode("latin-1"))
    web.pages["a.org/d/%C3%B1"] = '<meta http-equiv="refresh" content="0; url=../end">'
    web.pages["a.org/end"] = '<meta http-equiv="refresh" content="5; url=/end">Live'

    assert crawl(web, "a.org/d/p")[1] == {"a.org": "read"}
    assert web.fetched() == ["a.org/d/p", "a.org/d/%C3%B1", "a.org/end"]


def test_redirects_end_at_the_cap(web):
    web.pages["a.org"] = redirect("/")
    web.pages |= {f"b.org/{n}": redirect(f"/{n + 1}") for n in range(50)}

    assert crawl(web, "a.org b.org/0")[1] == {"a.org": "unreachable", "b.org": "unreachable"}
    assert len(web.asked()) <= 22


def test_a_redirects_target_is_not_fetched_twice(web):
    web.pages |= {
        "a.org": links("/new", "/old", "/go"),
        "a.org/old": redirect("/new"),
        "a.org/new": "",
    }
    web.pages |= {"a.org/go": redirect("http://b.org/"), "b.org": ""}

    crawl(web, "a.org b.org")

    assert sorted(web.fetched()) == ["a.org", "a.org/go", "a.org/new", "a.org/old", "b.org"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ((403, {}, "<title>Just a moment...</title>" + links("vendor.com")), "blocked"),
        ((503, {}, "<script>window._cf_chl_opt={}</script>" + links("vendor.com")), "blocked"),
        ("<title>Just a moment...</title>" + links("vendor.com"), "blocked"),
        ("<div id=root></div><script src=app.js></script>", "needs JavaScript"),
        ("<title>a.org is for sale!</title>" + links("vendor.com"), "unreachable"),
        ((200, {"Content-Type": "text/plain"}, links("vendor.com")), "unreachable"),
    ],
)
def test_what_is_not_the_site_itself_gives_no_links(web, answer, expected):
    web.pages["a.org"] = answer

    assert crawl(web, "a.org")[1] == {"a.org": expected}
    assert len(web.asked()) == 1


@pytest.mark.parametrize(
    ("name", "compress"), [("gzip", gzip.compress), ("br", lambda b: brotli.compress(b, quality=1))]
)
def test_a_body_that_inflates_is_cut_off_at_the_size_limit(web, name, compress):
    body = compress(links("first.org").encode() + b" " * 30_000_000 + links("last.org").encode())
    web.pages["a.org"] = 200, {"Content-Encoding": name}, body

    store, coverage = crawl(web, "a.org", max_bytes=100_000)

    assert set(coverage) == {"a.org", "first.org"}
    assert "cut off" in store["a.org"].detail


def endless(head, piece, pause):
    def answer(handler):
        handler.wfile.write(head)
        for _ in range(3000):
            handler.wfile.write(piece)
            time.sleep(pause)

    return answer


@pytest.mark.parametrize(
    ("answer", "detail"),
    [
        pytest.param(
            endless(b"HTTP/1.1 200 OK\r\n\r\n", b"x" * 50_000, 0), "cut off", id="endless"
        ),
        pytest.param(endless(b"HTTP/1.1 200 OK\r\n\r\n", b"x", 0.02), "took longer", id="trickle"),
        pytest.param(endless(b"HTTP/1.1 200 OK\r\nX: ", b"x", 0.02), "took longer", id="slow-head"),
        pytest.param(endless(b"not HTTP at all\r\n", b"", 0), "connection broke", id="garbage"),
        pytest.param((200, {"Content-Encoding": "gzip"}, "plain"), "compression", id="not-gzip"),
        pytest.param(redirect("mailto:me@a.org"), "redirects to nowhere", id="mailto"),
    ],
)
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_bad_page_costs_that_page_only(web, answer, detail, scheme):
    web.pages |= {
        "a.org": links("/bad", "/good"),
        "a.org/bad": answer,
        "a.org/good": links("b.org"),
    }

    store, coverage = crawl(web, f"{scheme}://a.org", total_seconds=1, max_bytes=200_000)

    assert detail in store["a.org/bad"].detail
    assert coverage == {"a.org": "read", "b.org": "not visited"}


def test_a_last_modified_that_repeats_the_request_is_no_date(web):
    web.pages["a.org"] = 200, {"Last-Modified": formatdate(usegmt=True)}, ""
    web.pages["b.org"] = 200, {"Last-Modified": formatdate(1_000_000_000, usegmt=True)}, ""

    store, _ = crawl(web, "a.org b.org")

    assert (store["a.org"].modified, store["b.org"].modified) == (None, 1_000_000_000)


def test_a_proxy_that_is_down_fails_the_crawl_and_not_its_pages(web):
    web.close()

    with pytest.raises(RouteError, match="ISSUECRAWLER_PROXY"):
        crawl(web, "a.org https://b.org")
