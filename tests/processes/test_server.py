import signal
import time
from collections import Counter

import pytest

from tests.installation import until
from tests.loopback import links


@pytest.fixture
def crawling(installation, web):
    """A server in the middle of a crawl, and its administrator."""
    for host in ("a.org", "b.org"):
        web.pages[host] = links(*(f"/{n}" for n in range(30)))
        web.pages |= {f"{host}/{n}": links("x.org") for n in range(30)}
    installation.environment["ISSUECRAWLER_DELAY"] = "0.2"
    installation.serve()
    visitor = installation.administrator()
    visitor.launch("http://a.org http://b.org", iterations=1)
    until(lambda: len(web.asked()) > 12)
    return visitor


def crawl_job(installation):
    return installation.query("SELECT id, state FROM jobs_job WHERE kind = 'crawl'")[0]


def assert_no_more_requests(web):
    time.sleep(2)
    asked = len(web.log)
    time.sleep(1)
    assert len(web.log) == asked < 60


def test_cancel_stops_the_requests(installation, web, crawling):
    assert "Iteration 1" in crawling.get("/lobby/").text

    crawling.post(f"/jobs/{crawl_job(installation)[0]}/cancel/")

    assert_no_more_requests(web)
    assert crawl_job(installation)[1] == "cancelled"


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_crawl_stops_with_its_server_and_goes_on_at_the_next_start(
    installation, web, crawling, stop
):
    installation.server.send_signal(stop)
    status = installation.server.wait(15)
    assert_no_more_requests(web)
    assert (status, crawl_job(installation)[1]) in [(0, "queued"), (-9, "running")]
    stored = {key for (key,) in installation.query("SELECT key FROM crawls_storedpage")}
    web.log.clear()
    # As if the fifteen seconds of a killed worker's lease had passed.
    installation.query("UPDATE jobs_job SET lease_until = '2000-01-01'")

    installation.environment["ISSUECRAWLER_DELAY"] = "0"
    installation.serve()
    until(lambda: crawl_job(installation)[1] == "done")

    assert installation.set_up_link is None
    assert len(stored) > 5
    assert not stored & Counter(web.fetched()).keys()
    rows = crawling.get("/networks/1/network.csv").text.split()
    assert rows[1:] == ["a.org,x.org,Directed,30", "b.org,x.org,Directed,30"]


def test_a_port_that_is_taken_is_named(installation, web):
    assert "Try another --port" in installation.run(
        "serve", "--port", web.server.server_port, status=2
    )


def test_a_site_with_an_https_address_passes_the_deployment_checks(installation):
    installation.environment["ISSUECRAWLER_URL"] = "https://crawler.uni.example"

    assert "no issues (0 silenced)" in installation.run(
        "check", "--deploy", "--fail-level", "WARNING"
    )


@pytest.mark.parametrize("name", ["DATABASE_URL", "REDIS_URL", "JOB_MINUTES"])
def test_a_bad_setting_names_itself_and_no_password(installation, name):
    installation.environment[f"ISSUECRAWLER_{name}"] = (
        "mysql://a:hunter2@b/c" if "URL" in name else "0"
    )

    said = installation.run("worker", status=2)

    assert f"ISSUECRAWLER_{name} must be" in said and "hunter2" not in said
