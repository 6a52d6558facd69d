import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from issuecrawler.accounts import tokens
from issuecrawler.api.documentation import EXAMPLES
from network.crawls.models import Crawl
from tests.networks import WORKED_EXAMPLE, result_of


@pytest.fixture
def call(user):
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(user, 'Test')}"})
    return lambda method, path, **body: getattr(client, method)(
        f"/api{path}", body, content_type="application/json"
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"starts": ["a.org", "www.a.org"]}, "Only one starting point"),
        ({"starts": ["a.org", "http://twitter"]}, "the host has no dot"),
        ({"depth": 9}, "The depth must be 1 to 3"),
        ({"max_pages": 10**6}, "allows at most 1,000 pages"),
        ({"delay": 0}, "delay: Extra inputs are not permitted"),
        ({"by": "host"}, "by: Input should be"),
        ({"declared": [{"prefixes": ["nothing"]}]}, "cannot be declared"),
    ],
)
def test_a_bad_launch_is_refused_with_its_cause(call, body, message):
    response = call("post", "/crawls", **{"starts": ["a.org", "b.org"]} | body)

    assert (response.status_code, Crawl.objects.count()) == (422, 0)
    assert message in response.json()["detail"]


def test_a_crawl_is_launched_with_its_settings_and_cancelled(call):
    job = call(
        "post", "/crawls", starts=["a.org", "b.org"], by="site", exclusions=[], notes="Why"
    ).json()

    assert (job["state"], job["network"]) == ("queued", None)
    crawl = Crawl.objects.get()
    assert (crawl.settings["by"], crawl.settings["exclusions"], crawl.notes) == ("site", [], "Why")
    assert call("post", f"/jobs/{job['id']}/cancel").json()["state"] == "cancelled"


def test_a_network_is_tuned_and_renamed(call, save):
    saved = save(
        result_of(WORKED_EXAMPLE, "a.org b.org c.org", by="site", privilege=True), notes="Kept"
    )

    network = call("patch", f"/networks/{saved.pk}", threshold=3, title="New").json()

    assert [network[name] for name in ("title", "notes", "threshold", "core_size")] == [
        "New",
        "Kept",
        3,
        2,
    ]
    assert [(step["threshold"], step["actors"]) for step in network["steps"]] == [
        (2, 4),
        (3, 2),
        (4, 1),
    ]
    assert call("get", "/networks").json()["items"][0]["core_size"] == 2


def test_a_schedule_is_made_changed_and_run(call, save):
    saved = save(result_of(WORKED_EXAMPLE, "a.org b.org c.org"))
    made = call(
        "post", "/schedules", network=saved.pk, unit="days", longest=9, time_zone="Asia/Tokyo"
    ).json()
    path = f"/schedules/{made['id']}"

    assert made["next_run"].endswith("T18:00:00Z")
    changed = call("patch", path, longest=None, is_paused=True).json()
    assert [changed[name] for name in ("state", "longest", "unit")] == ["paused", None, "days"]
    assert "every:" in call("patch", path, every=0).json()["detail"]
    assert [call("post", f"{path}/run").status_code for _ in range(2)] == [202, 422]
    assert "in a series already" in call("post", "/schedules", network=saved.pk).json()["detail"]


def test_the_documentation_has_every_operation_and_loads_nothing_from_elsewhere(client, db):
    page = client.get("/api/docs").text

    assert all(
        f"<code>{path}</code>" in page for path in client.get("/api/openapi.json").json()["paths"]
    )
    assert 'src="http' not in page


def test_the_manual_shows_the_examples_that_are_tested():
    manual = (EXAMPLES.parents[2] / "docs/api.md").read_text()

    assert all((EXAMPLES / name).read_text() in manual for name in ("crawl.py", "upload.sh"))


def test_a_dataset_is_imported_cut_and_checked(user, call, work):
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(user, 'Files')}"})

    def send(**columns):
        file = SimpleUploadedFile("t.csv", b"naar,van\nb.org,a.org\nmailto:x,a.org\nc.org,a.org")
        return client.post("/api/datasets", {"file": file} | columns)

    assert (send().status_code, call("get", "/datasets").json()["count"]) == (422, 0)
    dataset = send(source_column="van", target_column="naar").json()["id"]
    work()
    job = call(
        "post",
        "/cuts",
        datasets=[dataset],
        filters=[{"column": "naar", "test": "is not", "value": "C.org"}],
    ).json()
    work()
    job = call("get", f"/jobs/{job['id']}").json()
    network = f"/networks/{job['network']}"

    assert b"".join(call("get", f"{network}/export/csv")).endswith(
        b"Weight\na.org,b.org,Directed,1\n"
    )
    assert [one["links"] for one in call("get", f"{network}/ledger").json()["dropped"]] == [1, 1]
