import signal
from collections import Counter

import pytest
from lxml import etree

from tests.installation import until
from tests.loopback import links
from tests.networks import WORKED_EXAMPLE

STARTS = ["http://a.org", "http://b.org", "http://c.org"]


@pytest.fixture
def example(web):
    for host, targets in WORKED_EXAMPLE.items():
        web.pages[host] = links(*(f"/{n}" for n in range(6)))
        web.pages |= {f"{host}/{n}": links(*targets.split()) for n in range(6)}


EDGES = "Source,Target,Type,Weight\n" + "".join(
    f"{s}.org,{t}.org,Directed,6\n" for s, t in ["pq", "px", "xp", "xq", "yp", "yq"]
)


def test_a_crawl_from_a_file_to_every_format(installation, example, tmp_path):
    (tmp_path / "starts.txt").write_text("See http://a.org and (www.b.org).")
    (tmp_path / "network.py").write_text("raise SystemExit('the wrong module')")

    said = installation.run(
        "crawl", "starts.txt", "c.org", "-o", "n.csv", "-o", "n.svg", "-o", "n.XML", "-o", "n.gexf"
    )

    assert (tmp_path / "n.csv").read_text() == EDGES
    roots = [
        etree.QName(etree.parse(tmp_path / f"n.{e}").getroot()).localname
        for e in ("svg", "XML", "gexf")
    ]
    assert roots == ["svg", "IssueNetwork", "gexf"]
    assert "2 actors in the core, 2 in the periphery" in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.txt"], "missing.txt could not be read"),
        (["a.org"], "Only one starting point"),
        ([*STARTS, "--depth", "4"], "depth must be 1 to 3"),
        ([*STARTS, "--max-pages", "0"], "ceiling on pages"),
        ([*STARTS, "-o", "n.pdf"], "format of n.pdf is not known"),
        ([*STARTS, "-o", "nowhere/n.csv"], "cannot be written"),
        ([*STARTS, "--user", "nobody"], "no user called"),
        (["--resume", "7"], "no crawl 7"),
    ],
)
def test_bad_input_is_refused_before_any_request(installation, web, words, message):
    said = installation.run("crawl", *words, status=2)

    assert message in said
    assert "Traceback" not in said
    assert web.log == []


def test_a_bad_setting_stops_start_up_and_names_itself(installation):
    installation.environment["ISSUECRAWLER_DELAY"] = "soon"

    assert "ISSUECRAWLER_DELAY must be a number" in installation.run("check", status=2)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_crawl_goes_on_without_fetching_its_stored_pages_again(
    installation, web, example, tmp_path, stop
):
    process = installation.start("crawl", *STARTS, "--delay", 0.15)
    until(lambda: len(web.asked()) > 15)
    process.send_signal(stop)
    process.wait()
    stored = {key for (key,) in installation.query("SELECT key FROM crawls_storedpage")}

    installation.run("crawl", "--resume", 1, "--delay", 0, "-o", "n.csv")

    assert (tmp_path / "n.csv").read_text() == EDGES
    assert len(stored) > 8
    assert {Counter(web.fetched())[key] for key in stored} == {1}


def test_two_crawls_share_a_host_politely_and_take_turns(installation, web):
    web.latency = 0.03
    for part in ("one", "two"):
        web.pages[f"a.org/{part}"] = links(*(f"/{part}/{n}" for n in range(7)))
    installation.run("migrate")

    crawls = [
        installation.start(
            "crawl",
            f"http://a.org/{part}",
            f"http://{part}.org",
            "--method",
            "interactor",
            "--delay",
            0.3,
        )
        for part in ("one", "two")
    ]

    assert [crawl.wait(60) for crawl in crawls] == [0, 0]
    assert web.overlaps == []
    assert len(web.gaps("a.org")) == 15
    assert min(web.gaps("a.org")) > 0.2
    order = [request.path[1:4] for request in web.asked("a.org")]
    assert sum(order[n] != order[n + 1] for n in range(15)) > 2


def test_the_demo_needs_no_network_and_shows_every_category(installation, web, tmp_path):
    installation.run("demo", "-o", "map.svg")

    svg = etree.parse(tmp_path / "map.svg")
    assert set(svg.xpath("//@data-group")) == {"gov", "com", "org", "edu", "other"}
    assert svg.getroot().get("data-paper") == "A4"
    assert web.log == []


def test_convert_tunes_a_file_and_saves_it_as_an_upload(installation, tmp_path):
    (tmp_path / "in.csv").write_text("from,to\na,x\nb,x\nb,y")

    installation.run(
        "convert", "in.csv", "--authority", 2, "-o", "out.csv", "-o", "out.cluster.svg"
    )

    assert (tmp_path / "out.csv").read_text().split()[1:] == ["a,x,Directed,1", "b,x,Directed,1"]
    assert installation.query("SELECT source, threshold FROM archive_savednetwork") == [
        ("upload", 2)
    ]
