import math
from dataclasses import replace

import pytest
from lxml import etree

from network.method.pages import Outcome
from network.method.tuning import view
from tests.networks import WORKED_EXAMPLE, core, crowd, edges, network_of, periphery
from visualiser.circle import draw_circle_map

HREF = "{http://www.w3.org/1999/xlink}href"


def drawn(network):
    return etree.fromstring(draw_circle_map(network))


def actors(svg):
    return {element.get("data-actor"): element for element in svg.xpath("//*[@data-actor]")}


def words(svg):
    return " ".join(svg.xpath("//*[local-name()='text']/text()"))


@pytest.fixture
def example():
    return network_of(WORKED_EXAMPLE, "a.org b.org c.org", by="site", privilege=True)


def test_the_core_is_on_a_circle_that_touches_the_peripherys_at_the_bottom(example):
    svg = drawn(example)
    outer, inner = (
        [float(circle.get(name)) for name in ("cy", "r")]
        for circle in svg.findall("{*}g/{*}circle")
    )

    assert sum(outer) == pytest.approx(sum(inner), abs=0.2)
    assert outer[1] > inner[1]
    for names, (y, radius) in ((core(example), inner), (periphery(example), outer)):
        for name in names:
            symbol = actors(svg)[name].findall("{*}circle")[-1]
            distance = math.hypot(float(symbol.get("cx")), float(symbol.get("cy")) - y)
            assert distance == pytest.approx(radius, abs=0.3)


def test_size_is_authority_and_starting_points_are_ringed(example):
    circles = {
        name: element.findall("{*}circle") for name, element in actors(drawn(example)).items()
    }

    assert float(circles["y.org"][0].get("r")) / float(
        circles["p.org"][0].get("r")
    ) == pytest.approx(2**0.5, abs=0.03)
    assert {name for name in circles if len(circles[name]) == 2} == {"a.org", "b.org", "c.org"}


def test_every_link_is_an_arrow_in_its_sources_colour():
    network = network_of({"a.gov": "b.com", "b.com": "a.gov"}, "a.gov b.com", method="interactor")

    groups = drawn(network).xpath("//*[@data-source]")

    assert {(g.get("data-source"), g[0].get("data-target")) for g in groups} == set(edges(network))
    assert {g.get("data-source"): g.get("stroke") for g in groups} == {
        "a.gov": "#2a62b8",
        "b.com": "#e8b417",
    }
    assert all(group.get("marker-end") for group in groups)


def test_each_category_has_a_shape_of_its_own():
    starts = "a.gov b.com c.org d.edu e.nl"
    network = network_of(dict.fromkeys(starts.split(), ""), starts, method="interactor")

    def shape(actor):
        corners = [[float(n) for n in p.split(",")] for p in actor[2].get("points", "").split()]
        return len(corners), len({round(x) for x, _ in corners})

    assert len({shape(actor) for actor in actors(drawn(network)).values()}) == 5


def test_by_page_a_name_leads_to_the_most_cited_page_and_an_unread_actor_is_hollow():
    web = {"a.org": "x.org/best", "b.org": "x.org/best", "x.org/best": Outcome.ROBOTS}

    svg = drawn(network_of(web, "a.org b.org", iterations=1))

    assert actors(svg)["x.org"].get(HREF) == "https://x.org/best"
    assert actors(svg)["x.org"][1].get("fill") == "#fff"
    assert "not read" in words(svg)


def test_the_sheet_has_title_legend_date_and_settings_as_text(example):
    text = words(drawn(replace(example, title="A\x01 & <script>B</script>")))

    for part in (
        "A & <script>B</script>",
        "org (7)",
        "1 March 2026",
        "co-link by site, 2 iterations",
    ):
        assert part in text


@pytest.mark.parametrize(("size", "papers"), [(35, ["A4"]), (200, ["A2", "A1"])])
def test_the_sheet_grows_with_the_core(size, papers):
    svg = drawn(crowd(size, outside=20))

    assert svg.get("data-paper") in papers
    assert len(actors(svg)) == size + 20


def test_a_crowded_periphery_shows_its_strongest_and_counts_the_rest():
    network = view(crowd(120).result, 12)

    svg = drawn(network)

    outside = network.ring("periphery").to_pylist()
    shown = [actor["authority"] for actor in outside if actor["name"] in actors(svg)]
    hidden = [actor["authority"] for actor in outside if actor["name"] not in actors(svg)]
    assert min(shown) >= max(hidden)
    assert f"Not drawn: {len(hidden)} weaker peripheral actors" in words(svg)


def test_an_empty_network_has_a_sheet_that_says_so(example):
    assert "No actor is in the core" in words(drawn(view(example.result, 99)))
