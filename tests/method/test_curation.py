import random
from collections import defaultdict

import pytest

from network.method.curation import curate
from network.method.decisions import Decision, Kind
from network.method.suggestions import own_accounts
from network.method.tuning import Tuner, view
from tests.networks import WORKED_EXAMPLE, column, core, crowd, edges, periphery, result_of

ONCE = {"iterations": 1}


def remove(*names):
    return Decision(Kind.REMOVE, names)


def merge(*names):
    return Decision(Kind.MERGE, names)


def split(prefix):
    return Decision(Kind.SPLIT, (prefix,))


def curated(result, *decisions):
    return view(curate(result, decisions))


@pytest.fixture
def example():
    return result_of(WORKED_EXAMPLE, "a.org b.org c.org", by="site", privilege=True)


def test_a_removed_actors_citations_stop_counting(example):
    network = curated(example, remove("y.org"))

    assert core(network) == {"x.org": 2}
    assert periphery(network) == {"a.org", "b.org", "p.org", "q.org"}
    assert column(network.actors, "authority")["p.org"] == 1
    assert core(view(example))["y.org"] == 4


def test_only_the_last_iteration_is_counted_again():
    result = result_of(WORKED_EXAMPLE, "a.org b.org c.org", by="site")

    assert core(curated(result, remove("a.org", "b.org"))) == {"p.org": 2, "q.org": 2}


def test_merged_actors_are_one_voice_and_one_target(example):
    network = curated(example, merge("a.org", "b.org"), merge("p.org", "q.org"))

    assert core(network) == {"y.org": 3, "x.org": 2, "p.org": 2}
    assert edges(network)["a.org", "y.org"] == 2
    assert edges(network)["x.org", "p.org"] == 1
    assert ("p.org", "p.org") not in edges(network)


def test_by_page_the_homes_of_merged_actors_are_one_page():
    web = {"a.org": "s.org", "b.org": "s.org", "c.org": "x.com/s", "d.org": "x.com/s/status/1"}
    result = result_of(web, "a.org b.org c.org d.org", **ONCE)

    assert core(curated(result, merge("s.org", "x.com/s"))) == {"s.org": 3}


def test_merging_admits_no_prospect_but_read_actors_can_be_colinked_together():
    web = {"a.org": "one.org c.org", "b.org": "two.org d.org", "c.org": "", "d.org": ""}
    result = result_of(web, "a.org b.org c.org d.org", **ONCE)

    network = curated(result, merge("one.org", "two.org"), merge("c.org", "d.org"))

    assert core(network) == {"c.org": 2}


def test_a_part_that_is_split_off_has_its_own_pages_voice_and_authority():
    web = {
        "a.org": "/blog /blogger x.org",
        "a.org/blog": "x.org",
        "a.org/blogger": "",
        "b.org": "x.org/news/1",
        "c.org": "x.org/news x.org/about",
        "x.org": "",
    }
    result = result_of(web, "a.org b.org c.org", by="site", **ONCE)

    network = curated(result, split("a.org/blog"), split("x.org/news"))

    assert core(network) == {"x.org": 3, "x.org/news": 2}
    assert edges(network)["a.org/blog", "x.org"] == edges(network)["a.org", "x.org"] == 1
    assert column(network.actors, "pages_read")["a.org"] == 2
    assert column(network.actors, "coverage")["x.org/news"] == "not visited"


def test_decisions_follow_an_actor_that_has_moved_and_skip_one_that_is_gone():
    web = {"a.org": "old.org x.org", "b.org": "old.org x.org", "old.org": "-> new.org"}
    result = result_of(web, "a.org b.org", **ONCE)

    network = curated(
        result, remove("old.org", "absent.org"), split("absent.org/x"), merge("absent.org", "x.org")
    )

    assert core(network) == {"x.org": 2}


def test_names_tags_categories_and_colours(example):
    def describe(**change):
        return Decision(Kind.DESCRIBE, changes={"y.org": change})

    network = curated(
        example,
        describe(label="Why", category="media", tags={"a": "1", "b": "2"}),
        describe(tags={"a": ""}),
        Decision(Kind.COLOUR, changes={"media": "#123456"}),
    )

    first = network.actors.to_pylist()[0]
    assert (first["name"], first["label"], first["tags"]) == ("y.org", "Why", [("b", "2")])
    assert (network.diversity, network.colours["media"]) == (2, "#123456")


@pytest.mark.parametrize("by", ["page", "site"])
@pytest.mark.parametrize("seed", range(10))
def test_a_recount_agrees_with_counting_by_hand(seed, by):
    dice, hosts = random.Random(seed), [f"s{n}.org" for n in range(9)]
    pages = [host + path for host in hosts for path in ("", "/a", "/a/1", "/b")]
    web = {page: " ".join(dice.sample(pages, 5)) for page in pages}
    gone, kept, taken, parent = dice.sample(hosts, 4)
    result = result_of(web, " ".join(pages), by=by, depth=1, **ONCE)

    after = curate(result, [split(f"{parent}/a"), merge(kept, taken), remove(gone)])

    def owner(page):
        host = page.split("/")[0]
        return f"{parent}/a" if page.startswith(f"{parent}/a") else kept if host == taken else host

    voices, linking = defaultdict(set), defaultdict(set)
    for page, cited in [(one, link) for one in pages for link in web[one].split()]:
        source, target = owner(page), owner(cited)
        # Links within an actor were never counted, so a split does not bring them back.
        if gone not in (source, target) and source != target and page[:2] != cited[:2]:
            linking[source, target].add(page)
            voices[target, target if by == "site" or "/" not in cited else cited].add(source)
    authority = dict.fromkeys(map(owner, pages), 0)
    del authority[gone]
    for (target, _), sources in voices.items():
        authority[target] = max(authority[target], len(sources))
    assert column(after.actors, "authority") == authority
    assert {(e["source"], e["target"]): e["weight"] for e in after.edges.to_pylist()} == {
        pair: len(sources) for pair, sources in linking.items()
    }


def test_an_account_is_offered_to_the_one_site_whose_every_page_links_to_it():
    web = {
        "a.org": "/1 x.com/a x.com/famous x.com/once",
        "a.org/1": "x.com/a x.com/famous",
        "b.org": "/1 x.com/famous x.com/a",
        "b.org/1": "x.com/famous",
    }

    assert own_accounts(result_of(web, "a.org b.org")) == [("a.org", "x.com/a")]


def test_the_tuner_offers_thresholds():
    web = {f"s{n}.org": " ".join(["a.org", "b.org", "c.com", "d.gov"][: 4 - n]) for n in range(4)}
    web |= {"s4.org": web["s0.org"]}
    tuner = Tuner(result_of(web, " ".join(web), **ONCE))

    assert [tuple(step) for step in tuner.steps(2)] == [
        (2, 4, ["gov", "com", "org"]),
        (3, 3, ["com", "org"]),
        (4, 2, ["org"]),
        (5, 1, ["org"]),
    ]
    assert [tuner.keeping_diversity(present) for present in (2, 4, 6)] == [2, 5, None]


def test_fit_on_a4_is_the_lowest_threshold_with_35_actors_or_fewer():
    result = crowd(120).result

    fitting = Tuner(result).fitting_a4()

    assert len(core(view(result, fitting))) <= 35 < len(core(view(result, fitting - 1)))
