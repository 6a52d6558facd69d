import io
from dataclasses import replace
from datetime import timedelta

import networkx
import pytest
from lxml import etree

from network.formats.timelines import write_dynamic_gexf, write_table
from network.formats.uploads import read_network
from network.method.pages import Outcome
from network.method.timeline import Moment, Timeline
from tests.networks import NOW, WORKED_EXAMPLE, result_of
from visualiser.cluster import draw_cluster_map
from visualiser.look import Look

BEFORE = WORKED_EXAMPLE  # its core is p and q, both cited by x and y
CHANGED = BEFORE | {"x.org": "y.org p.org r.org", "y.org": "p.org q.org r.org"}


def timeline(*webs, threshold=2, step=timedelta(days=7)):
    results = [
        result_of(web, "a.org b.org c.org", by="site", depth=1) if isinstance(web, dict) else web
        for web in webs
    ]
    dated = [
        replace(r, about=replace(r.about, ended=NOW + n * step)) for n, r in enumerate(results)
    ]
    return Timeline(
        "Series", [Moment(r, "Run", f"run {n}") for n, r in enumerate(dated, 1)], threshold
    )


def turns(*webs, **options):
    return {name: turn for name, (turn, _) in timeline(*webs, **options).turns(1).items()}


def test_who_entered_stayed_and_left():
    series = timeline(BEFORE, CHANGED)

    assert series.turns(1) == {
        "r.org": ("entered", "was not cited"),
        "p.org": ("stayed", ""),
        "q.org": ("left", "its authority is 1"),
    }
    assert series.changes[1].stability == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        pytest.param({"x.org": Outcome.BLOCKED}, dict.fromkeys(["p.org", "q.org"], "could not be read"), id="a citer is blocked"),
        pytest.param({"a.org": Outcome.UNREACHABLE}, dict.fromkeys(["p.org", "q.org"], "could not be read"), id="a citer is never reached"),
        pytest.param({"x.org": Outcome.BLOCKED, "y.org": "p.org"}, {"p.org": "could not be read", "q.org": "left"}, id="one vote would not do"),
        pytest.param({"c.org": Outcome.BLOCKED, "x.org": "p.org"}, {"p.org": "stayed", "q.org": "left"}, id="a failure elsewhere is no excuse"),
        pytest.param({"q.org": Outcome.UNREACHABLE}, {"p.org": "stayed", "q.org": "stayed"}, id="down and still cited"),
    ],
)  # fmt: skip
def test_leaving_is_kept_apart_from_not_being_read(changes, expected):
    assert turns(BEFORE, BEFORE | changes) == expected


def test_an_actor_that_comes_back_into_view_has_not_entered():
    series = timeline(BEFORE | {"x.org": Outcome.BLOCKED}, BEFORE)

    assert series.turns(1)["p.org"] == (
        "could not be read before",
        "cited by x.org, which went unread",
    )
    assert series.changes[1].stability is None


def test_an_actor_that_moves_is_the_same_actor():
    moved = BEFORE | {"q.org": "-> new.org", "new.org": ""}

    assert turns(BEFORE, moved) == {"p.org": "stayed", "new.org": "stayed"}


def test_an_uploads_nodes_are_matched_however_they_are_spelled():
    edges = "Source,Target\na,http://www.P.org/index.html\nb,http://www.P.org/index.html\na,s.org\nb,s.org"

    assert turns(BEFORE, read_network(edges.encode(), "n.csv", NOW).result) == {
        "p.org": "stayed",
        "q.org": "left",
        "s.org": "entered",
    }


def written(write, series):
    write(series, out := io.BytesIO())
    return out.getvalue()


def test_the_table_has_each_actor_of_each_run():
    rows = written(write_table, timeline(BEFORE, CHANGED)).decode().splitlines()

    assert "2,run 2,2026-03-08T12:00:00+00:00,q.org,,,,,,left,its authority is 1" in rows
    assert "1,run 1,2026-03-01T12:00:00+00:00,q.org,1,2,core,org,,," in rows


def test_dynamic_gexf_says_when_each_actor_and_edge_is_there():
    graph = networkx.read_gexf(io.BytesIO(written(write_dynamic_gexf, timeline(BEFORE, CHANGED))))

    first, second = ("2026-03-01", "2026-03-07"), ("2026-03-08", "2026-03-08")
    assert [graph.nodes[name]["spells"] for name in ("p.org", "q.org", "r.org")] == [
        [first, second],
        [first],
        [second],
    ]
    assert graph.nodes["p.org"]["authority"] == [(2, *first), (2, *second)]
    assert graph.edges["x.org", "r.org"]["spells"] == [second]


@pytest.mark.parametrize("step", [timedelta(days=1), timedelta(hours=1)])
def test_dynamic_gexf_is_valid(shared_data, step):
    schema = etree.RelaxNG(file=str(shared_data / "schema-gexf/gexf.rng"))

    assert schema.validate(
        etree.fromstring(written(write_dynamic_gexf, timeline(BEFORE, CHANGED, step=step)))
    ), schema.error_log


def test_maps_keep_actors_in_place():
    series = timeline(BEFORE, CHANGED)
    maps = [
        etree.fromstring(draw_cluster_map(run.network, Look(), series.whole)) for run in series.runs
    ]

    places = [
        {
            a.get("data-actor"): (a[-2].get("cx"), a[-2].get("cy"))
            for a in svg.xpath("//*[@data-actor]")
        }
        for svg in maps
    ]
    assert places[0].keys() ^ places[1].keys() == {"q.org", "r.org"}
    assert all(
        places[0][name] == places[1][name] != (None, None) for name in ("p.org", "x.org", "y.org")
    )
    assert len({svg.xpath("//*[@class='map']/@transform")[0] for svg in maps}) == 1
