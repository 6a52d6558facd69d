"""`Naming` for millions of addresses, with no rule written a second time.

The rules treat all hosts alike whose first label they do not mention. So that label is replaced by
a stand-in, the rule runs once for each distinct pattern, and the label is put back in its answer.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from . import domains, rulebook
from .actors import Actor
from .columns import before_slash, is_any, unified
from .naming import WHOLE, Named, Naming
from .origins import AS_WRITTEN
from .parallel import in_parallel
from .result import marked

STAND_IN = "qzqzqzqz"
# Rules tell labels of up to five letters apart by their shape, as in `fr-ca.facebook.com`.
_LABEL = r"^(?:[a-vyz][a-z0-9-]|w[a-vx-z0-9-]|x[a-mo-z0-9-])[a-z0-9-]{4,61}$"  # no `ww` or `xn`
_HEAD = r"^(?i:www\d*)$"
_UNUSUAL = rf"(?i)xn--|{STAND_IN}|[^ -~]"
# Paths in which later segments can undo earlier ones.
_UNSAFE_TO_CUT = r"/\.|\\|%2[eE]|\(|[\t\r\n]|^https?://.*//"
_SLICE = 100_000


class Patterns(NamedTuple):
    named: list[Named]  # for each distinct pattern
    places: pa.Array  # of each text's pattern among those
    labels: pa.Array

    def fill(self, answer: Callable[[Actor], str]) -> pa.Array:
        """Null for a text with no actor."""
        parts = [
            answer(one.actor).partition(STAND_IN) if one.actor else (None,) * 3
            for one in self.named
        ]
        before, held, after = (pa.array([part[n] for part in parts], pa.string()) for n in range(3))
        labels = pc.if_else(pc.not_equal(held, "").take(self.places), self.labels, "")
        return pc.binary_join_element_wise(
            before.take(self.places), labels, after.take(self.places), ""
        )

    def take(self, answer: Callable[[Named], object], kind: pa.DataType) -> pa.Array:
        return pa.array(list(map(answer, self.named)), kind).take(self.places)


class BulkNaming:
    """Gives actors numbers from 0, the declared ones first, and reasons numbers from -1 down."""

    def __init__(self, naming: Naming) -> None:
        self.naming = naming
        self.names = pa.array(list(naming.rule.declared), pa.string())
        self.reasons: dict[str, int] = {}
        rules = [domains.rules_text(), repr(rulebook.copy()), *(p.host for p in naming.prefixes)]
        self._mentioned = pa.array(
            set(re.findall(r"[a-z0-9-]{6,}", " ".join(rules).lower())), pa.string()
        )

    def _patterns(self, texts: pa.Array, read: Callable[[str], str] = str) -> Patterns:
        slices = (texts[start : start + _SLICE] for start in range(0, len(texts) or 1, _SLICE))
        patterns, labels = map(
            pa.concat_arrays, zip(*in_parallel(self._split, slices), strict=True)
        )
        distinct = patterns.dictionary_encode()
        named = [self.naming.name(read(text)) for text in distinct.dictionary.to_pylist()]
        return Patterns(named, distinct.indices, labels)

    def _split(self, texts: pa.Array) -> tuple[pa.Array, pa.Array]:
        """Each text's pattern, and the label that was taken out of it."""
        parts = pc.split_pattern(texts, ".", max_splits=3)
        places, lasts = parts.offsets[:-1], pc.subtract(parts.offsets[1:], pa.scalar(1, pa.int32()))
        for head in (f"^{AS_WRITTEN}$", _HEAD):
            is_head = pc.match_substring_regex(parts.values.take(places), head)
            places = pc.min_element_wise(pc.add(places, is_head.cast(pa.int32())), lasts)
        labels = parts.values.take(places)
        is_ordinary = pc.and_(pc.match_substring_regex(labels, _LABEL), pc.less(places, lasts))
        is_ordinary = pc.and_(is_ordinary, pc.less(pc.binary_length(texts), 200))
        for is_special in (
            pc.is_in(labels, self._mentioned),
            pc.match_substring_regex(texts, _UNUSUAL),
        ):
            is_ordinary = pc.and_not(is_ordinary, is_special)
        is_label = marked(places.filter(is_ordinary), len(parts.values))
        patterns = pa.ListArray.from_arrays(
            parts.offsets, pc.if_else(is_label, STAND_IN, parts.values)
        )
        return pc.binary_join(patterns, "."), pc.if_else(is_ordinary, labels, STAND_IN)

    def number(
        self, columns: Sequence[pa.Array], read: Callable[[str], str] = str
    ) -> list[tuple[pa.Array, pa.Array]]:
        """For each column of texts: their numbers, and how much of a path could change those.

        `read` makes an address of a text.
        """
        texts, places = unified(columns)
        found = self._patterns(texts, read)
        reasons = found.take(
            lambda one: None if one.actor else self._reason(one.reason), pa.int32()
        )
        known = pa.concat_arrays(
            [self.names, found.fill(lambda actor: actor.name)]
        ).dictionary_encode()
        numbers, self.names = (
            pc.coalesce(known.indices[len(self.names) :], reasons),
            known.dictionary,
        )
        depths = found.take(lambda one: one.depth, pa.int8())
        return [(numbers.take(some), depths.take(some)) for some in places]

    def _reason(self, words: str) -> int:
        return self.reasons.setdefault(words, -1 - len(self.reasons))

    def describe(self, names: pa.Array) -> dict[str, pa.Array]:
        """The voice, home and category of actors."""
        found, category = self._patterns(names, "http://".__add__), self.naming.rule.category
        # A domain such as `twitter.com` is, as an address, another actor's.
        is_itself = pc.equal(found.fill(lambda actor: actor.name), names).fill_null(False)
        return {
            "voice": pc.if_else(is_itself, found.fill(lambda actor: actor.voice), names),
            "home": found.fill(
                lambda actor: f"http://{actor.home}{'/' * ('/' not in actor.home)}"
            ).fill_null(""),
            "category": found.take(
                lambda one: category(one.actor) if one.actor else "other", pa.string()
            ),
        }


def stems(addresses: pa.Array, depths: pa.Array) -> pa.Array:
    """Addresses without the segments that cannot matter."""
    is_plain = pc.match_substring_regex(addresses, "^https?://[^/]")
    is_plain = pc.and_not(is_plain, pc.match_substring_regex(addresses, _UNSAFE_TO_CUT))
    for depth in set(pc.unique(depths).to_pylist()) - {WHOLE}:
        if is_any(here := pc.and_(is_plain, pc.equal(depths, depth))):
            addresses = pc.if_else(here, before_slash(addresses, 3 + depth), addresses)
    return addresses
