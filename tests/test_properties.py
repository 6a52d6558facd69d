"""What must hold for any input. The examples are the same at every run.

With EXAMPLES=20 there are twenty times as many.
"""

import io
import os
import random
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from network.archive import exports
from network.formats import address_lists, blog_lists, uploads
from network.formats.articles import article_of
from network.formats.feeds import read_feed
from network.formats.html import read_html
from network.formats.moments import read_moment
from network.formats.post_bodies import read_body
from network.formats.text import decode
from network.method.actors import ActorRule
from network.method.addresses import Rejected, parse, parse_typed
from network.method.colink import locate
from network.method.errors import InputError
from network.method.harvester import harvest
from network.method.reading import Reader
from network.method.settings import Settings
from network.method.tuning import view
from tests.blogosphere import atom, json_feed, page, post, rss
from tests.networks import NOW, WORKED_EXAMPLE, network_of, reader_of, tabulated


def quick(examples):
    return settings(
        max_examples=examples * int(os.environ.get("EXAMPLES", 1)),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def joined(*choices, most):
    return st.lists(st.sampled_from(choices), max_size=most).map("".join)


ADDRESSES = st.tuples(
    st.sampled_from(["http://", "https://", "HTTP://user:pw@"]),
    joined("www.", "www2.", "m.", "mobile.", "Alice.", most=2),
    st.sampled_from(["b.org", "B.co.uk.", "bücher.de", "twitter.com", "facebook.com", "youtube.com", "blogspot.com.au", "medium.com", "b.org:8080", "b.org:443"]),
    joined("/", "/index.html", "/Ann", "/@ann", "/%7e", "/%c3%a9", "/é", "/..", "/a b", ";jsessionid=1", "/user", "/pages", "/12345", "%", most=4),
    joined("?", "a=1", "&", "utm_source=x", "fbclid=1", "id=12345", "%41", "#top", most=5),
).map(lambda parts: "".join(parts[:3]) + "/" + "".join(parts[3:]))  # fmt: skip
SITES = [f"{name}.org" for name in "abcdefgh"]
TARGETS = st.sampled_from(
    [f"{site}{path}" for site in SITES for path in ("", "", "/1", "/en")]
    + ["bit.ly/x", "x.com/ann"]
)
PAGES = st.lists(TARGETS, max_size=6).map(" ".join) | TARGETS.map("-> {}".format)
WEBS = st.fixed_dictionaries(
    {site: st.lists(TARGETS, min_size=2, max_size=7).map(" ".join) for site in SITES[:5]},
    optional=dict.fromkeys([*SITES[5:], *(f"{site}/1" for site in SITES), "bit.ly/x"], PAGES),
)
SETTINGS = st.builds(
    Settings,
    method=st.sampled_from(["colink", "colink", "snowball", "interactor"]),
    by=st.sampled_from(["page", "site"]),
    iterations=st.integers(1, 3),
    privilege=st.booleans(),
    max_actors=st.sampled_from([2, 200]),
)
STARTS = [parse_typed(site) for site in SITES[:3]]


def export(network, ending):
    exports.for_file(f"n.{ending}").write(network, out := io.BytesIO())
    return out.getvalue()


@quick(1500)
@given(ADDRESSES)
def test_address_rules_are_idempotent(text):
    with suppress(Rejected):
        address, rule = parse(text), ActorRule()
        actor = rule.actor(address)

        assert parse(address.url) == address
        assert parse(f"http://{address.key}").key == address.key
        assert rule.actor(parse(f"http://{actor.home}")) == actor


@quick(60)
@given(WEBS, SETTINGS, st.randoms(use_true_random=False))
def test_the_method_does_not_depend_on_the_order_in_which_pages_arrive(web, chosen, dice):
    read, stored = reader_of(web), {}
    reader = Reader(chosen, lambda address: stored.get(address.key))
    while not (findings := locate(STARTS, reader)).complete:
        lacking = [address for one in findings.passes for address in one.lacking]
        for address in dice.sample(lacking, dice.randint(1, len(lacking))):
            stored[address.key] = read(address)

    at_once = tabulated(locate(STARTS, Reader(chosen, read)))
    assert export(view(tabulated(findings)), "xml") == export(view(at_once), "xml")


@quick(40)
@given(
    WEBS,
    SETTINGS,
    st.text(st.characters(min_codepoint=33, categories=["L", "P", "S"]), min_size=1, max_size=9),
)
def test_xml_round_trips(web, chosen, title):
    written = export(
        view(tabulated(locate(STARTS, Reader(chosen, reader_of(web)))), title=title), "xml"
    )

    opened = uploads.read_network(written, "n.xml", NOW)

    assert export(view(opened.result, opened.threshold, title=opened.title), "xml") == written


FEED = [post("http://a.org", 1, "http://b.org")]
SAMPLES = {
    **{
        f"n.{ending}": export(network_of(WORKED_EXAMPLE, "a.org b.org c.org"), ending)
        for ending in ("xml", "gexf", "graphml", "json", "csv")
    },
    "n.gml": b'graph [ directed 1 node [ id 1 label "a.org" ] node [ id 2 ] edge [ source 1 target 2 ] ]',
    "feed.rss": rss("http://a.org", FEED)[2].encode(),
    "feed.atom": atom("http://a.org", FEED)[2].encode(),
    "feed.json": json_feed("http://a.org", FEED, "/2")[2].encode(),
    "page.html": page("/feed", FEED[0].body).encode(),
    "list.opml": b'<opml><body><outline text="A"><outline xmlUrl="http://a.org/rss" htmlUrl="a.org"/></outline></body></opml>',
    "list.csv": b'name,url,feed\n"Ann",b.org/ann,http://c.net/ann\nBo,b.org/bo,\n',
}
SCRAPS = [
    b"",
    b"<",
    b">",
    b'"',
    b"&",
    b"&#0;",
    b"&#xD800;",
    b"\x00",
    b"\xff",
    b"\n",
    b",",
    b"[",
    b"{",
    b"9" * 40,
    b"null",
    b"\\ud800",
]
SCRAPS += [
    b"<![CDATA[",
    b"<!--",
    b"<?x?>",
    b"<!--x-->",
    b"http://[",
    b' xml:base="//["',
    b"-1",
    b"<a:b>",
]


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        # A place that is drawn directly would mostly be near the start.
        at = random.Random(draw(st.integers())).randint(0, len(data))
        data = (
            data[:at]
            + draw(st.sampled_from(SCRAPS))
            + data[at + draw(st.sampled_from([0, 1, 9, 10**6])) :]
        )
    return data


def read_posts(data, name):
    return [
        read_body(entry.content, entry.base) for entry in read_feed(data, "http://a.org/").entries
    ]


READERS = [
    lambda data, name: uploads.read_network(data, name, NOW),
    lambda data, name: address_lists.read_declared(decode(data, name), name),
    lambda data, name: blog_lists.read_seeds(decode(data, name), name),
    lambda data, name: harvest(decode(data, name)),
    lambda data, name: (
        read_html(data, "http://a.org/", embeds=True),
        article_of(data.decode(errors="replace"), "Post"),
    ),
    read_posts,
]


@pytest.mark.parametrize("name", SAMPLES)
@quick(80)
@given(st.data())
def test_readers_fail_only_with_their_own_error(name, drawn):
    data, outcomes = drawn.draw(damaged(SAMPLES[name])), []
    for read in READERS:
        with suppress(InputError):
            outcomes.append(read(data, name))

    assert outcomes  # any bytes are a page


@quick(300)
@given(
    joined(
        "Tue, ",
        "24",
        " May ",
        "2016",
        "-05",
        " 14:17",
        ":99",
        " PM",
        " CEST",
        " +99",
        "00",
        "T",
        "Z",
        ".",
        "9" * 12,
        most=8,
    )
)
def test_a_date_is_a_moment_in_our_time_or_none(text):
    assert (moment := read_moment(text)) is None or 6e8 < moment.timestamp() < 8e9
