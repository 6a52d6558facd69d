import pytest

from network.method.actors import Declared
from network.method.pages import Outcome
from tests.networks import column, core, coverage, edges, network_of

ONCE = {"iterations": 1}


def names(network):
    return set(network.result.actors["name"].to_pylist())


@pytest.mark.parametrize(
    ("old", "end", "new"),
    [("a.org", "en.a.org/home", "en.a.org"), ("old.org", "new.org/en", "new.org")],
)
def test_a_moved_actor_is_one_actor_read_where_it_ends(old, end, new):
    web = {old: f"-> {end}", end: f"/more {old}/x", f"{new}/more": "x.org", "b.org": "x.org"}

    network = network_of(web, f"{old} b.org", **ONCE)

    assert edges(network) == {(new, "x.org"): 1, ("b.org", "x.org"): 1}
    assert network.about.moves == {old: new}
    assert column(network.actors, "is_start")[new]


def test_a_move_counts_from_the_pass_that_reveals_it():
    web = {
        "a.org": "old.org p.org q.org",
        "b.org": "old.org p.org q.org",
        "old.org": "-> new.org",
        "new.org": "",
        "p.org": "old.org",
        "q.org": "new.org",
    }

    network = network_of(web, "a.org b.org")

    assert core(network) == {"new.org": 2}
    assert {source for source, _ in edges(network)} == {"a.org", "b.org", "p.org", "q.org"}


def test_only_a_page_that_a_pass_asks_for_reveals_a_move():
    web = {"a.org": "old.org", "b.org": "new.org", "old.org": "-> new.org"}

    assert core(network_of(web, "a.org b.org", **ONCE)) == {}


def test_a_move_in_the_closing_pass_joins_core_actors_under_the_new_name():
    web = {
        "a.org": "old.org new.org",
        "b.org": "old.org new.org",
        "c.org": "old.org",
        "old.org": "-> new.org",
        "new.org": "",
    }

    network = network_of(web, "a.org b.org c.org", **ONCE)

    assert core(network) == {"new.org": 3}
    assert edges(network) == {(f"{name}.org", "new.org"): 1 for name in "abc"}
    assert column(network.actors, "page")["new.org"] == "https://new.org/"


def test_two_names_of_one_actor_are_one_voice():
    web = {"old.org": "-> new.org", "new.org": "x.org"}

    assert core(network_of(web, "old.org new.org", **ONCE)) == {}


def test_a_redirect_out_of_an_actor_is_a_link_to_where_it_ends():
    web = {
        "a.org": "/go/7",
        "a.org/go/7": "-> t.org/1",
        "t.org/1": "-> b.org/x",
        "b.org/x": "z.org",
        "c.org": "b.org/x",
    }

    network = network_of(web, "a.org c.org", **ONCE)

    assert core(network) == {"b.org": 2}
    assert network.about.moves == {}
    assert "t.org" not in names(network)


def test_a_home_that_leads_to_a_deep_page_elsewhere_has_not_moved():
    web = {
        "a.org": "x.org",
        "b.org": "x.org",
        "x.org": "-> big.org/projects/x",
        "big.org/projects/x": "",
    }

    network = network_of(web, "a.org b.org", **ONCE)

    assert core(network) == {"x.org": 2}
    assert network.about.moves == {}


def test_a_starting_point_is_read_where_it_ends():
    web = {
        "old.org/links": "-> new.org/list",
        "new.org/list": "x.org",
        "bit.ly/b": "-> b.org/l",
        "b.org/l": "x.org",
    }

    network = network_of(web, "old.org/links bit.ly/b", **ONCE)

    assert names(network) == {"new.org", "b.org", "x.org"}


def test_a_redirect_within_an_actor_keeps_its_depth_and_is_one_page():
    web = {
        "a.org": "/old /new",
        "a.org/old": "-> a.org/new",
        "a.org/new": "x.org",
        "b.org": "x.org",
    }

    assert edges(network_of(web, "a.org b.org", **ONCE))["a.org", "x.org"] == 1


def test_nothing_renames_a_declared_actor():
    web = {"a.org": "-> new.org", "new.org": "x.org", "b.org": "x.org new.org"}

    network = network_of(web, "a.org b.org", declared=(Declared(("a.org",)),), **ONCE)

    assert names(network) == {"a.org", "b.org", "x.org"}
    assert ("a.org", "x.org") in edges(network)


def test_a_closed_section_or_blog_does_not_become_the_site_that_held_it():
    cited = "uni.edu/lab alice.canalblog.com"
    web = {
        "a.org": cited,
        "b.org": cited,
        "uni.edu/lab": "-> uni.edu",
        "alice.canalblog.com": "-> canalblog.com",
    }

    network = network_of(web, "a.org b.org", declared=(Declared(("uni.edu/lab",)),), **ONCE)

    assert set(core(network)) == set(cited.split())
    assert network.about.moves == {}


@pytest.mark.parametrize(
    ("gate", "expected"),
    [
        ("login.x.org/", "blocked"),
        ("sso.vendor.com/start", "blocked"),
        ("vendor.com/account/sign-in?next=x", "blocked"),
        ("consent.yahoo.com/", "blocked"),
        ("validate.perfdrive.com/", "blocked"),
        ("hugedomains.com/", "unreachable"),
        ("squatter.com", "unreachable"),
    ],
)
def test_gates_and_parking_pages_are_never_a_destination(gate, expected):
    web = {"a.org": "x.org", "b.org": "x.org", "x.org": f"-> {gate}", gate.rstrip("/"): "a.org"}
    web["squatter.com"] = Outcome.PARKED

    network = network_of(web, "a.org b.org", **ONCE)

    assert names(network) == {"a.org", "b.org", "x.org"}
    assert coverage(network)["x.org"] == expected
    assert all(source != "x.org" for source, _ in edges(network))


def test_short_links_are_resolved_with_one_request():
    web = {
        "a.org": "fb.me/x doi.org/10.1/a",
        "b.org": "facebook.com/alice j.org/article",
        "fb.me/x": "-> facebook.com/alice",
        "facebook.com/alice": "-> facebook.com/unsupportedbrowser",
        "doi.org/10.1/a": "-> j.org/article",
    }

    network = network_of(web, "a.org b.org", accounts=True, **ONCE)

    assert core(network) == {"facebook.com/alice": 2, "j.org": 2}


def test_dead_short_links_are_no_actor():
    network = network_of({"a.org": "j.mp/a", "b.org": "j.mp/b"}, "a.org b.org", by="site", **ONCE)

    assert names(network) == {"a.org", "b.org"}


def test_a_loop_ends_as_unreachable():
    web = {"a.org": "-> b.org/x", "b.org/x": "-> a.org", "c.org": ""}

    assert coverage(network_of(web, "a.org c.org"))["a.org"] == "unreachable"
