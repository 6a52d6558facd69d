from datetime import timedelta
from zlib import crc32

import pytest

from network.method.actors import Declared
from network.method.pages import Outcome
from network.method.tuning import view
from tests.networks import (
    NOW,
    WORKED_EXAMPLE,
    column,
    core,
    coverage,
    edges,
    network_of,
    periphery,
    result_of,
)

SIMPLE = {"by": "site", "depth": 1}
ONCE = {"iterations": 1}


def test_the_worked_example():
    network = network_of(WORKED_EXAMPLE, "a.org b.org c.org", **SIMPLE)

    assert core(network) == {"p.org": 2, "q.org": 2}
    assert periphery(network) == {"x.org", "y.org"}
    pairs = ["xp", "xq", "yp", "yq", "pq", "px"]
    assert edges(network) == {(f"{s}.org", f"{t}.org"): 1 for s, t in pairs}


def test_the_worked_example_with_privilege():
    network = network_of(WORKED_EXAMPLE, "a.org b.org c.org", privilege=True, **SIMPLE)

    assert core(network) == {"y.org": 4, "x.org": 3, "p.org": 2, "q.org": 2}
    assert periphery(network) == {"a.org", "b.org", "c.org"}


def test_raising_the_threshold_moves_actors_out_and_changes_no_authority():
    result = result_of(WORKED_EXAMPLE, "a.org b.org c.org", privilege=True, **SIMPLE)

    network = view(result, 4)

    assert core(network) == {"y.org": 4}
    assert periphery(network) == {"a.org", "b.org", "c.org", "x.org", "p.org", "q.org"}
    assert column(network.actors, "authority")["x.org"] == 3
    assert len(view(result, 5).actors) == 0
    assert view(result, 0).threshold == 2


def test_prospects_are_drawn_on_request():
    result = result_of(WORKED_EXAMPLE | {"q.org": "new.org"}, "a.org b.org c.org", **SIMPLE)

    assert "new.org" not in column(view(result).actors, "ring")
    assert column(view(result, prospects=True).actors, "ring")["new.org"] == "prospect"
    assert column(result.actors, "coverage")["new.org"] == "not visited"


def test_subdomains_are_one_voice():
    web = {"wri.org": "d.org e.org es.wri.org", "es.wri.org": "d.org", "c.org": "e.org"}

    assert core(network_of(web, "wri.org es.wri.org c.org", **ONCE)) == {"e.org": 2}


def test_links_within_a_voice_are_edges_without_authority():
    web = {"a.org": "wri.org", "b.org": "wri.org", "es.wri.org": "wri.org"}

    network = network_of(web, "a.org b.org es.wri.org", **ONCE)

    assert core(network) == {"wri.org": 2}
    assert ("es.wri.org", "wri.org") in edges(network)


def test_by_page_the_same_page_must_be_cited_and_the_best_represents_its_actor():
    web = {
        "a.org": "x.org/1 y.org/1 y.org/2",
        "b.org": "x.org/2 y.org/1 y.org/2",
        "c.org": "y.org/2",
    }

    network = network_of(web, "a.org b.org c.org", **ONCE)

    assert core(network) == {"y.org": 3}
    assert column(network.actors, "page")["y.org"] == "https://y.org/2"
    assert core(network_of(web, "a.org b.org c.org", by="site", **ONCE)) == {"y.org": 3, "x.org": 2}


@pytest.mark.parametrize(
    ("path", "expected"), [("/en/", 1), ("/pt-BR", 1), ("/go", 0), ("/en/x", 0)]
)
def test_a_language_root_stands_for_the_home(path, expected):
    network = network_of({"a.org": "b.org", "c.org": f"b.org{path}"}, "a.org c.org", **ONCE)

    assert len(core(network)) == expected


def test_weight_is_the_number_of_linking_pages():
    web = {
        "a.org": "/1 /2 x.org x.org/a",
        "a.org/1": "x.org/b x.org/c",
        "a.org/2": "",
        "b.org": "x.org",
    }

    assert edges(network_of(web, "a.org b.org", **ONCE)) == {
        ("a.org", "x.org"): 2,
        ("b.org", "x.org"): 1,
    }


def test_the_ceiling_cuts_by_authority_then_pages_then_checksum():
    tied = ["k.org", "l.org", "m.org"]
    both = " ".join(tied)
    web = {
        "a.org": f"/1 top.org more.org {both}",
        "a.org/1": "more.org",
        "b.org": f"top.org more.org {both}",
        "c.org": "top.org",
    }

    network = network_of(web, "a.org b.org c.org", max_actors=3, **ONCE)

    assert list(core(network)) == [
        "top.org",
        "more.org",
        min(tied, key=lambda n: crc32(n.encode())),
    ]
    assert network.about.passes[0].cut == 2


@pytest.mark.parametrize("report", ["b.org/report.PDF", "b.org/download?id=1"])
def test_an_actor_cited_only_for_a_file_is_read_from_its_home(report):
    web = {"a.org": report, "c.org": report, "b.org": "a.org", "b.org/download?id=1": Outcome.FILE}

    network = network_of(web, "a.org c.org", **ONCE)

    assert core(network) == {"b.org": 2}
    assert ("b.org", "a.org") in edges(network)


def test_excluded_pages_and_share_buttons_are_neither_counted_nor_read():
    cited = "policies.google.com/privacy facebook.com/sharer.php?u=http://b.org google.com/search?q=http://b.org"
    asked = []

    result = result_of({"a.org": cited, "c.org": cited}, "a.org c.org", asked)

    assert set(asked) == {"a.org", "c.org"}
    assert set(result.actors["name"].to_pylist()) == {"a.org", "c.org"}
    reasons = {r for batch in result.batches("citations") for r in batch["dropped"].to_pylist()}
    assert reasons == {"excluded by google.com", "share button"}


def test_no_exclusion_removes_a_starting_point():
    web = {
        "drupal.org": "/more",
        "drupal.org/more": "x.org",
        "a.org": "drupal.org x.org",
        "b.org": "drupal.org",
    }

    network = network_of(web, "drupal.org a.org b.org", **ONCE)

    assert core(network) == {"drupal.org": 2, "x.org": 2}


def test_one_video_as_a_starting_point_does_not_admit_its_platform():
    web = {"a.org": "youtube.com/watch?v=2", "b.org": "youtube.com/watch?v=3"}

    assert core(network_of(web, "youtube.com/watch?v=1 a.org b.org", by="site", **ONCE)) == {}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"github.com/un": 2}),
        ({"accounts": True}, {"github.com/un": 2, "x.com/un": 2}),
        ({"declared": (Declared(("x.com/un",)),)}, {"github.com/un": 2, "x.com/un": 2}),
    ],
)
def test_accounts_on_closed_platforms_are_counted_but_go_on_only_when_let(settings, expected):
    web = {"a.org": "twitter.com/UN github.com/un", "b.org": "x.com/un github.com/un"}

    result = result_of(web, "a.org b.org", **ONCE, **settings)

    assert core(view(result)) == expected
    assert column(result.actors, "authority")["x.com/un"] == 2


def test_pages_are_read_breadth_first_in_document_order_up_to_the_cap():
    web = {"a.org": "/2 /report.pdf /gone /1", "a.org/2": "/deep", "a.org/1": "", "b.org": ""}
    asked = []

    network = network_of(web, "a.org b.org", asked, method="interactor", depth=3, max_pages=4)

    assert set(asked) == {"a.org", "a.org/2", "a.org/gone", "a.org/1", "b.org"}
    assert coverage(network) == {"a.org": "capped", "b.org": "read"}


def test_a_frame_is_part_of_its_page():
    web = {
        "a.org": {"frames": ["menu"]},
        "a.org/menu": {"links": "x.org", "frames": ["/"]},
        "b.org": "x.org",
    }

    assert edges(network_of(web, "a.org b.org", depth=1, **ONCE))["a.org", "x.org"] == 1


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        (Outcome.ROBOTS, "refused by robots.txt"),
        (Outcome.BLOCKED, "blocked"),
        (Outcome.HALTED, "blocked"),
        (Outcome.JAVASCRIPT, "needs JavaScript"),
        (Outcome.MISSING, "unreachable"),
        (Outcome.NOT_VISITED, "not visited"),
    ],
)
def test_an_actor_that_cannot_be_read_stays_in_the_core_and_says_why(outcome, expected):
    network = network_of(
        {"a.org": "x.org", "b.org": "x.org", "x.org": outcome}, "a.org b.org", **ONCE
    )

    assert core(network) == {"x.org": 2}
    assert coverage(network)["x.org"] == expected
    assert network.about.passes[1].readable == 0


def test_snowball_admits_a_degree_at_a_time():
    network = network_of(WORKED_EXAMPLE, "b.org c.org", method="snowball", iterations=1, depth=1)

    assert core(network) == {"y.org": 3, "x.org": 2, "b.org": 1, "c.org": 0}
    assert periphery(network) == set()


def test_inter_actor_keeps_only_links_among_the_starting_points():
    network = network_of(WORKED_EXAMPLE, "a.org b.org c.org", method="interactor")

    assert core(network) == {"b.org": 1, "a.org": 0, "c.org": 0}
    assert edges(network) == {("c.org", "b.org"): 1}


def test_heat_and_diversity():
    def aged(days):
        return {"modified": int((NOW - timedelta(days)).timestamp())}

    web = {
        "a.org": aged(90) | {"links": "/new"},
        "a.org/new": aged(0),
        "b.com": aged(30),
        "c.org": "",
    }

    network = network_of(web, "a.org b.com c.org", method="interactor")

    assert (network.heat, network.diversity) == (0.75, 2)
    assert network_of(WORKED_EXAMPLE, "a.org b.org c.org").heat is None
