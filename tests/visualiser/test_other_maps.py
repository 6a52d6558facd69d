import math

import pytest
from lxml import etree

from network.formats.uploads import read_network
from network.method.tuning import view
from tests.networks import NOW, crowd
from visualiser import cluster
from visualiser.countries import country_of
from visualiser.look import Look
from visualiser.maps import MAPS


def graph(pairs):
    rows = "\n".join(f"{source},{target}" for source, target in pairs)
    return view(read_network(f"Source,Target\n{rows}".encode(), "g.csv", NOW).result, title="Test")


def drawn(kind, network, **look):
    return etree.fromstring(MAPS[kind](network, Look(**look)))


def words(svg):
    return " ".join(svg.xpath("//*[local-name()='text']/text()"))


CAMPS = [(f"{camp}{n}.org", f"{camp}{m}.org") for camp in "ab" for n in range(6) for m in range(n)]


def test_the_cluster_map_is_the_same_each_time_and_keeps_camps_apart():
    network = graph([*CAMPS, ("a0.org", "b0.org")])

    svg = drawn("cluster", network)

    assert etree.tostring(svg) == etree.tostring(drawn("cluster", network))
    places = {
        a.get("data-actor"): [float(a[1].get(c)) for c in ("cx", "cy")]
        for a in svg.xpath("//*[@data-actor]")
    }
    for name, place in places.items():
        nearest = min(
            (other for other in places if other != name), key=lambda o: math.dist(place, places[o])
        )
        assert nearest[0] == name[0] or name[1] == "0"


def test_colour_by_community():
    svg = drawn("cluster", graph(CAMPS), colour_by="community")

    groups = {(a.get("data-actor")[0], a[1].get("fill")) for a in svg.xpath("//*[@data-actor]")}
    assert len(groups) == len({colour for _, colour in groups}) == 2
    assert "community 1 (6)" in words(svg)


def test_a_large_network_is_drawn_by_its_strongest_part(monkeypatch):
    monkeypatch.setattr(cluster, "MAX_ACTORS", 10)
    network = crowd(30)

    svg = drawn("cluster", network)

    authority = dict(
        zip(*network.actors.select(["name", "authority"]).to_pydict().values(), strict=True)
    )
    assert (
        sorted(authority[name] for name in svg.xpath("//@data-actor"))
        == sorted(authority.values())[-10:]
    )
    assert "Not drawn: 20 weaker actors" in words(svg)


@pytest.mark.parametrize(
    ("home", "tag", "code"),
    [
        ("a.nl", None, "NL"),
        ("a.org.uk", None, "GB"),
        ("a.sg", None, "SG"),
        ("a.org.co", None, "CO"),
        ("a.org", None, None),
        ("a.eu", None, None),
        ("a.io", None, None),
        ("t.me/alice", None, None),
        ("alice.blogspot.nl", None, None),
        ("a.org", "kenya", "KE"),
        ("a.nl", "BE", "BE"),
        ("a.nl", "international", None),
    ],
)
def test_a_country_is_never_guessed(home, tag, code):
    assert (
        country_of({"home": f"https://{home}", "tags": [("Country", tag)] if tag else []}) == code
    )


def test_the_geographic_map_lists_those_without_a_country():
    svg = drawn("geographic", graph([("a.nl", "b.de"), ("c.nl", "b.de"), ("a.nl", "d.org")]))

    assert set(svg.xpath("//@data-actor")) == {"a.nl", "c.nl", "b.de"}
    for part in ("Netherlands (2)", "With no country (1): d.org", "Natural Earth", "uploaded"):
        assert part in words(svg)
    assert "NL to DE: 2 links" in svg.xpath("//*[local-name()='title']/text()")


@pytest.mark.parametrize("kind", MAPS)
@pytest.mark.parametrize("threshold", [0, 9])
def test_every_map_is_self_contained_on_any_paper(kind, threshold):
    svg = drawn(kind, view(graph([("a.nl", "b.de")]).result, threshold), paper="A0")

    assert {svg.get("width"), svg.get("height")} == {"841mm", "1189mm"}
    assert not svg.xpath(
        "//*[local-name()='script' or local-name()='image' or local-name()='style']"
    )
