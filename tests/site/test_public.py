import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from issuecrawler.accounts.models import Level
from network.archive import exports, results
from network.formats.uploads import read_network
from network.method.actors import Declared
from network.public import publishing
from network.public.models import PublicActor, Publication
from tests.networks import NOW, WORKED_EXAMPLE, core, result_of

FORM = {"title": "Tides", "map": "circle", "colour": "category"}


def crawl(**settings):
    return result_of(WORKED_EXAMPLE, "a.org b.org c.org", by="site", privilege=True, **settings)


def publish(client, saved, **form):
    return client.post(f"/networks/{saved.pk}/publish/", FORM | form)


def body(response):
    return b"".join(response).decode()


def test_a_public_version_is_frozen_and_visitors_tune_it_for_themselves(client, save):
    saved = save(crawl(), threshold=3)
    address = publish(client, saved, credit="Tide Lab").url
    client.post(f"/networks/{saved.pk}/curation/decide/", {"do": "remove", "actor": "y.org"})
    client.post(f"/networks/{saved.pk}/tune/", {"authority": 2})
    client.post(f"/networks/{saved.pk}/delete/")
    client.logout()

    assert "4 actors in the core" in client.get(address, {"authority": 2}).text
    page = client.get(address).text
    assert "2 actors in the core" in page
    assert re.search(
        rf"Tide Lab \(\d+\)\. Tides \[Issue network, 1 March 2026\]\. Issue Crawler Archive\. http://testserver{address}",
        page,
    )
    again = read_network(body(client.get(f"{address}network.xml")).encode(), "n.xml", NOW)
    assert (again.threshold, len(again.result.edges)) == (3, 14)


def test_only_a_publisher_reaches_the_atlas_and_both_can_be_withdrawn(
    client, user, save, django_capture_on_commit_callbacks
):
    saved = save(crawl())
    assert publish(client, saved, in_atlas="on", description="About tides").status_code == 403
    assert not Publication.objects.exists()
    user.level = Level.PUBLISHER
    user.save()
    address = publish(client, saved, in_atlas="on", description="About tides").url
    folder = results.path(Publication.objects.get().folder)
    assert "About tides" in client.get("/atlas/").text

    client.post(f"{address}atlas/remove/")
    assert "About tides" not in client.get("/atlas/").text
    assert "About tides" in client.get("/archive/").text
    with django_capture_on_commit_callbacks(execute=True):
        client.post(f"{address}withdraw/")

    assert {client.get(address + page).status_code for page in ("", "map.svg", "network.csv")} == {
        410
    }
    assert (folder.exists(), PublicActor.objects.count()) == (False, 0)


def test_nothing_private_is_in_any_public_page_or_file(client, user, save):
    user.username, user.email = "secret-name", "secret@mail.org"
    user.save()
    declared = (
        Declared(("x.org",), "Ex (secret@mail.org)", "", {"side": "for", "memo": "secret-tag"}),
    )
    web = WORKED_EXAMPLE | {
        "a.org": "x.org/secret-page y.org secret-prospect.org secret-removed.org",
        "b.org": "x.org y.org secret-removed.org",
    }
    result = result_of(web, "a.org b.org c.org", by="site", privilege=True, declared=declared)
    saved = save(
        replace(result, about=replace(result.about, file="secret.xml")),
        notes="secret-notes",
        title="secret-title",
    )
    save(
        result_of(
            {"a.org": "secret-other.org p.org", "b.org": "secret-other.org p.org"},
            "a.org b.org",
            iterations=1,
        ),
        title="secret",
    )
    client.post(
        f"/networks/{saved.pk}/curation/decide/", {"do": "remove", "actor": "secret-removed.org"}
    )
    address = publish(client, saved, tags="side").url
    client.logout()
    key = address.split("/")[2]
    pages = [
        "",
        "?prospects=on",
        "?map=geographic",
        "?colour=tag:memo",
        "method/",
        "print/",
        "actor/?name=x.org",
        "edge/?source=a.org&target=x.org",
    ]
    pages += [
        f"tables/{name}/{query}"
        for name in ("actors", "prospects", "pages", "categories")
        for query in ("", "?csv")
    ]
    pages += [f"network.{export.ending}?prospects=on" for export in exports.EXPORTS]
    paths = [
        "/archive/",
        "/atlas/",
        "/archive/actors/?urls=p.org x.org",
        "/api/archive",
        f"/api/archive/{key}/export/xml?",
    ]

    seen = {path: body(client.get(path)) for path in [*paths, *(address + page for page in pages)]}

    assert [path for path, text in seen.items() if "secret" in text] == []
    assert "curated by 1 decision" in seen[f"{address}method/"]
    assert "side: for" in seen[f"{address}tables/actors/"]
    for query in (
        "keywords=secret",
        "organisations=secret",
        "urls=secret-other.org",
        "urls=secret-prospect.org",
    ):
        assert client.get(f"/api/archive?{query}").json() == {"items": [], "count": 0}
    assert not any(
        b"secret" in path.read_bytes()
        for path in results.path(Publication.objects.get().folder).iterdir()
    )


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"credit": "Write to a@b.org"}, "never made public"),
        ({"colour": "tag:side"}, "make it public too"),
    ],
)
def test_what_would_give_something_away_is_refused(client, save, form, message):
    saved = save(crawl(declared=(Declared(("x.org",), tags={"side": "for"}),)))

    assert message in publish(client, saved, **form).text
    assert not Publication.objects.exists()


@pytest.fixture
def archive(user, save):
    def add(title, edges, year, **fields):
        rows = "".join(f"{edge.replace('>', ',')}\n" for edge in edges.split())
        result = read_network(
            f"Source,Target\n{rows}".encode(), "n.csv", datetime(year, 6, 1, 23, tzinfo=UTC)
        ).result
        return publishing.publish(save(result), owner=user, title=title, **fields)

    user.level = Level.PUBLISHER
    add("Marées", "a.org>b.org a.org>bücher.de c.org>b.org", 2020, keywords="energy")
    add("Birds", "http://www.a.org/>b.org/blog a2.org>twitter.com/Alice", 2021, in_atlas=True)
    add("Fish", "a.org>c.org c.org>x.com", 2022)
    labelled = crawl(declared=(Declared(("x.org",), "Société Écologique"),))
    publishing.publish(save(labelled), owner=user, title="Crawl")
    return add


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("", "Crawl Fish Birds Marées"),
        ("only_atlas=true", "Birds"),
        ("since=2021-06-01&until=2022-06-01", "Fish Birds"),
        ("keywords=MAREES energ", "Marées"),
        ("keywords=%25", ""),
        ("urls=HTTPS://WWW.A.org/news?utm_source=x", "Crawl Fish Birds Marées"),
        ("urls=xn--bcher-kva.de", "Marées"),
        ("urls=mobile.twitter.com/alice/status/1", "Birds"),
        ("urls=x.com", "Fish"),
        ("urls=b.org/blog/post", "Crawl Birds Marées"),
        ("urls=b.org/blogger", "Crawl Marées"),
        ("urls=b.org", "Crawl Birds Marées"),
        ("urls=bücher.de, c.org", "Marées"),
        ("urls=bücher.de a2.org&any_actor=true", "Birds Marées"),
        ("organisations=societe ecolo", "Crawl"),
        ("organisations=bucher", "Marées"),
    ],
)
def test_searching(client, archive, query, titles):
    assert [
        one["title"] for one in client.get(f"/api/archive?{query}").json()["items"]
    ] == titles.split()
    assert (
        re.findall(r'<h3><a href="[^"]+">(\w+)', client.get(f"/archive/?{query}").text)
        == titles.split()
    )


def test_an_actor_page_shows_where_it_appears_and_with_whom(client, archive):
    shown = client.get("/archive/actors/", {"urls": "www.c.org"}).context

    assert [(one.title, rows[0]["ring"], rows[0]["authority"]) for one, rows in shown["rows"]] == [
        ("Crawl", "periphery", 0),
        ("Fish", "core", 1),
        ("Marées", "core", 0),
    ]
    assert [(one.key, one.networks) for one in shown["companions"][:2]] == [
        ("a.org", 3),
        ("b.org", 2),
    ]
    assert shown["summaries"] == [{"url": "www.c.org", "networks": 3, "core": 2, "highest": 1}]


@pytest.mark.parametrize(
    "path",
    [
        "/archive/?urls=a.org",
        "/archive/actors/?urls=a.org",
        "/atlas/",
        "/api/archive",
        "/networks/public/",
    ],
)
def test_queries_stay_flat(client, archive, path):
    counts = []
    for _ in range(2):
        with CaptureQueriesContext(connection) as queries:
            client.get(path)
        counts.append(len(queries))
        for number in range(4):
            archive("More", f"a.org>n{number}.org", 2023, in_atlas=True)

    assert counts[0] == counts[1]


def test_public_versions_outlive_their_owner(client, user, users, save):
    address = publish(client, save(crawl())).url
    client.force_login(users["administrator"])
    assert "1 public version</dt><dd>Kept" in client.get(f"/users/{user.pk}/delete/").text

    client.post(f"/users/{user.pk}/delete/")

    assert core(Publication.objects.get().view())["y.org"] == 4
    assert address in client.get("/networks/public/").text
