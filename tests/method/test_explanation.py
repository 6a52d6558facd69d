from dataclasses import replace

import pytest

from network.method import measures
from network.method.curation import curate
from network.method.decisions import Decision, Kind
from network.method.explanation import explain
from network.method.pages import Outcome
from network.method.paragraph import methods_paragraph
from network.method.tuning import view
from tests.networks import network_of, result_of

BOTH = "top.org low.org shut.org gone.org twin.org x.com/un adobe.com/reader"
WEB = {
    "a.org": f"/1 {BOTH} once.org apart.org/1 cut.org",
    "a.org/1": BOTH,
    "b.org": f"{BOTH} apart.org/2 cut.org",
    "c.org": "top.org shut.org",
    "top.org": "later.org",
    "shut.org": Outcome.BLOCKED,
}
DECISIONS = [Decision(Kind.REMOVE, ("gone.org",)), Decision(Kind.MERGE, ("top.org", "twin.org"))]


@pytest.fixture(scope="module")
def original():
    return result_of(WEB, "a.org b.org c.org", iterations=1, max_actors=5)


@pytest.mark.parametrize(
    ("text", "ring", "reason"),
    [
        ("https://www.top.org/any/page", "core", "meets the threshold of 3"),
        ("low.org", None, "authority of 2 is below the threshold of 3"),
        ("once.org", None, "one citation only, from the voice of a.org"),
        ("apart.org", None, "each at a different page"),
        ("cut.org", None, "cut by the ceiling of 5 actors in iteration 1"),
        ("shut.org", "core", "could not be read (blocked"),
        ("twitter.com/UN", None, "account on a platform"),
        ("adobe.com", None, "3 links to it did not count: excluded by adobe.com/reader"),
        ("later.org", None, "in the last iteration no page that was read cites it"),
        ("gone.org", None, "removed by curation"),
        ("twin.org", "core", "twin.org was merged into top.org"),
        ("stranger.org", None, "No page that the crawl read links to it"),
        ("google.com", None, "also excluded by google.com"),
    ],
)
def test_why_an_actor_is_or_is_not_on_the_map(original, text, ring, reason):
    why = explain(view(curate(original, DECISIONS), 3), original, text)

    assert why.ring == ring
    assert reason in " ".join(why.reasons)


def test_the_methods_paragraph_has_all_that_a_paper_needs(original):
    result = curate(original, DECISIONS)

    paragraph = methods_paragraph(
        view(replace(result, about=replace(result.about, version="9.9")), 3)
    )

    for part in (
        "on 1 March 2026 with Issue Crawler 9.9",
        "co-link by page, 1 iteration, depth 2",
        "cut 1 in iteration 1",
        "Of 6 actors visited, 4 could be read",
        "blocked: 1",
        "removed gone.org; merged twin.org into top.org",
        "threshold of 3, the network has 2 actors in its core",
        "https://a.org/, https://b.org/ and https://c.org/",
    ):
        assert part in paragraph


def test_measures_of_two_triangles_and_a_bridge():
    links = {"a": "b", "b": "c", "c": "ad", "d": "e", "e": "f", "f": "d"}
    web = {
        f"{source}.org": " ".join(f"{t}.org" for t in targets) for source, targets in links.items()
    }
    network = network_of(web, " ".join(web), method="interactor")

    def by_letter(values):
        return dict(
            zip((name[0] for name in network.actors["name"].to_pylist()), values, strict=True)
        )

    assert by_letter(measures.degrees(network, "source").to_pylist()) == dict.fromkeys(
        "abdef", 1
    ) | {"c": 2}
    assert by_letter(measures.betweenness(network)) == {
        "a": 1,
        "b": 4,
        "c": 7,
        "d": 7,
        "e": 4,
        "f": 1,
    }
    groups = by_letter(measures.communities(network))
    assert groups["a"] == groups["b"] == groups["c"] != groups["d"] == groups["e"] == groups["f"]
