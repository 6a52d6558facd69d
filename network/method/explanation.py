"""Why an actor is, or is not, on the map."""

from collections import Counter
from typing import Any, NamedTuple

import pyarrow.compute as pc

from .addresses import Address, Rejected, parse_typed
from .colink import Fate
from .errors import InputError
from .exclusions import Exclusions
from .lookup import Lookup
from .pages import READABLE, Coverage
from .result import REMOVED, Result, Role, tuples
from .tuning import Network
from .wording import counted, listed


class Explanation(NamedTuple):
    name: str
    ring: str | None
    reasons: list[str]
    is_known: bool = False  # whether the result has such an actor


def explain(network: Network, original: Result, text: str) -> Explanation:
    """`original` is the network's result before curation."""
    lookup, before = Lookup(network.result), Lookup(original).find(text)
    if not (name := lookup.find(text)):
        if before:
            return Explanation(before, None, ["It was removed by curation, which can be undone."])
        return _unknown(network, lookup, text)
    actor = network.result.actor(name) or {}
    ring = dict(
        tuples(network.actors.filter(pc.equal(network.actors["name"], name)), "name", "ring")
    )
    reasons = _standing(network, actor, is_drawn=bool(ring))
    if before and before != name and network.about.moves.get(before) == name:
        reasons.insert(0, f"{before} was merged into {name}.")
    if actor["coverage"] not in (*READABLE, Coverage.NOT_VISITED, ""):
        cause = ": ".join(filter(None, (actor["coverage"], actor["coverage_detail"])))
        reasons.append(f"It could not be read ({cause}), so its own links are unknown.")
    return Explanation(name, ring.get(name), reasons, is_known=True)


def _standing(network: Network, actor: dict[str, Any], *, is_drawn: bool) -> list[str]:
    authority, threshold = actor["authority"], network.threshold
    if actor["role"] == Role.CORE and authority >= threshold:
        return [
            f"Its authority of {authority} meets the threshold of {threshold}: it is in the core."
        ]
    reasons = [_why_not_core(network, actor)]
    if actor["role"] == Role.PROSPECT:
        citing = counted(actor["citing_actors"], "actor")
        reasons.append(f"It is a prospect: cited by {citing} in all, and never read.")
    elif not is_drawn:
        reasons.append("It has no link to or from the core, so it is not in the periphery either.")
    return reasons


def _why_not_core(network: Network, actor: dict[str, Any]) -> str:
    result, name, authority = network.result, actor["name"], actor["authority"]
    if actor["role"] == Role.CORE:
        return f"Its authority of {authority} is below the threshold of {network.threshold}."
    if result.about.has_voices and "rankings" not in result.evidence:
        return f"It is not in the core. Its authority is {authority}."
    rankings = result.select("rankings", lambda batch: pc.equal(batch["actor"], name))
    fates = dict(tuples(rankings, "iteration", "fate"))
    last, settings = len(result.about.passes) - 1, result.about.settings
    if Fate.ACCOUNT in fates.values():
        return (
            "It is an account on a platform that crawlers cannot read. It was counted, but goes on "
            "only if it is declared as an actor or social accounts are let on."
        )
    if settings and fates and fates[max(fates)] == Fate.CUT:
        ceiling = counted(settings.max_actors, "actor")
        return f"It was cut by the ceiling of {ceiling} in iteration {max(fates)}."
    if not result.about.is_colink:
        return (
            "It links to the core, and is not part of it."
            if not last > 0
            else "No degree admitted it."
        )
    earlier = f"Iteration {max(fates)} kept it, but" if fates and max(fates) < last else ""
    cause = _citations(result, name, authority)
    return f"{earlier or 'It is no co-link:'} in the last iteration {cause}"


def _citations(result: Result, name: str, authority: int) -> str:
    rows = result.select("citations", lambda batch: pc.equal(batch["target"], name))
    rows = rows.filter(pc.and_(pc.equal(rows["dropped"], ""), pc.is_valid(rows["voice"])))
    votes = rows.filter(pc.not_equal(rows["voice"], rows["target_voice"]))
    who = listed(sorted(set(votes["source"].to_pylist())))
    voices = len(pc.unique(votes["voice"]))
    if authority >= result.about.least_threshold:
        return "it has its authority only through curation, which admits nobody new."
    if voices > 1:
        return f"{who} cite it, but each at a different page. By site it would be a co-link."
    if voices:
        return f"it has one citation only, from the voice of {who}, and it needs two."
    if len(rows):
        return "only its own domain cites it, which gives no authority."
    return "no page that was read cites it."


def _unknown(network: Network, lookup: Lookup, text: str) -> Explanation:
    try:
        address = parse_typed(text)
    except Rejected as reason:
        raise InputError(
            f"No actor has this name, and it is no address either: {reason}."
        ) from None
    name = lookup.ruled(address).name
    rows = network.result.select("citations", lambda batch: pc.equal(batch["target"], name))
    reasons = [
        f"{counted(number, 'link')} to it did not count: {rule}."
        for rule, number in Counter(rows["dropped"].to_pylist()).most_common()
        if rule not in ("", REMOVED)
    ]
    return Explanation(name, None, reasons or _never_cited(network, lookup, address))


def _never_cited(network: Network, lookup: Lookup, address: Address) -> list[str]:
    about, actors = network.about, network.result.actors
    if about.source == "dataset":
        return ["No link that the recipe kept leads to it or from it. Its trace shows more."]
    if about.source == "words":
        return ["It is not among the keywords."]
    if network.is_upload or about.source == "upload" or not about.settings:
        return ["It is not in the uploaded file."]
    if "pages" not in network.result.evidence:
        return ["It is not in this network."]
    reasons = ["No page that the crawl read links to it."]
    if rules := Exclusions(about.settings.exclusions).covering(address, lookup.ruled(address)):
        reasons.append(f"It is also excluded by {rules[0]}.")
    visited = actors["coverage"].filter(pc.not_equal(actors["role"], Role.PROSPECT)).to_pylist()
    if unread := sum(coverage != Coverage.READ for coverage in visited):
        reasons.append(f"{counted(unread, 'actor')} could not be read in full, and may link to it.")
    return reasons
