import csv

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from issuecrawler.jobs.models import Job
from network.archive import results
from network.archive.models import SavedNetwork
from network.crawls.models import Crawl, Draft, StoredPage
from network.method.pages import Outcome
from tests.loopback import links
from tests.networks import WORKED_EXAMPLE, core, result_of

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def saved(save):
    web = WORKED_EXAMPLE | {"q.org": Outcome.ROBOTS}
    return save(result_of(web, "a.org b.org c.org", by="site", privilege=True), notes="secret")


def now(saved):
    return SavedNetwork.objects.get(pk=saved.pk)


def decide(client, saved, **form):
    return client.post(f"/networks/{saved.pk}/curation/decide/", form, follow=True).text


def table(client, saved, name, **query):
    response = client.get(f"/networks/{saved.pk}/tables/{name}/", {"csv": 1} | query)
    return list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))


def test_the_manager_lists_and_searches_every_kind(
    client, user, saved, save, django_assert_max_num_queries
):
    for state in ("queued", "failed"):
        Job.objects.create(kind="crawl", title=f"Tides {state}", owner=user, state=state)
    for number in range(8):
        save(saved.original, title=f"Upload {number}", keywords="tides", source="upload")

    def titles(**query):
        with django_assert_max_num_queries(5):
            context = client.get("/networks/", query).context
        return [one.title for one in (*context["jobs"], *context["page"])]

    assert len(titles()) == 11
    assert titles(q="TIDES 7") == ["Upload 7"]
    assert titles(q="secret") == titles(show="done") == ["Test"]
    assert titles(show="failed") == ["Tides failed"]


def test_renaming_changes_the_map_and_notes_are_in_no_download(client, saved):
    client.post(f"/networks/{saved.pk}/details/", {"title": "New name", "notes": "secret"})

    for ending in ("svg", "xml", "gexf", "json"):
        data = client.get(f"/networks/{saved.pk}/network.{ending}").getvalue()
        assert b"New name" in data
        assert b"secret" not in data


def test_the_threshold_is_kept_and_downloads_follow_it(client, saved):
    client.post(f"/networks/{saved.pk}/tune/", {"authority": 3})
    client.post(f"/networks/{saved.pk}/tune/", {"authority": "many"})

    assert (now(saved).threshold, now(saved).core_size) == (3, 2)
    assert b"<Authority>3<" in client.get(f"/networks/{saved.pk}/network.xml").getvalue()


def test_any_decision_can_be_undone_and_the_result_is_never_altered(client, saved):
    files = {path: path.read_bytes() for path in results.path(saved.folder).iterdir()}
    decide(client, saved, do="remove", actor="y.org")
    decide(client, saved, do="merge", actor=["b.org", "a.org"])
    assert now(saved).core_size == 0

    client.post(f"/networks/{saved.pk}/curation/undo/", {"decision": now(saved).decisions[0]["id"]})

    assert core(now(saved).view()) == {"y.org": 3, "x.org": 2, "p.org": 2, "q.org": 2}
    assert files == {path: path.read_bytes() for path in results.path(saved.folder).iterdir()}


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"do": "remove"}, "Select one or more"),
        ({"do": "remove", "actor": "nobody.org"}, "has no actor"),
        ({"do": "merge", "actor": "a.org"}, "two or more"),
        ({"do": "split", "part": "a.org/"}, "is an actor already"),
        ({"do": "split", "part": "a.org/nothing"}, "nothing to split off"),
        ({"do": "tag", "actor": "a.org"}, "Give the tag a name"),
        ({"do": "colour", "of": "org", "colour": "red"}, "A colour is written"),
        ({"do": "tags", "file": SimpleUploadedFile("t.csv", b"a,b\n1,2")}, "column called Actor"),
    ],
)
def test_a_decision_that_cannot_be_taken_says_why(client, saved, form, message):
    assert message in decide(client, saved, **form)
    assert now(saved).decisions == []


def test_tables_sort_and_an_unread_actors_out_degree_is_unknown(client, saved):
    rows = table(client, saved, "actors", sort="-Out-degree")

    assert [(row["Actor"], row["Out-degree"]) for row in (rows[0], rows[-1])] == [
        ("y.org", "3"),
        ("q.org", ""),
    ]
    assert table(client, saved, "pages")[0] == {
        "Page": "https://x.org/",
        "Actor": "x.org",
        "Citing actors": "4",
        "Citing pages": "4",
    }
    assert table(client, saved, "categories") == [
        {"From": "org", "To": "org", "Links": "13", "Weight": "13"}
    ]
    assert [row["Actor"] for row in table(client, saved, "prospects")] == ["z.org"]


def test_an_edge_and_an_actor_show_their_evidence(client, saved):
    edge = client.get(f"/networks/{saved.pk}/edge/", {"source": "a.org", "target": "x.org"}).text
    actor = client.get(f"/networks/{saved.pk}/actor/", {"name": "p.org"}).text

    assert all(part in edge for part in ("on x.org", "1 Mar 2026", 'href="https://a.org/"'))
    assert all(
        part in actor for part in ("Cited by 2 actors", "co-link of iteration 2", "Its 1 page")
    )


def pages_of(saved, actor):
    tables = (f"tables/{name}/" for name in ("actors", "prospects", "pages", "categories"))
    maps = (
        f"?map={kind}&colour={by}"
        for kind in ("circle", "cluster", "geographic")
        for by in ("category", "community", f"tag:{SCRIPT}")
    )
    paths = [
        *tables,
        *maps,
        "curation/",
        "details/",
        "delete/",
        "print/",
        f"actor/?name={actor}",
        f"edge/?source={actor}&target=b",
    ]
    return ["/networks/", *(f"/networks/{saved.pk}/{path}" for path in paths)]


@pytest.mark.parametrize("threshold", [0, 5])
def test_an_upload_is_labelled_and_its_text_stays_text_on_every_page(client, user, threshold):
    data = f"Source,Target\n{SCRIPT},b\njavascript:alert(1),b".encode()
    client.post("/networks/upload/", {"file": SimpleUploadedFile("<b onload=x>.csv", data)})
    saved = SavedNetwork.objects.get()
    decide(client, saved, do="tag", actor="b", tag=SCRIPT, value=SCRIPT)
    decide(client, saved, do="category", actor="b", category=SCRIPT)
    client.post(f"/networks/{saved.pk}/tune/", {"authority": threshold})

    for path in pages_of(saved, SCRIPT):
        page = client.get(path).text
        assert not any(bad in page for bad in (SCRIPT, "<b onload", 'href="javascript')), path
        assert "uploaded" in page or "delete" in path, path


def test_a_bad_upload_leaves_nothing_behind(client, user):
    before = set(results.path("").glob("*"))

    page = client.post(
        "/networks/upload/", {"file": SimpleUploadedFile("n.csv", b"Source,Target\na,b\nc,")}
    ).text

    assert "n.csv, line 3: an edge lacks its target" in page
    assert not SavedNetwork.objects.exists()
    assert set(results.path("").glob("*")) == before


def test_chosen_prospects_start_a_new_crawl(client, saved):
    client.post(f"/networks/{saved.pk}/crawl-again/", {"chosen": "", "actor": ["z.org", "y.org"]})

    assert Draft.objects.get().starts == ["https://y.org/", "https://z.org/"]


def test_settings_and_curation_carry_over_to_a_repeat_and_deleting_takes_all(
    client, user, saved, web, work
):
    web.pages |= {host: links(*targets.split()) for host, targets in WORKED_EXAMPLE.items()}
    decide(client, saved, do="remove", actor="y.org")

    launch = client.post(f"/networks/{saved.pk}/crawl-again/").url
    form = client.get(launch).context["form"]
    client.post(launch, {field.name: field.value() for field in form if field.value()})
    work()

    repeat = SavedNetwork.objects.latest("pk")
    assert repeat.original.about.settings == saved.original.about.settings
    assert (core(repeat.view()), repeat.core_size, repeat.notes) == ({"x.org": 2}, 1, "secret")

    client.post(f"/networks/{repeat.pk}/delete/")

    assert not any(model.objects.exists() for model in (Crawl, Job, StoredPage))
