"""Scoring the links of articles' bodies against Readability's test pages."""

import gzip
from collections import Counter

from network.formats.html import read_html
from network.formats.post_bodies import read_body

ADDRESS = "http://fakehost.example/test/page.html"


def whole_page(page):
    return page


def keys(markup, base):
    body = read_body(markup.replace("//fakehost/", "//fakehost.example/"), base)
    return {link.address.key for link in body.links if link.kind == "anchor"} - {ADDRESS[7:]}


def pages(folder, choose):
    """Each page's name, the links that are found on it, and those that are expected."""
    for source in sorted(folder.glob("*/source.html.gz")):
        data = gzip.decompress(source.read_bytes())
        found = keys(choose(data.decode(errors="replace")), read_html(data, ADDRESS).base)
        expected = source.with_name("expected.html").read_text(encoding="utf-8")
        yield source.parent.name, found, keys(expected, ADDRESS)


def score(folder, choose):
    """Precision, recall and F1, over the distinct links of all pages."""
    sums = Counter()
    for _, found, expected in pages(folder, choose):
        sums.update(right=len(found & expected), found=len(found), expected=len(expected))
    right, found, expected = sums["right"], sums["found"], sums["expected"]
    return right / found, right / expected, 2 * right / (found + expected)
