"""What is past a limit is refused, and what users and pages write stays text."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from issuecrawler.accounts import tokens
from issuecrawler.jobs import limits
from issuecrawler.jobs.models import Job
from network.archive.models import SavedNetwork
from network.datasets.models import Dataset
from network.method.recipes import Filter
from tests.networks import edges

TABLE = b"Source,Target\na.org,b.org\n"
HOSTILE = '"><script>alert(1)</script><svg onload=alert(1)>'


def launch(client, user):
    headers = {"Authorization": f"Bearer {tokens.issue(user, 'Test')}"}
    return client.post(
        "/api/crawls", {"starts": ["a.org", "b.org"]}, "application/json", headers=headers
    )


def test_queued_jobs_are_limited_for_each_user(client, user, users, settings):
    settings.MAX_JOBS = 2

    assert [launch(client, user).status_code for _ in range(3)] == [202, 202, 422]
    assert "2 jobs queued or running" in client.post("/example/", follow=True).text
    assert "2 jobs queued or running" in client.post("/blogs/example/", follow=True).text
    assert launch(client, users["publisher"]).status_code == 202
    assert Job.objects.count() == 3


def test_storage_is_counted_limited_and_freed(client, user, settings, cut, work):
    network = cut(TABLE.decode())
    waiting = launch(client, user).json()["id"]
    assert limits.stored_by(user) > network.size + Dataset.objects.get().size > 5000
    settings.MAX_STORAGE_MB = 1
    Dataset.objects.update(size=10**6)

    for path, field in (("/datasets/", "uploads"), ("/networks/upload/", "file")):
        assert (
            "may store 1 MB" in client.post(path, {field: SimpleUploadedFile("t.csv", TABLE)}).text
        )
    assert (
        "may store 1 MB"
        in client.post(
            f"/networks/{network.pk}/publish/",
            {"title": "T", "map": "circle", "colour": "category"},
        ).text
    )
    assert "may store 1 MB" in launch(client, user).text
    work()
    assert "may store 1 MB" in Job.objects.get(pk=waiting).error

    Dataset.objects.get().delete()
    assert launch(client, user).status_code == 202


def test_the_public_is_slowed_down_by_address_and_users_are_not(client, users, settings):
    settings.PUBLIC_REQUESTS = 3
    token = {"Authorization": f"Bearer {tokens.issue(users['map_maker'], 'Test')}"}

    answers = [
        client.get("/api/archive", headers={"Authorization": "Bearer guess"}) for _ in range(4)
    ]

    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert 0 < int(answers[-1]["Retry-After"]) <= 20
    assert "too many requests" in client.get("/atlas/").text
    assert client.get("/atlas/", REMOTE_ADDR="192.0.2.1").status_code == 200
    assert (
        client.get("/api/archive", headers=token).status_code
        == client.get("/health").status_code
        == 200
    )
    client.force_login(users["map_maker"])
    assert client.get("/atlas/").status_code == 200


def test_xml_that_is_nested_too_deeply_is_refused(client, user):
    nested = b"<gexf>" + b"<a>" * 100_000

    assert (
        "depth"
        in client.post("/networks/upload/", {"file": SimpleUploadedFile("n.gexf", nested)}).text
    )


def test_an_uploads_text_cannot_run_in_pages_or_maps(client, user):
    table = f"Source\tTarget\n{HOSTILE}\tjavascript:alert(1)\n".replace('"', "'").encode()
    client.post("/networks/upload/", {"file": SimpleUploadedFile("<b>n.tsv", table)})
    network = SavedNetwork.objects.get()
    network.title = network.notes = HOSTILE
    network.save()

    for page in (
        "",
        "?map=cluster",
        "?map=geographic",
        "map.svg",
        "print/",
        "tables/actors/",
        "details/",
        "actor/?name=javascript:alert(1)",
    ):
        answer = client.get(f"/networks/{network.pk}/{page}")
        text = answer.getvalue().decode()
        assert (
            "<script>alert" not in text
            and "<svg onload" not in text
            and 'href="javascript' not in text
        ), page
        assert (
            "unsafe" not in answer["Content-Security-Policy"]
            and answer["X-Content-Type-Options"] == "nosniff"
        )


@pytest.mark.parametrize("name", ['x"; DROP TABLE labels; --', "x') OR 1=1 --", "$1", "reason"])
def test_column_names_and_filters_are_never_sql(cut, name):
    quoted = '"' + name.replace('"', '""') + '"'
    table = f"Source,Target,{quoted}\na.org,b.org,{quoted}\na.org,c.org,other\n"

    assert edges(cut(table, filters=(Filter(name, "is", name),)).view()) == {("a.org", "b.org"): 1}


def test_a_nul_character_breaks_nothing(client, user):
    headers = {"Authorization": f"Bearer {tokens.issue(user, 'Test')}"}
    crawl = {
        "starts": ["a.org", "b.org"],
        "title": "a\0",
        "declared": [{"prefixes": ["c.org"], "label": "\0"}],
    }

    assert client.post("/api/crawls", crawl, "application/json", headers=headers).status_code == 202
    for path in (
        "/archive/?keywords=%00&urls=%00",
        "/networks/?q=%00",
        "/join/%00/",
        "/archive/actors/?urls=%00",
    ):
        assert client.get(path).status_code < 500
