"""Finding public networks, and the actors in them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import Count, Max, Q, QuerySet

from network.method.actors import ActorRule, Kind
from network.method.alignment import actor_key
from network.method.graphs import web_address
from network.method.prefixes import above
from network.method.result import tuples
from network.method.tuning import CORE
from network.method.wrappers import unwrap

from .index import MAX_HOST, digest, folded
from .models import Appearance, PublicActor, Publication, Roll

MAX_TERMS = 20
COMPANIONS = 30

_RULE = ActorRule()


class Found:
    """Networks for a pager, which would otherwise search once to count and once to list."""

    def __init__(self, networks: QuerySet[Publication]) -> None:
        self._keys = list(networks.order_by("-dated", "key").values_list("key", flat=True))

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, page: slice) -> list[Publication]:
        found = Publication.objects.filter(key__in=self._keys[page]).defer("words")
        return list(found.order_by("-dated", "key"))


@dataclass(frozen=True)
class Search:
    """A network must fit every part that is given."""

    only_atlas: bool = False
    since: date | None = None
    until: date | None = None
    urls: Sequence[str] = field(default_factory=list)
    organisations: Sequence[str] = field(default_factory=list)
    keywords: str = ""
    any_actor: bool = False  # one of the addresses and organisations is enough

    def networks(self) -> Found:
        """The newest first."""
        found = (
            Publication.objects.filter(in_atlas=True)
            if self.only_atlas
            else Publication.objects.all()
        )
        if self.since:
            found = found.filter(dated__gte=datetime.combine(self.since, time.min, UTC))
        if self.until:
            found = found.filter(dated__lte=datetime.combine(self.until, time.max, UTC))
        for word in folded(self.keywords).split()[:MAX_TERMS]:
            found = found.filter(words__contains=word)
        wanted = [
            *map(at_address, self.urls),
            *(Q(words__contains=folded(n)) for n in self.organisations),
        ]
        for actors in [Q(*wanted, _connector=Q.OR)] if wanted and self.any_actor else wanted:
            found = found.filter(roll__in=_appearances(actors).values("roll"))
        return Found(found)


def at_address(text: str) -> Q:
    """The actors that hold a page, and those that lie under it. Other text is an actor's name."""
    if not (typed := web_address(text)):
        return Q(digest=digest(text))
    address = unwrap(typed)
    key, actor = actor_key(address.url), _RULE.actor(address)
    holding = Q(digest__in=[digest(p) for p in above(address) if len(p) >= len(actor.home)])
    if actor.kind is Kind.PLATFORM:
        return holding
    return holding | Q(host=address.host[:MAX_HOST], key__startswith=f"{key}/")


def _appearances(actors: Q) -> QuerySet[Appearance]:
    return Appearance.objects.filter(actor__in=PublicActor.objects.filter(actors))


class Companion(NamedTuple):
    key: str
    label: str
    networks: int


class Presence:
    """Where some actors appear."""

    def __init__(self, urls: Sequence[str]) -> None:
        self._wanted = {url: at_address(url) for url in urls}
        self._anyone = Q(*self._wanted.values(), _connector=Q.OR)
        self.networks = Search(urls=urls, any_actor=True).networks()

    def summaries(self) -> list[dict[str, Any]]:
        figures = {
            "networks": Count("roll", distinct=True),
            "core": Count("roll", distinct=True, filter=Q(ring=CORE)),
            "highest": Max("authority"),
        }
        return [
            {"url": url} | _appearances(actors).aggregate(**figures)
            for url, actors in self._wanted.items()
        ]

    def in_each(self, publications: Sequence[Publication]) -> dict[str, list[dict[str, Any]]]:
        """By publication's key, the appearances of the actors in it."""
        rolls = Roll.objects.filter(publication__in=[one.key for one in publications])
        rows = (
            _appearances(self._anyone).filter(roll__in=rolls).order_by("-authority", "actor__name")
        )
        found = defaultdict(list)
        for key, *values in rows.values_list(
            "roll__publication", "actor__name", "ring", "authority"
        ):
            found[key].append(dict(zip(("name", "ring", "authority"), values, strict=True)))
        return found

    def companions(self) -> list[Companion]:
        """The actors that are most often in the same networks."""
        rolls = Roll.objects.filter(pk__in=_appearances(self._anyone).values("roll"))
        packed = b"".join(rolls.values_list("members", flat=True))
        members = pa.Array.from_buffers(pa.int64(), len(packed) // 8, [None, pa.py_buffer(packed)])
        own = pa.array(
            PublicActor.objects.filter(self._anyone).values_list("digest", flat=True), pa.int64()
        )
        counts = pa.table({"digest": members}).group_by("digest").aggregate([([], "count_all")])
        counts = counts.filter(pc.invert(pc.is_in(counts["digest"], own)))
        order = [("count_all", "descending"), ("digest", "ascending")]
        most = dict(
            tuples(
                counts.take(pc.select_k_unstable(counts, COMPANIONS, order)), "digest", "count_all"
            )
        )
        named = (
            PublicActor.objects.filter(digest__in=most)
            .values_list("digest", "key")
            .annotate(Max("label"))
        )
        found = (Companion(key, label, most[number]) for number, key, label in named)
        return sorted(found, key=lambda one: (-one.networks, one.key))
