"""Reading link tables as people have them."""

import gzip
import io
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from issuecrawler.jobs import leases
from issuecrawler.jobs.running import Work
from network.datasets import weighing
from network.formats import table_files
from network.formats.dates import read_date
from network.method.errors import InputError
from tests.networks import edges

ROWS = [
    ("http://a.org/1", "http://b.org/é", 2),
    ("http://a.org/2", "https://www.b.org/", 1),
    ("http://c.org/", "a.org", 4),
]
EDGES = {("a.org", "b.org"): 3, ("c.org", "a.org"): 4}


def text(separator=",", header=("source", "target", "count"), end="\n", cell=str):
    return "".join(separator.join(map(cell, row)) + end for row in filter(None, [header, *ROWS]))


def parquet():
    pq.write_table(
        pa.table(dict(zip(("src", "dest", "count"), zip(*ROWS, strict=True), strict=True))),
        out := io.BytesIO(),
    )
    return out.getvalue()


def workbook():
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet().write(0, 0, "Read me")
        sheet = book.add_worksheet()
        for number, row in enumerate([("Links",), (), ("Source", "Target", "Weight"), *ROWS]):
            sheet.write_row(number, 0, row)
    return out.getvalue()


FORMS = {
    "semicolons": text(";"),
    "tabs in UTF-16": text("\t", end="\r\n").encode("utf-16"),
    "old Mac": text(end="\r"),
    "Latin-1": text().encode("latin-1"),
    "gzipped in two": gzip.compress(text().encode()[:40]) + gzip.compress(text().encode()[40:]),
    "quoted": text(cell=lambda value: f'"{value}"'),
    "quoted tabs": text("\t", cell=lambda value: f'"{value}"'),
    "quoted after spaces": text(", ", cell=lambda value: f'"{value}"'),
    "title and empty rows": "\ufeffOur links,,\n\n" + text(end="\n,,\n\n"),
    "no header": text(header=None),
    "Archives Unleashed": "crawl_date, source, target, count\n"
    + "".join(f"20080430, {s}, {t}, {n}\n" for s, t, n in ROWS),
    "Archives Unleashed, no header": "".join(f"20080430, {s}, {t}, {n}\n" for s, t, n in ROWS),
    "UK Web Archive": "1996|a.org|b.org\t3\n1996|c.org|a.org\t4\n",
    "Gephi": "Source,Target,Type,Weight\na.org,b.org,Directed,3\nc.org,a.org,Directed,4\n",
    "Parquet": parquet(),
    "xlsx": workbook(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_network(cut, form):
    saved = cut(FORMS[form])

    assert edges(saved.view()) == EDGES
    assert saved.slice.cut.ledger["dropped"] == []


def dropped(saved):
    return {
        one["reason"]: [row["line"] for row in one["samples"]]
        for one in saved.slice.cut.ledger["dropped"]
    }


def test_dirty_targets_are_cleaned_or_rejected_each_under_its_reason(cut):
    bad = [
        "javascript://Print this Event",
        "whatsapp://send?text=",
        "file:///C:/x",
        "mailto:x?subject=y",
        "",
        "  ",
        "/page.html",
        "page.html",
    ]
    good = [
        "Www.b.nl",
        "www2.b.nl",
        "www13.b.nl",
        "http://b.nl'",
        "http://b.nl?x=/y",
        "b.nl",
        "http:///b.nl/x",
        "HTTP://B.NL/",
    ]
    good += [
        'http://b.nl/a "b", c',
        '"http://b.nl/a',
        "http://b.nl/" + "x" * 5000,
        "https://google.com/url?q=http://b.nl/",
    ]

    saved = cut("source\ttarget\n" + "".join(f"http://a.nl/\t{target}\n" for target in bad + good))

    assert edges(saved.view()) == {("a.nl", "b.nl"): len(good)}
    assert {reason.partition(": ")[2]: lines for reason, lines in dropped(saved).items()} == {
        "not a web address (javascript:)": [2],
        "not a web address (whatsapp:)": [3],
        "not a web address (file:)": [4],
        "not a web address (mailto:)": [5],
        "empty": [6, 7],
        "a relative address": [8, 9],
    }


@pytest.mark.parametrize("block", [30, 100, 10**6])
def test_lines_are_right_whatever_the_blocks(cut, monkeypatch, block):
    monkeypatch.setattr(table_files, "BLOCK_BYTES", block)
    rows = [
        "source,target,count,note",
        'a.org,b.org,1,"two',
        'lines"',
        "",
        "a.org,b.org",
        "a.org,b.org,1,x,y",
        "a.org,b.org,many,",
    ]
    rows += ["a.org,b.org,1,"] * 20 + ["a.org,a.org,1,,"]

    saved = cut("\n".join(rows))

    assert edges(saved.view()) == {("a.org", "b.org"): 22}
    assert dropped(saved) == {
        "more cells than the table has columns": [6],
        "its weight is no number, or below zero": [7],
        "a link from an actor to itself": [28],
    }


def test_the_blog_post_table_has_blogs_as_sources_and_lists_of_links(cut):
    header = "\t".join(
        [
            "blog_url",
            "blog_tags",
            "post_url",
            "post_date",
            "post_links",
            *(f"c{n}" for n in range(15)),
        ]
    )
    links = "http://b.org/?p=1;http://host.org/two/x;jsessionid=9; www.c.org;mailto:a@b.org;"

    saved = cut(
        f"{header}\nhttp://host.org/one/\t\thttp://feeds.net/9\t2010-03-01 10:00:00\t{links}\n",
        declared="host.org/one host.org/two",
    )

    assert edges(saved.view()).keys() == {
        ("host.org/one", target) for target in ("b.org", "host.org/two", "c.org")
    }
    assert [saved.slice.cut.ledger[name] for name in ("rows", "further_links", "kept")] == [1, 3, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("van,naar\na.org,b.org", "no header says which column links to which"),
        ("a.org\tb.org\tanchor\t2010-01-01\t7\t8", "no header says what its numbers are"),
        ("source,target,date\na.org,b.org,01/02/2010", "either the day or the month"),
        ("a.org\nb.org", "no table of links"),
        (b"\x00\x01\x02", "not a text file"),
        (gzip.compress(text().encode())[:-12], "damaged or cut off"),
    ],
)
def test_what_would_be_a_guess_is_refused(imported, content, message):
    with pytest.raises(InputError, match=message):
        imported(content)


def test_columns_can_be_chosen(imported, cut):
    dataset = imported(
        "naar,van,op\nb.org,a.org,01/02/2010", source="VAN", target="1", date="op", date_order="dmy"
    )

    assert (edges(cut(dataset).view()), dataset.contents["days"][0]) == (
        {("a.org", "b.org"): 1},
        "2010-02-01",
    )


def test_a_quotation_mark_that_swallows_rows_is_refused_with_its_line(imported):
    dataset = imported(
        'source,target,note\na.org,b.org,\na.org,c.org,"5 inch\na.org,d.org,\na.org,e.org,"x"'
    )

    assert "file1, line 3: a quotation mark is not closed" in dataset.job.error


@pytest.mark.parametrize(
    "written",
    [
        "2010-09-30",
        "20100930",
        "20100930235959",
        "2010-09-30T23:59:59+02:00",
        "30/9/2010",
        "9/30/10 11:59 PM",
        "30 Sep 2010",
        "40451",
        "1285848000",
    ],
)
def test_dates(written):
    assert read_date(written) == date(2010, 9, 30)


def test_a_cancelled_import_goes_on_where_it_was(imported, cut, work, monkeypatch, tmp_path):
    monkeypatch.setattr(table_files, "BLOCK_BYTES", 200)
    monkeypatch.setattr(weighing, "SORTED_BATCH", 30)
    (path := tmp_path / "links.csv").write_text("source,target\n" + "a.org,b.org\n" * 500)
    with monkeypatch.context() as patch:
        patch.setattr(
            Work,
            "tell",
            lambda work, step, share: (
                leases.cancel(type(work.job).objects.all()) or work.report(dict, now=True)
            ),
        )
        dataset = imported(path)
    written = {part: part.stat().st_mtime_ns for part in dataset.path.glob("*.parquet")}
    assert (dataset.state, bool(written)) == ("cancelled", True)

    leases.resume(dataset.job)
    work()
    path.unlink()
    dataset.refresh_from_db()

    assert all(part.stat().st_mtime_ns == moment for part, moment in written.items())
    assert edges(cut(dataset).view()) == {("a.org", "b.org"): 500}
