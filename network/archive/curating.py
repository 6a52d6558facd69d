"""Taking and undoing decisions on a saved network."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction

from network.method.addresses import Rejected, parse_typed
from network.method.decisions import Decision, Kind
from network.method.errors import InputError
from network.method.lookup import Lookup
from network.method.regrouping import Regrouping
from network.method.result import Role, among

from .models import SavedNetwork

Stored = list[dict[str, Any]]


def decide(saved: SavedNetwork, decision: Decision) -> None:
    stored = decision.to_json() | {"id": secrets.token_hex(6)}
    _change(saved, lambda taken: [*taken, stored])


def undo(saved: SavedNetwork, decision_id: str) -> None:
    _change(saved, lambda taken: [one for one in taken if one["id"] != decision_id])


def _change(saved: SavedNetwork, change: Callable[[Stored], Stored]) -> None:
    rows = SavedNetwork.objects.filter(pk=saved.pk)
    # Counting comes first, so that a decision which cannot be applied is never stored.
    saved.decisions = change(saved.decisions)
    saved.recount()
    with transaction.atomic():
        saved.decisions = change(rows.select_for_update().get().decisions)
        rows.update(decisions=saved.decisions, core_size=saved.core_size)


def named(saved: SavedNetwork, texts: Sequence[str]) -> list[str]:
    """The actors that some names or addresses stand for."""
    lookup = Lookup(saved.result)
    found = {text: lookup.find(text) for text in texts}
    if missing := [text for text, name in found.items() if not name]:
        raise InputError(f"This network has no actor “{missing[0][:80]}”.")
    if not found:
        raise InputError("Select one or more actors first.")
    return list(dict.fromkeys(filter(None, found.values())))


def merger(saved: SavedNetwork, names: Sequence[str], *, in_order: bool) -> Decision:
    """Unless the order is meant, the highest-ranked site takes in the others."""
    if len(names) < 2:
        raise InputError("Merging takes two or more different actors.")
    if not in_order:
        actors = saved.result.actors.filter(among(saved.result.actors["name"], names)).to_pylist()
        actors.sort(key=lambda actor: (actor["role"] == Role.PROSPECT, "/" in actor["name"]))
        names = [actor["name"] for actor in actors]
    return Decision(Kind.MERGE, tuple(names))


def split(saved: SavedNetwork, typed: str) -> Decision:
    try:
        prefix = parse_typed(typed).key
    except Rejected as reason:
        raise InputError(f"“{typed[:80]}” is not a prefix: {reason}.") from None
    decision = Decision(Kind.SPLIT, (prefix,))
    if "citations" not in saved.original.evidence:
        how = "Declare the prefix in its recipe." * (saved.source == "dataset")
        raise InputError(
            f"This network came without its pages, so its actors cannot be split. {how}"
        )
    if prefix in Lookup(saved.result).names | Lookup(saved.original).names:
        raise InputError(f"{prefix} is an actor already. Give a longer prefix, or undo its merger.")
    if not Regrouping(saved.original, [decision]).parts:
        raise InputError(
            f"No page under {prefix} was read or cited, so there is nothing to split off."
        )
    return decision
