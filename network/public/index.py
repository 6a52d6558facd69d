"""The tables that searches read, kept in step with the publications."""

import unicodedata
from array import array
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db import connection

from network.formats.text import printable
from network.method.alignment import actor_key
from network.method.result import tuples
from network.method.tuning import Network

from .models import Publication, Roll

MAX_HOST = 300


class Entry(NamedTuple):
    actor: tuple[Any, ...]  # the columns of a `PublicActor`
    ring: str
    authority: int


def folded(text: str) -> str:
    """Without case or accents, which databases each treat in their own way."""
    letters = unicodedata.normalize("NFKD", printable(text).casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def digest(*parts: str) -> int:
    data = "\n".join(parts).encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def entries(network: Network) -> list[Entry]:
    """For the actors on its map."""
    rows = tuples(network.actors, "name", "home", "label", "ring", "authority")
    return [Entry(actor_row(*actor), ring, authority) for *actor, ring, authority in rows]


def actor_row(name: str, home: str, label: str) -> tuple[Any, ...]:
    key, name, label = map(printable, (actor_key(name, home), name, label))
    host = key.partition("/")[0].partition("?")[0][:MAX_HOST]
    return digest(key, name, label), digest(key), key, host, name, label, folded(f"{label} {name}")


def add(publication: Publication, members: list[Entry]) -> None:
    packed = array("q", {entry.actor[1] for entry in members}).tobytes()
    roll = Roll.objects.create(publication=publication, members=packed)
    _insert(
        "public_publicactor",
        "id, digest, key, host, name, label, words",
        sorted(e.actor for e in members),
    )
    rows = ((roll.pk, entry.actor[0], entry.ring, entry.authority) for entry in members)
    _insert("public_appearance", "roll_id, actor_id, ring, authority", rows)


def remove(publication: Publication) -> None:
    """With the actors that no other public network names."""
    for roll in Roll.objects.filter(publication=publication).defer("members"):
        with connection.cursor() as cursor:
            cursor.execute(
                """DELETE FROM public_publicactor WHERE id IN (
                       SELECT actor_id FROM public_appearance own
                       WHERE roll_id = %s AND NOT EXISTS (
                           SELECT 1 FROM public_appearance other
                           WHERE other.actor_id = own.actor_id
                             AND other.roll_id <> own.roll_id))""",
                [roll.pk],
            )
        roll.delete()


def _insert(table: str, columns: str, rows: Iterable[tuple[Any, ...]]) -> None:
    # A network can have 300,000 actors, and the ORM would hold the database for half a minute.
    marks = ", ".join("%s" for _ in columns.split())
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} ({columns}) VALUES ({marks}) ON CONFLICT DO NOTHING", list(rows)
        )
