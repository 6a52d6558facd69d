import json
import re

import pytest

from network.method import domains
from network.method.addresses import Rejected, parse, parse_typed
from network.method.wrappers import is_share_button, unwrap

PAGE = "http://a.org/d/p"


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("HTTPS://WWW.B.ORG:443/", "b.org"),
        ("http://www13.b.org./x/#top", "b.org/x"),
        ("http://b.org:8080/", "b.org:8080"),
        ("http://WWW.org", "www.org"),
        ("http://www.gov.uk/x", "www.gov.uk/x"),
        ("http://t-mobile.com", "t-mobile.com"),
        ("http://mobile.de", "mobile.de"),
        ("http://m.me/alice", "m.me/alice"),
        ("http://xn--bcher-kva.de", "bücher.de"),
        ("http://BÜCHER.de", "bücher.de"),
        ("http://b.org/x/index.php", "b.org/x"),
        ("http://b.org/index.html?p=1", "b.org?p=1"),
        ("http://b.org/myindex.html", "b.org/myindex.html"),
        ("http://b.org/x?utm_source=t&id=2&fbclid=1", "b.org/x?id=2"),
        ("http://b.org/x;jsessionid=9", "b.org/x"),
        ("http://b.org/x?sid=" + "0f" * 16, "b.org/x"),
        ("http://slashdot.org/article.pl?sid=1", "slashdot.org/article.pl?sid=1"),
        ("http://b.org/%7ealice/%c3%b1", "b.org/~alice/%C3%B1"),
        ("http://b.org/A", "b.org/A"),
        ("http://b.nl'", "b.nl"),
        ("http://b.nl?x=/y", "b.nl?x=/y"),
        ("http://0x7f.1/", "127.0.0.1"),
        ("https://twitter.com:443/Alice/status/1", "x.com/alice/status/1"),
        ("http://alice.blogspot.com.au/p", "alice.blogspot.com/p"),
        ("\n http://b.org/\n", "b.org"),
        ("http://b.org\\x.php", "b.org/x.php"),
        ("//b.org", "b.org"),
        ("x", "a.org/d/x"),
        ("/ñ", "a.org/%C3%B1"),
    ],
)
def test_page_key(written, key):
    address = parse(written, PAGE)

    assert address.key == key
    assert parse_typed(key).key == key


def test_a_page_is_asked_for_as_written_but_without_password_or_fragment():
    address = parse("http://me:secret@WWW.b.org/X/index.html?utm_source=t#top")

    assert address.url == "http://www.b.org/X/index.html?utm_source=t"


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("http://twitter", "no dot"),
        ("http://", "not a valid address"),
        ("http://[insert link]/", "not a valid address"),
        ("http://a..org/", "not a valid host"),
        ("http://{site}.org/", "not a valid host"),
        ("mailto:me@b.org", "mailto:"),
        ("javascript://print", "javascript:"),
        ("ftp://b.org", "ftp:"),
        ("http://b.org/" + "x" * 9000, "longer than"),
        ("http://b.org/\ud800", "not a valid address"),
        (" ", "empty"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_anything_else_is_rejected_with_a_reason(written, reason):
    with pytest.raises(Rejected, match=reason):
        parse_typed(written)


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("google.com/url?sa=D&q=http://b.org/", "b.org"),
        ("google.co.uk/url?q=&url=https%3A%2F%2Fb.org%2Fa%2Bb", "b.org/a+b"),
        ("l.facebook.com/l.php?u=https%3A%2F%2Fb.org%2Fx%3Ffbclid%3D1&h=2", "b.org/x"),
        ("web.archive.org/web/20100101000000/http://www.b.org/x?p=1", "b.org/x?p=1"),
        ("web.archive.org/web/2010id_/b.org/x", "b.org/x"),
        ("web.archive.org/web/2010/https://google.com/url?q=http://b.org", "b.org"),
        ("youtu.be/Ab1", "youtube.com/watch?v=Ab1"),
        ("google.com/search?q=http://b.org", "google.com/search?q=http://b.org"),
        ("google.com/url?q=nothing", "google.com/url?q=nothing"),
        ("a.org/url?q=http://b.org", "a.org/url?q=http://b.org"),
    ],
)
def test_wrappers_are_opened(written, key):
    assert unwrap(parse_typed(written)).key == key


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("facebook.com/sharer.php?u=http://b.org", True),
        ("twitter.com/intent/tweet?url=http://b.org", True),
        ("twitter.com/share?url=x", True),
        ("twitter.com/shareaction", False),
        ("facebook.com/sharerights", False),
        ("twitter.com/intent/follow?screen_name=alice", False),
    ],
)
def test_share_buttons(written, expected):
    assert is_share_button(parse_typed(written)) is expected


def test_whatwg_cases_are_resolved_as_the_standard_says_or_rejected(shared_data):
    cases = json.loads((shared_data / "conformance-url/urltestdata.json").read_text())
    resolved = 0
    for case in cases:
        if isinstance(case, str):
            continue
        try:
            address = parse(case["input"], case["base"])
        except Rejected:
            is_web = case.get("protocol") in ("http:", "https:")
            assert not (is_web and re.fullmatch(r"\w+(\.\w+)+", case["hostname"])), case
            continue
        assert not case.get("failure"), case
        assert address.target == case["pathname"] + case["search"], case
        resolved += 1
    assert resolved > 150


def test_registrable_domains_agree_with_the_public_suffix_cases(shared_data):
    lines = (shared_data / "conformance-psl/tests.txt").read_text().splitlines()
    cases = [line.split() for line in lines if line and line[0] not in "/." and "null" not in line]
    assert len(cases) > 40
    for host, expected in cases:
        assert domains.site(parse_typed(host).host) == parse_typed(f"x.{expected}").host[2:]
