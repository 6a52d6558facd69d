"""Networks of the words that appear in the same posts."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import combinations, islice
from typing import Any, Self

import stop_words

from .errors import InputError
from .graphs import Graph
from .wording import counted, listed

MAX_WORDS = 400
SHORTEST = 3  # letters, unless the user includes it
VOCABULARY = 2_000_000  # words, past which the rarest are forgotten
BATCH = 8192

# The stop lists have Czech and Norwegian under codes that feeds do not use.
_CODES = {"cs": "cz", "no": "nb", "nn": "nb"}
LANGUAGES = {
    code: name.title()
    for code, name in sorted(stop_words.LANGUAGE_MAPPING.items(), key=lambda item: item[1])
}
_MORE_ENGLISH = """
also although always among another around back can come even ever every get gets going got however
just last let like made make many may might much must never next now often one really said say says
see shall since something still take thing things though three today two upon want way well whether
will within without yet"""

_MARKS = "".join(c for c in map(chr, range(0x300, 0x1100)) if unicodedata.category(c)[0] == "M")
_WORD = re.compile(rf"[^\W_][\w{_MARKS}]*(?:['-][\w{_MARKS}]+)*")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_CLITIC = re.compile(r"'s\b|\b(?:[cdjlmnst]|qu|dell|all|nell)'")

Posts = Callable[[], Iterable[tuple[str, str]]]  # gives each post's language and text


@dataclass(frozen=True)
class Choices:
    since: date | None = None
    until: date | None = None
    skip_tag: str = ""  # blogs that have this in a tag are left out
    language: str = ""  # or each blog's own
    size: int = 80
    include: tuple[str, ...] = ()
    only_included: bool = False
    exclude: tuple[str, ...] = ()
    least_posts: int = 2
    neighbours: int = 4  # that each word keeps; 0 for all

    def check(self) -> None:
        problems = {
            "The last day comes before the first.": (self.until or date.max)
            < (self.since or date.min),
            f"A network has 2 to {MAX_WORDS} keywords.": not 2 <= self.size <= MAX_WORDS
            or len(self.include) > MAX_WORDS,
            "To use only the included words, give two or more.": self.only_included
            and len(self.include) < 2,
            f"There are stop words for: {', '.join(LANGUAGES)}.": self.language
            not in ("", *LANGUAGES, *_CODES),
            "An edge needs 1 post or more, and a word 0 neighbours or more.": self.least_posts < 1
            or self.neighbours < 0,
        }
        for message, found in problems.items():
            if found:
                raise InputError(message)

    def describe(self, posts: int) -> list[str]:
        language = LANGUAGES.get(_CODES.get(self.language, self.language), "each blog’s language")
        optional = {
            f"from {self.since}": self.since,
            f"until {self.until}": self.until,
            f"no blogs tagged “{self.skip_tag}”": self.skip_tag,
            f"the {self.size} words that most posts have": not self.only_included,
            f"stop words for {language}": not self.only_included,
            f"including {listed(self.include, most=12)}": self.include,
            f"excluding {listed(self.exclude, most=12)}": self.exclude,
            f"edges of {counted(self.least_posts, 'post')} or more": True,
            f"each word’s {self.neighbours} closest by cosine": self.neighbours,
        }
        return [
            counted(posts, "post"),
            *(words for words, is_chosen in optional.items() if is_chosen),
        ]

    def to_json(self) -> dict[str, Any]:
        return {name: v.isoformat() if isinstance(v, date) else v for name, v in vars(self).items()}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        rebuilt: dict[str, Any] = {
            name: values[name] and date.fromisoformat(values[name]) for name in ("since", "until")
        }
        rebuilt |= {name: tuple(values[name]) for name in ("include", "exclude")}
        return cls(**values | rebuilt)


def words_of(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'")
    text = _ADDRESS.sub(" ", text) if "://" in text or "www." in text else text
    return _WORD.findall(_CLITIC.sub("", text) if "'" in text else text)


def terms(text: str) -> tuple[str, ...]:
    """Words or phrases, apart by lines or commas."""
    return tuple(
        dict.fromkeys(filter(None, (" ".join(words_of(one)) for one in re.split(r"[\n,;]", text))))
    )


@cache
def _stop_words(language: str) -> frozenset[str]:
    code = _CODES.get(language, language)
    code = code if code in LANGUAGES else "en"
    words = [*stop_words.get_stop_words(code), _MORE_ENGLISH * (code == "en")]
    return frozenset(words_of(" ".join(words)))


def _keywords(posts: Posts, choices: Choices) -> Iterator[set[str]]:
    """Each post's. A phrase that is included or excluded takes its words with it."""
    own = sorted(
        (one for one in (*choices.include, *choices.exclude) if " " in one), key=len, reverse=True
    )
    phrases = own and re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, own))})(?!\S)")
    included, excluded = set(choices.include), set(choices.exclude)
    for language, text in posts():
        words = words_of(text)
        if phrases:
            line = " ".join(words)
            words = [*phrases.findall(line), *phrases.sub("", line).split()]
        found = set(words)
        yield (
            found - _stop_words(choices.language or language[:2]) | (found & included)
        ) - excluded


def co_occurrence(posts: Posts, choices: Choices) -> tuple[Graph, int]:
    """The graph, and the number of posts that were read."""
    chosen = {word: number for number, word in enumerate(_chosen(posts, choices))}
    words, wanted, total = list(chosen), set(chosen), 0
    alone, together, stream = Counter[str](), Counter[tuple[str, str]](), _keywords(posts, choices)
    while batch := [found & wanted for found in islice(stream, BATCH)]:
        total += len(batch)
        # A word's posts as the bits of one number, so that a pair is counted in one step.
        bits = {word: bytearray(BATCH // 8) for word in words}
        for place, found in enumerate(batch):
            for word in found:
                bits[word][place >> 3] |= 1 << (place & 7)
        numbers = {word: int.from_bytes(own) for word, own in bits.items()}
        alone.update({word: number.bit_count() for word, number in numbers.items()})
        together.update(
            {(a, b): (numbers[a] & numbers[b]).bit_count() for a, b in combinations(words, 2)}
        )
    graph = Graph()
    for word in filter(alone.get, words):
        graph.add_node(word, word, {"posts": str(alone[word])}, word)
    for pair in _closest(alone, together, choices):
        graph.add_edge(*pair, together[pair], "", directed=False)
    if not graph.nodes:
        raise InputError(
            f"No keywords were found in {counted(total, 'post')}. Choose other dates or words."
        )
    return graph, total


def _chosen(posts: Posts, choices: Choices) -> list[str]:
    counts = Counter[str]()
    for found in () if choices.only_included else _keywords(posts, choices):
        counts.update(found)
        if len(counts) > VOCABULARY:
            counts = Counter(dict(counts.most_common(VOCABULARY // 4)))
    fit = (word for word in counts if len(word) >= SHORTEST and not word[0].isdigit())
    commonest = sorted(fit, key=lambda word: (-counts[word], word))[: choices.size]
    return list(dict.fromkeys([*choices.include, *commonest]))[
        : max(choices.size, len(choices.include))
    ]


def _closest(
    alone: Counter[str], together: Counter[tuple[str, str]], choices: Choices
) -> list[tuple[str, str]]:
    """Common words all meet somewhere, so each keeps only those with which it meets most surely."""
    around = defaultdict(list)
    for pair, posts in together.items():
        if posts >= choices.least_posts:
            for word in pair:
                around[word].append((-posts / math.sqrt(alone[pair[0]] * alone[pair[1]]), pair))
    return sorted(
        {pair for own in around.values() for _, pair in sorted(own)[: choices.neighbours or None]}
    )
