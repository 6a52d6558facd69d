import gzip
import io
import json
import zipfile
from datetime import date

import brotli
import pytest

from network.archive.models import SavedNetwork
from network.datasets import operations
from network.method.addresses import parse
from network.method.settings import Settings
from tests.networks import column, core, edges
from tests.warcs import HTML, http, record

ANCHORS = {("a.org", "b.org"): 1}


def arc():
    version = b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n"
    return b"filedesc://t.arc 0.0.0.0 20080501100000 text/plain %d\n%s\n" % (
        len(version),
        version,
    ) + b"http://a.org/ 0.0.0.0 20080501100000 text/html %d\n%s\n" % (len(http()), http())


def wacz():
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(
            zipfile.ZipInfo("archive/data.warc.gz"), gzip.compress(record(http()), mtime=0)
        )
    return out.getvalue()


def wat():
    links = [
        {"path": "A@/href", "url": "http://b.org/x"},
        {"path": "IMG@/src", "url": "//img.org/i.png"},
        {"path": "FORM@/action", "url": "http://form.org/"},
    ]
    response = {
        "Response-Message": {"Status": "200"},
        "Headers": {"Content-Type": "text/html"},
        "HTML-Metadata": {"Links": links},
    }
    envelope = {
        "WARC-Header-Metadata": {"WARC-Date": "2008-05-01T10:00:00Z"},
        "Payload-Metadata": {"HTTP-Response-Metadata": response},
    }
    return record(
        json.dumps({"Envelope": envelope}).encode(),
        "metadata",
        day="2020-01-01",
        form="application/json",
    )


FORMS = {
    "a boundary in an href": record(
        http(
            b"c\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (HTML[:12], len(HTML) - 12, HTML[12:]),
            "Transfer-Encoding: Chunked\r\n",
        )
    ),
    "not really chunked": record(http(headers="Transfer-Encoding: chunked\r\n")),
    "brotli": record(http(brotli.compress(HTML), "Content-Encoding: br\r\n")),
    "gzip": record(http(gzip.compress(HTML), "Content-Encoding: gzip\r\n")),
    "not really gzip": record(http(headers="Content-Encoding: gzip\r\n")),
    "an address in angles": record(http(), url="<http://a.org/>"),
    "one gzip stream": gzip.compress(record(b"GET /", "request") + record(http())),
    "beside an error page": record(http(status="404 Not Found")) + record(http()),
    "a resource": record(HTML, "resource", form="text/html"),
    "ARC": arc(),
    "gzipped ARC": gzip.compress(arc()),
    "WACZ": wacz(),
    "WAT": wat(),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_links_are_read(imported, cut, form):
    dataset = imported(FORMS[form])

    assert edges(cut(dataset, kind="all").view()) == ANCHORS | {("a.org", "img.org"): 1}
    assert (dataset.contents["days"][0], dataset.contents["files"][0]["notes"]) == (
        "2008-05-01",
        [],
    )


@pytest.mark.parametrize("order", [1, -1])
def test_a_revisit_in_another_file_gives_the_edge_in_both_years(imported, cut, order):
    revisits = record(http(b""), "revisit", day="2009-05-01", WARC_Payload_Digest="sha1:A")
    revisits += record(
        b"", "revisit", "http://mirror.org/", "2009-05-01", WARC_Payload_Digest="sha1:A"
    )
    revisits += record(
        b"", "revisit", "http://lost.org/", "2009-05-01", WARC_Payload_Digest="sha1:B"
    )

    first, second = cut(
        imported(*[record(http(), WARC_Payload_Digest="sha1:A"), revisits][::order]), series="year"
    )

    assert edges(first.view()) == ANCHORS
    assert edges(second.view()) == ANCHORS | {("mirror.org", "b.org"): 1}
    assert "1 revisit record could not be resolved" in first.slice.cut.ledger["notes"][0]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("share", [0.2, 0.85])
def test_a_file_that_is_cut_off_keeps_its_earlier_records_and_says_so(cut, pack, share):
    second = pack(record(http(b"<a href='http://lost.org/'>" + HTML)))

    saved = cut(pack(record(http())) + second[: int(len(second) * share)])

    assert edges(saved.view()) == ANCHORS
    assert "cut off or damaged after record 1" in saved.slice.cut.ledger["notes"][0]


def test_the_past_has_its_redirects_and_its_pages_without_links(imported, user, work):
    pages = {
        "a.org": "old.org y.org z.org",
        "b.org": "old.org y.org z.org",
        "new.org": "y.org",
        "y.org": "",
    }
    data = b"".join(
        record(
            http("".join(f"<a href='//{t}'>x</a>" for t in targets.split()).encode()),
            url=f"https://{site}/",
        )
        for site, targets in pages.items()
    )
    for old, new in (("http://old.org/", "https://new.org/"), ("http://a.org/", "https://a.org/")):
        data = record(http(b"", f"Location: {new}\r\n", "301 Moved"), url=old) + data

    operations.crawl_the_past(
        imported(data),
        [parse("http://a.org"), parse("http://b.org")],
        Settings(iterations=1),
        date(2008, 1, 1),
        owner=user,
    )
    work()

    network = SavedNetwork.objects.get().view()
    assert core(network) == {"new.org": 2, "y.org": 2, "z.org": 2}
    assert [column(network.actors, "coverage")[name] for name in ("y.org", "z.org")] == [
        "read",
        "not visited",
    ]


def test_the_known_answers_of_the_archives_unleashed_sample(shared_data, imported, cut):
    """The Toolkit's 94 pages and 37,826 links differ from these as docs/datasets.md explains."""
    for name in ("example.warc.gz", "example.arc.gz"):
        dataset = imported(shared_data / "warc-aut" / name)

        assert (
            dataset.contents["kinds"]["anchor"],
            dataset.contents["files"][0]["captures"]["read"],
        ) == (37_813, 92)
        assert edges(cut(dataset, level="domain").view())["archive.org", "etree.org"] == 31


def test_every_public_sample_is_read_whole(shared_data, imported):
    paths = [
        path
        for path in sorted(shared_data.glob("wa*/*"))
        if path.suffix in (".gz", ".warc", ".arc", ".wacz")
    ]

    files = imported(*paths).contents["files"]

    assert [
        path.name
        for path, file in zip(paths, files, strict=True)
        if file["notes"] or not file["captures"]
    ] == [
        "example-space-in-target-uri.warc.gz",  # holds no web page
        "example-space-in-url.arc",  # is shorter than it says
    ]
