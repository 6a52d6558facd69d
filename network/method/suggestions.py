"""Mergers that are worth offering."""

import re
from collections import defaultdict

import pyarrow.compute as pc

from . import platforms
from .pages import Outcome
from .result import Result, among, tuples

MIN_PAGES = 2


def own_accounts(result: Result) -> list[tuple[str, str]]:
    """(site, account) wherever just one voice links to an account from every one of its pages."""
    pages = result.select("pages", lambda batch: pc.equal(batch["outcome"], Outcome.READ))
    counts = pages.group_by("actor").aggregate([("page", "count_distinct")])
    read = dict(tuples(counts, "actor", "page_count_distinct"))
    voices = dict(tuples(result.actors.filter(among(result.actors["name"], read)), "name", "voice"))
    edges = result.edges.filter(pc.match_substring(result.edges["target"], "/"))
    owners = defaultdict(list)
    for site, account, weight in tuples(edges, "source", "target", "weight"):
        if weight >= read.get(site, 0) >= MIN_PAGES and _is_account(account):
            owners[account].append(site)
    return sorted(
        (min(sites, key=len), account)
        for account, sites in owners.items()
        if len({voices[site] for site in sites}) == 1
    )


def _is_account(name: str) -> bool:
    return platforms.identify(re.split(r"[/?]", name)[0])[1] is not None
