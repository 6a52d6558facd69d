import csv
import random
from collections import Counter
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from network.archive import comparing
from network.datasets import labelling, operations, weighing
from network.datasets.models import Cut, Dataset
from network.formats import table_files
from network.method import exclusions
from network.method.actors import Declared
from network.method.naming import Naming
from network.method.recipes import Filter, Recipe
from tests.networks import WORKED_EXAMPLE, column, core, edges

TABLE = """source,target,type,date,tags
http://a.org/1,http://b.org/x,anchor,2010-01-05,
http://www.a.org/1/,http://b.org/y,anchor,2010-01-05,
http://a.org/2,http://news.b.org/,anchor,2010-02-05,
http://a.org/2,http://b.org/logo.png,embed,2010-02-05,
http://a.org/2,http://a.org/1,anchor,2010-02-05,
http://es.a.org/,http://b.org/,anchor,2011-02-05,
http://c.org/,http://twitter.com/Alice,anchor,,spam; ReMove
"""
AB, AN, EB, CX = (
    ("a.org", "b.org"),
    ("a.org", "news.b.org"),
    ("es.a.org", "b.org"),
    ("c.org", "x.com/alice"),
)


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, {AB: 2, AN: 1, EB: 1, CX: 1}),
        ({"kind": "embed"}, {AB: 1}),
        ({"kind": "all", "weight": "pages"}, {AB: 2, AN: 1, EB: 1, CX: 1}),
        ({"weight": "pages"}, {AB: 1, AN: 1, EB: 1, CX: 1}),
        (
            {"weight": "once", "self_links": True},
            {AB: 1, AN: 1, EB: 1, CX: 1, ("a.org", "a.org"): 1},
        ),
        ({"least_weight": 2}, {AB: 2}),
        ({"least_weight": 9}, {}),
        ({"level": "host"}, {AB: 2, AN: 1, EB: 1, ("c.org", "x.com"): 1}),
        ({"level": "domain"}, {AB: 4, ("c.org", "x.com"): 1}),
        ({"since": date(2010, 2, 5), "until": date(2010, 12, 31)}, {AN: 1}),
        ({"since": date(2030, 1, 1)}, {}),
        ({"filters": (Filter("TAGS", "does not contain", "remove"),)}, {AB: 2, AN: 1, EB: 1}),
        ({"declared": "a.org b.org/x", "only_declared": True}, {("a.org", "b.org/x"): 1}),
        ({"exclusions": ("b.org",)}, {CX: 1}),
    ],
    ids=str,
)
def test_each_choice_and_its_ledger(client, cut, choices, expected):
    saved = cut(TABLE, **choices)

    assert edges(saved.view()) == expected
    ledger = saved.slice.cut.ledger
    assert ledger["rows"] == 7 == ledger["kept"] + sum(one["links"] for one in ledger["dropped"])
    assert {
        client.get(f"/networks/{saved.pk}/{page}").status_code
        for page in (
            "",
            "ledger/",
            "candidates/",
            "links.csv",
            "tables/actors/",
            "details/",
            "network.xml",
        )
    } == {200}


def test_authority_counts_voices_and_a_site_with_no_rows_is_not_visited(cut):
    network = cut(TABLE).view()

    assert (core(network)["b.org"], column(network.actors, "citing_actors")["b.org"]) == (1, 2)
    assert [column(network.actors, "coverage")[name] for name in AB] == ["read", "not visited"]


@pytest.mark.parametrize(
    "choices", [{}, {"level": "domain"}, {"exclusions": exclusions.DEFAULT, "drop_buttons": True}]
)
def test_millions_are_named_as_each_would_be_alone(cut, monkeypatch, choices):
    monkeypatch.setattr(table_files, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(labelling, "GROUP_PARTS", 3)
    monkeypatch.setattr(weighing, "SORTED_BATCH", 7)
    dice, declared = (
        random.Random(1),
        "shared-host.org/one shared-host.org/one/two knownblog.nl query.example/p?id=1",
    )
    parts = [
        ["http://", "https://", "HTTP://", "", "//", "ftp://", "http:/", " https://", "http://me@"],
        ["", "", "www.", "www2.", "WWW.www.", "mobile.", "fr-ca.", "ordinary.", "ww17."],
        [
            "greenpeace",
            "shared-host",
            "knownblog",
            "twitter",
            "facebook",
            "google",
            "query",
            "xn--bcher-kva",
            "ab",
            "mastodon",
            "bit",
            "qzqzqzqz",
            "Capital",
        ],
        [
            ".org",
            ".org",
            ".com",
            ".nl",
            ".co.uk",
            ".blogspot.com.au",
            ".wordpress.com",
            ".example",
            ".ly",
            ".org.",
            ".org:8080",
            ".com'",
            ".html",
            "",
        ],
        [
            "",
            "/",
            "/one",
            "/one/two/x",
            "/one/../x",
            "/x/../one/",
            "/%6Fne/x",
            "/Alice/status/1",
            "/url?q=http://b.org/x",
            "/p?id=1&x",
            "/sharer.php?u=x",
            "?x=/y",
            "//one",
        ],
    ]
    cells = [["".join(map(dice.choice, parts)) for _ in range(2)] for _ in range(3000)]
    naming = Naming(
        Recipe(declared=tuple(Declared((prefix,)) for prefix in declared.split()), **choices)
    )
    named = [[naming.name(cell).actor for cell in row] for row in cells]

    network = cut(
        "source\ttarget\n" + "\n".join(map("\t".join, cells)),
        declared=declared,
        self_links=True,
        **choices,
    ).view()

    pairs = [pair for pair in named if all(pair)]
    assert edges(network) == Counter((source.name, target.name) for source, target in pairs)
    votes = Counter(
        target for target, _ in {(t.name, s.voice) for s, t in pairs if s.voice != t.voice}
    )
    assert {name: authority for name, authority in core(network).items() if authority} == votes


HARVESTS = """page URL\tURL found\tanchor or embed\tdate\tsite id\tharvest id
http://a.nl/1\thttp://x.nl/\tanchor\t2010-09-30\t1\t11
http://a.nl/2\thttp://y.nl/\tanchor\t2010-10-01\t1\t11
http://a.nl/1\thttp://small.nl/\tanchor\t2010-09-02\t1\t10
http://a.nl/1\thttp://x.nl/\tanchor\t2010-10-20\t1\t12
http://b.nl/1\thttp://z.nl/\tanchor\t2010-09-20\t2\t13
"""


def test_one_harvest_for_each_site_and_month_by_the_day_it_began(cut):
    september, october = cut(HARVESTS, series="month")

    assert edges(september.view()).keys() == {("a.nl", "x.nl"), ("a.nl", "y.nl"), ("b.nl", "z.nl")}
    assert edges(october.view()).keys() == {("a.nl", "x.nl")}
    ledger = september.slice.cut.ledger
    assert ledger["twice"] == [
        {"site": "1", "harvests": [["11", 2, "2010-09-30"], ["10", 1, "2010-09-02"]]}
    ]
    assert (ledger["sites"], ledger["harvests"]) == (2, 4)
    assert len(edges(cut(HARVESTS, one_harvest=False).view())) == 4


def test_a_site_that_was_not_harvested_has_not_left(cut):
    compared = comparing.of_series(cut(HARVESTS, series="month")[0].series)

    timeline = compared.timeline(compared.runs, None)

    assert timeline.labels == ["Sep 2010", "Oct 2010"]
    assert {name: turn for name, (turn, _) in timeline.turns(1).items() if turn != "stayed"} == {
        "y.nl": "left",
        "b.nl": "could not be read",
        "z.nl": "could not be read",
    }


def test_a_recipe_on_several_datasets_gives_one_network_or_a_series(cut, imported):
    datasets = [imported(f"source,target\na.org,{target}") for target in ("b.org", "c.org")]

    assert len(edges(cut(*datasets).view())) == 2
    assert [list(edges(saved.view())) for saved in cut(*datasets, series="dataset")] == [
        [AB],
        [("a.org", "c.org")],
    ]


@pytest.mark.parametrize(
    ("test", "sources"),
    [
        (("collection", "is", "news"), {"b.nl"}),
        (("start", "is at most", "2010-09-15"), {"a.nl"}),
        (("collection", "is not", "news"), {"a.nl"}),
    ],
)
def test_filtering_on_a_joined_table(client, cut, imported, test, sources):
    dataset = imported(HARVESTS)
    client.post(
        dataset.get_absolute_url(),
        {
            "file": SimpleUploadedFile(
                "m.csv", b"Harvest_ID;collection;start\n10;Art;2 Sep 2010\n13;News;20 Sep 2010"
            )
        },
    )
    dataset.refresh_from_db()

    assert {source for source, _ in edges(cut(dataset, filters=(Filter(*test),)).view())} == sources


@pytest.mark.parametrize(("weight", "merged"), [("links", 4), ("pages", 2), ("once", 1)])
def test_a_merger_is_weighed_as_the_recipe_weighs_and_opens_onto_its_rows(
    client, cut, weight, merged
):
    saved = cut(TABLE, weight=weight, kind="all")

    client.post(
        f"/networks/{saved.pk}/curation/decide/", {"do": "merge", "actor": ["b.org", "news.b.org"]}
    )

    saved.refresh_from_db()
    assert edges(saved.view())[AB] == merged
    found = client.get(
        f"/networks/{saved.pk}/edge/", {"source": "a.org", "target": "b.org"}
    ).context["edge"]["elsewhere"]
    assert [row["line"] for row in found["rows"]] == [2, 3, 4, 5]


def table(client, path):
    return list(csv.reader(b"".join(client.get(path)).decode("utf-8-sig").splitlines()))


def test_the_exports_of_links_candidates_and_some_edges(client, cut):
    saved = cut(
        TABLE + '=cmd.org,"http://b.org/a,""b",anchor,,\nc.org,news.b.org,anchor,,',
        declared="a.org b.org c.org",
        only_declared=True,
    )

    assert table(client, f"/networks/{saved.pk}/links.csv")[:4] == [
        ["source", "destination", "shortened", "knownblog", "date"],
        ["a.org", "http://b.org/x", "b.org", "1", "2010-01-05"],
        ["a.org", "http://b.org/y", "b.org", "1", "2010-01-05"],
        ["a.org", "http://news.b.org/", "news.b.org", "0", "2010-02-05"],
    ]
    assert table(client, f"/networks/{saved.pk}/candidates/?csv")[1:] == [
        ["news.b.org", "2", "2"],
        ["x.com/alice", "1", "1"],
    ]
    assert table(client, f"/networks/{cut(TABLE).pk}/tables/edges/?csv&q=ALICE")[1:] == [[*CX, "1"]]


def test_a_trace_names_each_step_and_rule(client, cut):
    saved = cut(TABLE, level="domain")

    steps = client.get(
        f"/networks/{saved.pk}/ledger/",
        {"trace": "https://google.com/url?q=http://www2.news.b.org/x/"},
    ).context["steps"]

    assert [step[:2] for step in steps[2:6]] == [
        ("Opened", "http://www2.news.b.org/x/"),
        ("Page", "news.b.org/x"),
        ("Actor", "news.b.org"),
        ("Level", "b.org"),
    ]


def test_a_network_outlives_its_dataset_and_takes_its_labels_with_it(
    client, cut, django_capture_on_commit_callbacks
):
    saved = cut(TABLE)
    folders = saved.slice.cut.path, Dataset.objects.get().path
    with django_capture_on_commit_callbacks(execute=True):
        client.post(f"/datasets/{Dataset.objects.get().pk}/delete/")
        assert (
            "has been deleted"
            in client.get(f"/networks/{saved.pk}/edge/?source=a.org&target=b.org").text
        )
        client.post(f"/networks/{saved.pk}/delete/")

    assert [Cut.objects.exists(), *(folder.exists() for folder in folders)] == [False] * 3


def test_only_files_inside_the_opened_folder_can_be_imported(client, user, settings, tmp_path):
    settings.IMPORT_DIR = tmp_path / "open"
    (settings.IMPORT_DIR / "2010").mkdir(parents=True)
    for path in (tmp_path / "private.csv", settings.IMPORT_DIR / "2010" / "links.csv"):
        path.write_text(TABLE)
    (settings.IMPORT_DIR / "link.csv").symlink_to(tmp_path / "private.csv")

    for name in ("../private.csv", "link.csv", str(tmp_path / "private.csv"), "2010/links.csv"):
        client.post("/datasets/", {"on_server": name})

    assert [dataset.title for dataset in Dataset.objects.all()] == ["links.csv"]
    assert list(operations.offered()) == ["2010/links.csv"]


def test_crawling_the_past_reads_each_page_as_it_was_nearest_the_day(client, imported, work):
    years = {
        2008: WORKED_EXAMPLE,
        2012: WORKED_EXAMPLE | {"x.org": "p.org r.org", "y.org": "p.org r.org"},
    }
    rows = [
        f"http://www.{site}/,{target},{year}-06-01"
        for year, web in years.items()
        for site, targets in web.items()
        for target in targets.split()
    ]
    dataset, found = imported("\n".join(["source,target,date", *rows])), {}

    for day in ("2009-12-31", "2011-01-01"):
        job = client.post(
            f"/datasets/{dataset.pk}/past/",
            {"title": day, "starts": "a.org\nb.org\nc.org", "day": day},
        ).url
        work()
        found[day] = client.get(job, follow=True).context["network"]

    assert [core(network) for network in found.values()] == [
        {"p.org": 2, "q.org": 2},
        {"p.org": 2, "r.org": 2},
    ]
    assert column(found["2011-01-01"].actors, "coverage")["r.org"] == "not visited"
