import pytest

from network.method.errors import InputError
from network.method.keywords import Choices, co_occurrence, terms, words_of

POSTS = [
    ("en", "The barrage’s turbines and the sea level, http://b.org/turbines 2020"),
    ("en-gb", "Turbines at sea level. The BARRAGE! The barrage!"),
    ("nl", "De barrage en het slik van de EU"),
    ("en", "Slik, slik and a barrage in the EU"),
]


def network(**choices):
    graph, total = co_occurrence(lambda: POSTS, Choices(**choices))
    assert total == 4 and not (graph.directed and graph.weights(graph.names()))
    return {word: int(own["posts"]) for word, (_, own) in graph.nodes.items()}, dict(
        graph.weights(graph.names())
    )


def test_words_are_counted_once_a_post_without_each_languages_stop_words():
    words, edges = network(neighbours=0)

    assert words == {"barrage": 4, "level": 2, "sea": 2, "slik": 2, "turbines": 2}
    assert edges["barrage", "slik"] == 2 and ("sea", "slik") not in edges and len(edges) == 7


def test_included_words_and_phrases_come_first_and_excluded_ones_never():
    words, edges = network(include=terms("Sea  level, EU\nthe"), exclude=("slik",), size=4)

    assert words == {"sea level": 2, "eu": 2, "the": 3, "barrage": 4}
    assert edges["barrage", "sea level"] == 2


def test_each_word_keeps_its_closest():
    assert set(network(neighbours=1)[1]) == {
        ("barrage", "level"),
        ("barrage", "slik"),
        ("level", "sea"),
        ("level", "turbines"),
    }


def test_words_in_other_scripts_stay_whole():
    assert words_of("L’état, हिन्दी, Cafe\u0301 co-link") == ["état", "हिन्दी", "café", "co-link"]


def test_no_keywords_is_an_error():
    with pytest.raises(InputError, match="No keywords were found in 4 posts"):
        network(include=("a1", "a2"), only_included=True)
