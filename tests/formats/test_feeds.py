from datetime import UTC, datetime

import pytest

from network.formats.articles import article_of
from network.formats.blog_lists import read_seeds
from network.formats.feeds import NoFeed, read_feed
from network.formats.html import offered_feeds, parse_html
from network.formats.moments import read_moment
from network.formats.post_bodies import is_summary, read_body
from network.method.errors import InputError
from tests import articles
from tests.blogosphere import page

FEED = "http://feeds.c.net/a"


def entry(item, attributes=""):
    feed = f'<rss xmlns:fb="http://rssnamespace.org/feedburner/ext/1.0" xmlns:m="http://search.yahoo.com/mrss/"><channel><link>http://a.org</link><item{attributes}>{item}</item></channel></rss>'
    return read_feed(feed.encode(), FEED).entries[0]


def targets(one):
    return [link.address.key for link in read_body(one.content, one.base).links]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tue, 24 May 2016 2:17:57 PM CEST", (12, 17, 57)),
        ("Tue, 24 May 2016 14:17:57 AEST", (4, 17, 57)),
        ("Tue, 24 May 2016 14:17:57 -0400", (18, 17, 57)),
        ("Di, 24 May 2016 14:17:57 GMT+0200", (12, 17, 57)),
        ("24 May 16 14:17 EDT", (18, 17, 0)),
        ("2016-05-24T14:17:57.123+05:30", (8, 47, 57, 123000)),
        ("2016-05-24 14:17:57", (14, 17, 57)),
        ("2016-05-24", (0, 0, 0)),
    ],
)
def test_a_date_keeps_its_zone(text, expected):
    assert read_moment(text) == datetime(2016, 5, 24, *expected, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "yesterday",
        "14:17:57",
        "Thu, 01 Jan 1970 00:00:00 +0000",
        "2016-05-24 14:17 +9999",
        "9" * 30,
    ],
)
def test_no_date_is_invented(text):
    assert read_moment(text) is None


def test_links_are_resolved_against_the_post_unless_xml_base_says_otherwise():
    item = '<link>http://a.org/p/</link><description>&lt;a href="/about">x&lt;/a></description>'

    assert targets(entry(item)) == ["a.org/about"]
    assert targets(entry(item, ' xml:base="http://b.org/"')) == ["b.org/about"]


@pytest.mark.parametrize(
    ("item", "url"),
    [
        (
            "<link>http://feedproxy.google.com/~r/1</link><fb:origLink>http://a.org/1</fb:origLink>",
            "http://a.org/1",
        ),
        ("<guid>12345</guid>", ""),
        ('<guid isPermaLink="false">http://a.org/?p=1</guid>', ""),
        ("<guid>http://a.org/1</guid>", "http://a.org/1"),
        ("<link>http://a.org/?a=1&copy=2&b=3</link>", "http://a.org/?a=1&copy=2&b=3"),
    ],
)
def test_a_posts_address(item, url):
    assert entry(item).url == url


def test_a_feed_is_read_as_servers_really_send_it():
    feed = (
        'Warning: on line 3\n<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE rss [<!ENTITY x SYSTEM "file:///x">]>'
        "<rss><channel><item><title>Caf\xe9 &eacute;&nbsp;&x; R&D\x01</title><author>a@b.org (Ann)</author>"
        "<description><p>Fish & chips</p></description></item></channel></rss><!-- 0.2 s --> 1"
    )

    (one,) = read_feed(feed.encode("latin-1"), FEED, "text/xml; charset=iso-8859-1").entries

    assert (one.title, one.author) == ("Café é &x; R&D", "Ann")
    assert read_body(one.content, one.base).text == "Fish & chips"


def test_rss_1_and_xhtml_content_are_read_and_media_is_not_the_post():
    rdf = b"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <channel><link>http://a.org/</link></channel><item><link>http://a.org/1</link><dc:date>2020-01-02</dc:date></item></rdf:RDF>"""
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom"><author><name>Ann</name></author><entry><link rel="replies" href="/c"/><link href="http://a.org/1"/>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><a href="2">b</a></div></content></entry></feed>"""

    assert read_feed(rdf, FEED).entries[0].published.day == 2
    assert [(one.author, targets(one)) for one in read_feed(atom, FEED).entries] == [
        ("Ann", ["a.org/2"])
    ]
    assert (
        entry("<m:title>Photo</m:title><m:content>x</m:content><title>Post</title>").title == "Post"
    )


@pytest.mark.parametrize(
    ("data", "kind", "cause"),
    [
        (b"<rss><channel><item><title>A</title></item><item><ti", InputError, "cut off"),
        (
            b"<rss><channel><item><p></item><item></item></channel></rss>",
            InputError,
            "XML is broken",
        ),
        (b'{"version": "https://jsonfeed.org/version/1", "items": [', InputError, "JSON is broken"),
        (b"<html><body><feed>", NoFeed, "no feed"),
        (b'{"items": []}', NoFeed, "no JSON Feed"),
    ],
)
def test_what_is_no_whole_feed_is_refused_with_its_cause(data, kind, cause):
    with pytest.raises(kind, match=cause):
        read_feed(data, FEED)


def test_the_posts_feed_is_chosen_and_not_that_of_comments():
    offers = [
        ("application/rss+xml", "/comments/feed/", ""),
        ("application/rss+xml", "/p/feed/", "A » P Comments Feed"),
        ("application/atom+xml", "/feeds/12/comments/default", ""),
        ("application/json", "/wp-json/wp/v2/posts/1", ""),
        ("text/xml+oembed", "/oembed", ""),
        ("application/rss+xml", "/feed/", "No Comment » Feed"),
        ("application/feed+json", "f.json", ""),
    ]
    head = "".join(
        f'<link rel="alternate" type="{t}" href="{url}" title="{title}">'
        for t, url, title in offers
    )

    assert offered_feeds(parse_html(head), "http://a.org/d/p") == [
        "http://a.org/feed/",
        "http://a.org/d/f.json",
    ]


@pytest.mark.parametrize(
    ("tag", "markup", "expected"),
    [
        ("description", "Just a teaser.", True),
        ("description", 'See <a href="http://b.org">b</a> [&hellip;]', True),
        ("description", 'See <a href="http://b.org">b</a>.', False),
        ("encoded", "A whole post with no links.", False),
        ("encoded", 'Its start. <a href="/p#more-1">More</a>', True),
        ("encoded", 'Its start. <a href="/p">Continue reading <b>It</b></a>', True),
    ],
)
def test_a_summary_is_told_from_a_whole_post(tag, markup, expected):
    one = entry(f"<{tag}><![CDATA[{markup}]]></{tag}>")

    assert is_summary(one, read_body(one.content, one.base), "a.org") is expected


def test_what_services_add_to_a_post_is_not_its_own():
    markup = """<p>One</p><p><a href="http://b.org">Two</a></p><script>x</script><img src="http://c.org/i.png">
        <div class="feedflare"><a href="http://d.org">Flare</a></div><a href="http://facebook.com/sharer.php?u=x"></a>"""

    body = read_body(markup, "http://a.org/")

    assert body.text == "One\nTwo"
    assert [(link.address.host, link.kind) for link in body.links] == [
        ("b.org", "anchor"),
        ("c.org", "embed"),
    ]


BODY = '<p>This is what the author has to say, with <a href="http://b.org">a link</a> in it.</p>'
LIST = '<ul><li><a href="http://c.org">One</a><li><a href="http://d.org">Two</a></ul>'
ROLL = "".join(f'<li><a href="http://roll{n}.org">A friend</a>' for n in range(9))


@pytest.mark.parametrize(
    ("html", "hosts"),
    [
        pytest.param(page("/feed", BODY), "b", id="a comment longer than the post"),
        pytest.param(page("/feed", LIST), "c d", id="a post of links alone"),
        pytest.param(f"<title>T</title><nav>{ROLL}</nav><article>{BODY}{LIST}</article><ul>{ROLL}</ul>", "b c d", id="no body tag"),
        pytest.param(f"<table><tr><td><ul>{ROLL}</ul><td>{BODY * 2}</table>", "b b", id="no names at all"),
        pytest.param(f'<div class="has-sidebar"><div class="post tag-social">{BODY}</div><div id="sidebar"><p>{"About me. " * 30}<a href="http://me.org">Me</a></div></div>', "b", id="a sidebar longer than the post"),
    ],
)  # fmt: skip
def test_only_the_articles_own_links_are_taken(html, hosts):
    links = read_body(article_of(html), "http://a.org/").links

    assert [link.address.host[:-4] for link in links] == hosts.split()


def test_real_articles_links(shared_data):
    assert articles.score(shared_data / "articles-readability", article_of)[2] >= 0.95


def test_every_real_feed_is_read_or_refused(shared_data):
    refused, posts = {}, 0
    for file in (shared_data / "feeds-rsparser").iterdir():
        if file.suffix in (".rss", ".atom", ".json", ".xml", ".rdf"):
            try:
                entries = read_feed(file.read_bytes(), FEED).entries
            except InputError as error:
                refused[file.name] = str(error)[:25]
                continue
            assert entries and all(
                one.published and (one.title or one.content) for one in entries
            ), file.name
            posts += len(entries)

    assert refused == {
        "allthis-partial.json": "the feed’s JSON is broken",
        "ScriptingNews.json": "it is JSON, but no JSON F",
    }
    assert posts > 800


def test_every_feed_in_real_opml_is_imported(shared_data):
    files = list(shared_data.rglob("*.opml"))
    for file in files:
        text = file.read_text(encoding="utf-8")

        assert len(read_seeds(text, file.name).found) == text.count("xmlUrl="), file.name
    assert len(files) > 30


def test_opml_with_bare_ampersands_quotes_and_folders():
    opml = """<opml><body><outline text="R&D"><outline text="A "b" <i>c</i>" xmlUrl="http://a.org/?feed=1&copy=2&amp;x=3" htmlUrl="http://a.org"/></outline>
        <!-- <outline xmlUrl="http://gone.org"/> --><outline xmlUrl='feed://b.org/rss'></outline><outline xmlUrl="http://"/></body></opml>"""

    seeds = read_seeds(opml, "x")

    assert [(seed.address.url, *seed[1:]) for seed in seeds.found] == [
        ("http://a.org/?feed=1&copy=2&x=3", "http://a.org/", 'A "b" <i>c</i>', {"folder": "R&D"}),
        ("https://b.org/rss", "", "", {}),
    ]
    assert list(seeds.rejected) == ["http://"]


def test_a_pasted_table_gives_tags_and_feeds():
    table = "name\tblog_url\tfeed\tblog_tags\nAnn\tb.org/ann\thttp://c.net/ann\tleft, remove\nBo\tb.org/bo\t\tright\n"

    assert [(seed.address.key, *seed[1:]) for seed in read_seeds(table, "It").found] == [
        ("c.net/ann", "https://b.org/ann", "Ann", {"blog_tags": "left, remove"}),
        ("b.org/bo", "", "Bo", {"blog_tags": "right"}),
    ]
