from datetime import UTC, datetime

import pytest

from network.formats.html import read_html
from network.method.addresses import parse

PAGE = "http://a.org/d/p"


def keys(html, content_type="text/html"):
    document = read_html(html if isinstance(html, bytes) else html.encode(), PAGE, content_type)
    return [parse(link, document.base).key for link, _ in document.links]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        pytest.param(f'<!--{"x" * 5000}--><base href="http://b.org/"><a href="x">', "b.org/x", id="late-base"),
        ('<!-- <base href="http://b.org/"> --><a href="x">', "a.org/d/x"),
        ('<base href="http://[bad"><a href="x">', "a.org/d/x"),
        ('<a href="?a=1&copy=2">', "a.org/d/p?a=1&copy=2"),
        ('<A HREF=//b.org><area href="//c.org"><a name=x>', "b.org c.org"),
        ('<img src="//i.org"><iframe src="//f.org"></iframe><link href="//s.org"><a href=//b.org>', "b.org"),
        ("<script>'<a href=//s.org>'</script><textarea><a href=//t.org></textarea><a href=//b.org>", "b.org"),
        ('<p title="<a href=//t.org>"><a href=//b.org>', "b.org"),
        ("<html><body><a href=//b.org></a></body></html><a href=//c.org>", "b.org c.org"),
        ('<?xml version="1.0" encoding="utf-8"?><a href="//b.org"/>', "b.org"),
        pytest.param("<font>" * 1500 + "<a href=//b.org>", "b.org", id="unclosed-tags"),
        ("a\x00b<a href=//b.org>", "b.org"),
        ("", ""),
    ],
)  # fmt: skip
def test_links(html, expected):
    assert keys(html) == expected.split()


@pytest.mark.parametrize(
    ("head", "content_type", "encoding"),
    [
        ("", "text/html; charset=ISO-8859-1", "latin-1"),
        ('<meta charset="latin1">', "text/html", "latin-1"),
        ("", "text/html", "latin-1"),
        ("", "text/html", "utf-8"),
        ("", "text/html; charset=nonsense", "utf-8"),
        ("", "text/html", "utf-16"),
    ],
)
def test_a_path_is_utf8_whatever_the_page_is(head, content_type, encoding):
    assert keys(f'{head}<a href="/ñ">año</a>'.encode(encoding), content_type) == ["a.org/%C3%B1"]


def test_a_query_is_in_the_encoding_of_its_page():
    assert keys('<a href="/?q=ñ">'.encode("latin-1"), "text/html; charset=latin1") == [
        "a.org?q=%F1"
    ]


def test_a_page_too_deep_to_parse_says_that_it_was_cut_off():
    document = read_html(b"<a href=//b.org></a>" + b"<div>" * 100_000, PAGE)

    assert document.cut_off
    assert len(document.links) == 1


@pytest.mark.parametrize(
    ("content", "target"),
    [
        ("1; url=http://b.org/", "http://b.org/"),
        ("0;URL='/x y'", "/x y"),
        ("1800", ""),
        ("1800; url=/logout", ""),
    ],
)
def test_meta_refresh(content, target):
    html = f'<meta http-equiv="Refresh" content="{content}">'

    assert read_html(html.encode(), PAGE).refresh == target


def test_texts_title_and_date():
    html = """<title>A\x01 &amp; <B></title>
    <meta property="article:modified_time" content="2024-05-01T12:00:00+02:00">
    <a href=x> Two\n <b>words</b></a> tail <a href=y><img alt="Logo"></a>"""

    document = read_html(html.encode(), PAGE)

    assert document.title == "A & <B>"
    assert document.links == [("x", "Two words"), ("y", "Logo")]
    assert document.modified == datetime(2024, 5, 1, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<div id=root></div><script src=app.js>", True),
        (
            "<noscript>Please enable JavaScript</noscript><a href=#main>Skip</a><script></script>",
            True,
        ),
        ("<p>" + "A long essay with no links. " * 10 + "<script src=stats.js>", False),
        ("<p>Nothing here yet.", False),
    ],
)
def test_a_page_of_nothing_but_scripts_is_a_shell(html, expected):
    assert read_html(html.encode(), PAGE).is_shell is expected
