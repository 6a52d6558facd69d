"""Real processes meet faults, and end with what an undisturbed run gives."""

import gzip
import os
import random
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress

import psutil
import pytest
import requests

from tests.blogosphere import post, rss
from tests.installation import until
from tests.loopback import links
from tests.warcs import http, record

BLOGS = 620  # enough for a round to fan out


class Site:
    """An installation with an administrator, and with two workers if it has Redis."""

    def __init__(self, installation, web, **settings):
        self.installation, self.web, self.query = installation, web, installation.query
        usual = {"LEASE_SECONDS": 4, "DELAY": 0.1}
        installation.environment |= {
            f"ISSUECRAWLER_{name}": str(v) for name, v in (usual | settings).items()
        }
        installation.serve()
        self.is_scaled = "REDIS_URL" in settings
        self.workers = (
            [installation.worker() for _ in range(2)] if self.is_scaled else [installation.server]
        )
        self.visitor = installation.administrator()

    def jobs(self, kind):
        """Each process that runs such a job, with the worker whose it is."""
        running = {
            str(pk)
            for (pk,) in self.query(
                f"SELECT id FROM jobs_job WHERE kind = '{kind}' AND state = 'running'"
            )
        }
        found = []
        for worker in self.workers:
            with suppress(psutil.Error):
                children = psutil.Process(worker.pid).children(recursive=True)
                found += [
                    (child, worker) for child in children if running & set(child.cmdline()[-2:-1])
                ]
        return found

    def kill_worker_of(self, kind):
        worker = until(lambda: self.jobs(kind))[0][1]
        worker.kill()
        worker.wait()
        self.workers.remove(worker)
        if not self.is_scaled:
            self.installation.serve()
            self.workers = [self.installation.server]

    def ended(self, kind):
        rows = f"SELECT state, error, result_url FROM jobs_job WHERE kind = '{kind}' AND ended IS NOT NULL ORDER BY id"
        return until(lambda: self.query(rows), 120)[-1]

    def edges(self, kind):
        state, error, url = self.ended(kind)
        assert state == "done", error + self.installation.log
        return self.visitor.get(f"{url}network.csv").text.split()[1:]

    def begin_crawl(self):
        for host in ("a.org", "b.org"):
            self.web.pages[host] = links(*(f"/{n}" for n in range(30)))
            self.web.pages |= {f"{host}/{n}": links("x.org") for n in range(30)}
        self.visitor.launch("http://a.org http://b.org", iterations=1)
        until(lambda: len(self.web.asked()) > 14)

    def assert_crawl_is_whole(self):
        assert self.edges("crawl") == ["a.org,x.org,Directed,30", "b.org,x.org,Directed,30"]
        assert self.query("SELECT count(*) FROM archive_savednetwork") == [(1,)]
        assert self.query("SELECT count(*), count(DISTINCT key) FROM crawls_storedpage") == [
            (63, 63)
        ]

    def cut(self):
        state, error, url = self.ended("import")
        assert state == "done", error
        self.visitor.post(
            f"{url}cut/",
            title="N",
            datasets=url.split("/")[2],
            kind="anchor",
            level="actor",
            weight="links",
        )
        return self.edges("cut")


@pytest.fixture
def scaled(installations, web, postgres, redis):
    return Site(installations(on_postgresql=True), web, REDIS_URL=redis.url)


@pytest.fixture(params=["embedded", pytest.param("scaled", marks=pytest.mark.scaled)])
def site(request, installations, web):
    return (
        request.getfixturevalue("scaled")
        if request.param == "scaled"
        else Site(installations(), web)
    )


def archives(files=4, pages=2500):
    """Uploads that are large enough to fan out, and the edges in them."""
    dice, edges, uploads = random.Random(1), Counter(), []
    for file in range(files):
        pairs = [(f"a{dice.randrange(5)}.org", f"b{dice.randrange(5)}.org") for _ in range(pages)]
        records = (
            record(
                http(links(*[target] * 20).encode() + b" " * 600), url=f"http://{source}/{file}/{n}"
            )
            for n, (source, target) in enumerate(pairs)
        )
        uploads.append(("uploads", (f"{file}.warc", b"".join(records))))
        edges.update(pairs * 20)
    return uploads, [
        f"{source},{target},Directed,{n}" for (source, target), n in sorted(edges.items())
    ]


def test_a_worker_is_killed_in_mid_crawl(site):
    site.begin_crawl()
    site.kill_worker_of("crawl")

    site.assert_crawl_is_whole()
    assert len(site.web.asked()) < 63 + 10
    assert "[job 2]: The crawl is done" in until(
        lambda: "crawl is done" in site.installation.log and site.installation.log
    )


def test_a_worker_is_killed_in_mid_import(site):
    uploads, edges = archives()
    site.visitor.post("/datasets/", files=uploads)
    until(lambda: list(site.installation.folder.glob("data/datasets/*/*.json")))
    site.kill_worker_of("import")

    assert site.cut() == edges
    assert site.query("SELECT mishaps FROM jobs_job WHERE kind = 'import'") == [(1,)]
    assert site.query("SELECT count(*) FROM jobs_job WHERE kind = 'archives'")[0][0] > 1


def test_a_worker_is_killed_in_mid_round(site):
    def publish(numbers):
        for home in (f"http://b{n}.org" for n in range(BLOGS)):
            site.web.pages[f"{home[7:]}/rss"] = rss(
                home, [post(home, n, "http://x.org") for n in numbers]
            )

    publish([1])
    site.visitor.post(
        "/blogs/new/",
        title="B",
        levels=0,
        max_blogs=1,
        is_followed="on",
        text=" ".join(f"http://{key}" for key in site.web.pages),
    )
    assert site.ended("collect")[0] == "done"
    publish([3, 2, 1])
    site.web.latency = lambda: random.random() ** 8 * 3
    site.query("UPDATE blogs_feed SET due = '2020-01-01'")
    site.query("UPDATE blogs_collection SET next_round = '2020-01-01'")
    until(lambda: site.query("SELECT count(*) FROM blogs_post")[0][0] > BLOGS)
    site.kill_worker_of("feeds")
    site.web.latency = 0

    assert site.ended("round")[0] == "done"
    assert site.query("SELECT count(*), count(DISTINCT url) FROM blogs_post") == [(3 * BLOGS,) * 2]
    assert site.query("SELECT DISTINCT posts FROM blogs_blog") == [(3,)]
    assert len(site.visitor.get("/blogs/1/export/links.csv").text.split()) == 1 + 3 * BLOGS


@pytest.mark.scaled
def test_a_worker_is_frozen_past_its_lease_and_woken(scaled):
    scaled.begin_crawl()
    ((child, worker),) = scaled.jobs("crawl")
    for process in (worker, child):
        process.send_signal(signal.SIGSTOP)
    until(lambda: scaled.query("SELECT 1 FROM jobs_job WHERE mishaps = 1 AND state = 'running'"))
    asked = len(scaled.web.asked())
    until(lambda: len(scaled.web.asked()) > asked + 4)
    for process in (child, worker):
        process.send_signal(signal.SIGCONT)

    scaled.assert_crawl_is_whole()
    assert not child.is_running()


@pytest.mark.scaled
def test_redis_is_restarted_empty(scaled, redis):
    redis.stop()
    assert scaled.visitor.get("/health").json()["redis"] == "unreachable"
    scaled.begin_crawl()
    redis.start()

    scaled.assert_crawl_is_whole()
    until(lambda: scaled.visitor.get("/health").json()["status"] == "ok")
    assert scaled.visitor.get("/health").json()["workers"] == 2


@pytest.mark.scaled
def test_postgresql_is_restarted(scaled, postgres):
    scaled.begin_crawl()
    postgres.stop()
    try:
        time.sleep(1.5)
        assert [scaled.visitor.get(path).status_code for path in ("/health", "/lobby/")] == [
            503,
            503,
        ]
    finally:
        postgres.start()

    scaled.assert_crawl_is_whole()


@pytest.mark.scaled
def test_messages_are_delivered_many_times(scaled):
    scaled.begin_crawl()
    scaled.installation.run(
        "shell",
        "-c",
        "from issuecrawler.jobs import tasks\nfor _ in range(20): tasks.call('crawls')",
    )

    scaled.assert_crawl_is_whole()
    assert scaled.installation.log.count("The crawl has started") == 1


@pytest.mark.scaled
def test_crawls_spread_over_workers_and_share_a_host_politely(installations, web, postgres, redis):
    site = Site(
        installations(on_postgresql=True), web, REDIS_URL=redis.url, JOBS_AT_ONCE=1, DELAY=0.3
    )
    for host in ("a.org", "b.org"):
        web.pages[host] = links("x.org", *(f"/{n}" for n in range(6)))
    site.visitor.launch("http://a.org http://b.org", iterations=1)
    site.query("UPDATE jobs_job SET owner_id = NULL")
    site.visitor.launch("http://a.org http://b.org", iterations=1)

    until(lambda: len({worker.pid for _, worker in site.jobs("crawl")}) == 2)
    until(lambda: site.query("SELECT count(*) FROM archive_savednetwork") == [(2,)])
    starts = sorted(request.start for request in web.asked("a.org"))
    assert (
        len(starts) >= 14 and starts[-1] - starts[0] > 0.29 * (len(starts) - 1) and not web.overlaps
    )


def test_a_job_that_keeps_dying_is_shown_as_failed(installation, web):
    site = Site(installation, web, DELAY=5)
    site.visitor.launch("http://a.org http://b.org")
    web.latency = 30

    def kill():
        for child, _ in site.jobs("crawl"):
            with suppress(psutil.Error):
                child.kill()
        return site.query("SELECT 1 FROM jobs_job WHERE kind = 'crawl' AND state = 'failed'")

    until(kill)
    assert "Its process died 5 times" in site.visitor.get("/lobby/").text


def test_a_crawl_over_its_time_is_kept_marked_partial_and_can_go_on(installation, web):
    site = Site(installation, web, JOB_MINUTES=0.1, DELAY=0.25)
    site.begin_crawl()

    found = [int(edge.rpartition(",")[2]) for edge in site.edges("crawl")]
    assert len(found) == 2 and all(3 < weight < 30 for weight in found)
    assert "This network is partial" in site.visitor.get("/networks/1/").text
    for name in ("network.xml", "network.svg", "details/"):
        assert "partial" in site.visitor.get(f"/networks/1/{name}").text.replace("(partial)", "")

    for crawl in range(1, 5):
        site.visitor.post(f"/crawls/{crawl}/try-again/", how="continued")
        until(
            lambda crawl=crawl: (
                site.query("SELECT count(*) FROM archive_savednetwork") == [(crawl + 1,)]
            )
        )
        if "network is partial" not in site.visitor.get(f"/networks/{crawl + 1}/").text:
            break
    assert site.edges("crawl") == ["a.org,x.org,Directed,30", "b.org,x.org,Directed,30"]


def test_a_crawl_over_its_memory_is_kept_and_marked_partial(installation, web):
    site = Site(installation, web, JOB_MEMORY_MB=260, DELAY=0.05)
    for host in ("a.org", "b.org"):
        web.pages[host] = links("x.org", *(f"/{n}" for n in range(190)))
        web.pages |= {
            f"{host}/{n}": lambda asked: links(
                *(f"{asked.path}/{n}".replace("//", "//far.") for n in range(8000))
            )
            for n in range(190)
        }
    site.visitor.launch("http://a.org http://b.org", iterations=1)

    assert "a.org,x.org,Directed,1" in site.edges("crawl")
    assert "more than the 260 MB of memory" in site.visitor.get("/networks/1/").text


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "data").mkdir()
    if (
        os.geteuid()
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "test", folder]).returncode
    ):
        pytest.skip("only root can mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_fails_the_job_and_it_can_be_resumed(small_disk, installation, web):
    site, dice = Site(installation, web), random.Random(1)
    rows = "".join(f"a.org,http://b.org/{dice.randbytes(20).hex()}\n" for _ in range(150_000))
    dataset = site.visitor.post(
        "/datasets/",
        files={"uploads": ("t.csv.gz", gzip.compress(f"Source,Target\n{rows}".encode()))},
    ).url
    (filler := small_disk / "filler").write_bytes(
        bytes(psutil.disk_usage(str(small_disk)).free - 2_000_000)
    )
    site.visitor.post(dataset, source="Source", target="Target")

    assert site.ended("import")[:2] == (
        "failed",
        "The disk is full. What was done is kept: resume it when there is room.",
    )
    filler.unlink()
    site.visitor.post("/jobs/1/resume/")
    assert site.cut() == ["a.org,b.org,Directed,150000"]


def test_a_body_past_its_limit_is_refused_before_it_is_sent(installation, web):
    site = Site(installation, web, MAX_UPLOAD_MB=300)

    def announce(session, path, size):
        request = session.prepare_request(requests.Request("POST", installation.url + path))
        request.headers["Content-Length"] = str(size)
        answer = session.send(request, timeout=10, proxies={})
        return answer.status_code, answer.text.splitlines()[2]

    assert announce(site.visitor.session, "/datasets/", 400_000_000) == (
        413,
        "An upload may have 300 MB here.",
    )
    assert announce(site.visitor.session, "/networks/upload/", 280_000_000) == (
        413,
        "An upload may have 250 MB here.",
    )
    assert "not signed in" in announce(requests.Session(), "/datasets/", 2_000_000)[1]
