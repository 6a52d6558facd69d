"""A real server, with its own tick, worker and mail."""

import csv
import email
import email.policy
import re
import shutil
import subprocess
import sys

import pytest
from aiosmtpd.controller import Controller

from issuecrawler.api.documentation import EXAMPLES
from tests.installation import until
from tests.loopback import links
from tests.networks import WORKED_EXAMPLE
from tests.services import free_port

SCHEDULE = {"title": "Tides", "basis": "original", "every": 1, "unit": "weeks", "at": "03:00"}
SCHEDULE |= {"first_day": "2100-01-01", "last_day": "2101-01-01", "time_zone": "UTC"}


@pytest.fixture
def example(web):
    web.pages |= {site: links(*targets.split()) for site, targets in WORKED_EXAMPLE.items()}


def networks(installation):
    return len(installation.query("SELECT id FROM archive_savednetwork"))


def make_due(installation):
    installation.query("UPDATE crawls_schedule SET next_run = '2020-01-01 00:00:00'")


def test_a_series_follows_a_web_that_changes(installation, web, example):
    installation.serve()
    visitor = installation.administrator()
    visitor.launch("a.org\nb.org\nc.org", by="site")
    until(lambda: networks(installation) == 1)
    series = visitor.post("/networks/1/schedule/", **SCHEDULE).url
    weeks = [
        {"x.org": links("p.org", "r.org"), "y.org": links("p.org", "q.org", "r.org")},
        {"x.org": (403, {}, "")},
        {"x.org": links("p.org", "q.org")},
    ]

    for number, changes in enumerate(weeks, 2):
        web.pages |= changes
        make_due(installation)
        until(lambda number=number: networks(installation) == number)

    rows = csv.DictReader(
        visitor.get(f"{series}?download=csv").content.decode("utf-8-sig").splitlines()
    )
    assert {(row["Run"], row["Actor"]): row["Change"] for row in rows if row["Change"]} == {
        ("2", "p.org"): "stayed",
        ("2", "q.org"): "left",
        ("2", "r.org"): "entered",
        ("3", "p.org"): "could not be read",
        ("3", "r.org"): "could not be read",
        ("4", "p.org"): "could not be read before",
        ("4", "q.org"): "could not be read before",
    }


def test_two_schedulers_launch_a_run_once(installation, example):
    installation.serve()
    visitor = installation.administrator()
    visitor.launch("a.org\nb.org\nc.org")
    until(lambda: networks(installation) == 1)
    visitor.post("/networks/1/schedule/", **SCHEDULE)
    installation.server.kill()
    installation.server.wait()
    tick = (
        "from network.crawls.scheduling import launch_due; import pathlib\n"
        "print('ready', flush=True)\n"
        "while not pathlib.Path('stop').exists(): launch_due()"
    )
    ticks = [installation.start("shell", "-v0", "-c", tick) for _ in range(3)]
    assert [process.stdout.readline() for process in ticks] == ["ready\n"] * 3

    for _ in range(10):
        make_due(installation)
        until(
            lambda: installation.query(
                "SELECT id FROM crawls_schedule WHERE next_run > '2099-01-01'"
            )
        )
        installation.query("UPDATE jobs_job SET state = 'done'")
    (installation.folder / "stop").touch()

    assert [process.communicate()[1] for process in ticks] == [""] * 3
    assert len(installation.query("SELECT id FROM crawls_crawl")) == 1 + 10


def test_the_documented_examples_run(installation, example):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    installation.serve()
    page = installation.administrator().post("/account/tokens/", title="Examples").text
    own = {
        "SITE": installation.url,
        "TOKEN": re.search(r"ic_[\w-]+", page)[0],
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    (installation.folder / "links.txt").write_text(
        "See http://a.org, http://b.org and http://c.org."
    )

    def run(*command):
        return subprocess.check_output(
            command, cwd=installation.folder, env=installation.environment | own, text=True
        )

    assert run(sys.executable, EXAMPLES / "crawl.py", "links.txt") == "2 actors in the core\n"
    assert run("sh", EXAMPLES / "upload.sh") == '{"items": [], "count": 0}'
    assert 'source="x.org" target="p.org"' in (installation.folder / "network.gexf").read_text()


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


def test_whoever_asks_gets_mail_when_a_crawl_ends(installation, example):
    port, installation.port = free_port(), free_port()
    smtp = Controller(mailbox := Mailbox(), "127.0.0.1", port)
    smtp.start()
    installation.environment |= {
        "ISSUECRAWLER_MAIL_URL": f"smtp://127.0.0.1:{port}",
        "ISSUECRAWLER_MAIL_FROM": "crawler@uni.example",
        "ISSUECRAWLER_URL": f"http://127.0.0.1:{installation.port}",
    }
    try:
        installation.serve()
        visitor = installation.administrator()
        visitor.post("/account/mail/", email="ada@uni.example", wants_mail="on")
        job = visitor.launch("a.org\nb.org")
        until(lambda: mailbox)
    finally:
        smtp.stop()

    (mail,) = mailbox
    assert (mail["To"], mail["Subject"]) == ("ada@uni.example", "“Test” is ready")
    assert job in mail.get_content()
