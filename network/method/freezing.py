"""What of a result the public may see. Whatever is not named here is left out."""

import re
from collections.abc import Collection
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from .actors import Declared
from .errors import InputError
from .result import SCHEMAS, About, Result, Role

MAIL_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")

_ACTORS = ["name", "role", "authority", "citing_pages", "citing_actors", "category", "voice"]
_ACTORS += ["home", "page", "is_start", "entered", "coverage", "pages_read", "pages_asked"]
_ACTORS += ["modified"]
_ABOUT = ["source", "starts", "started", "ended", "version", "least_threshold", "directed"]
_ABOUT += ["passes", "colours", "rules", "weight", "partial"]


def frozen(result: Result, *, tags: Collection[str]) -> Result:
    """With only the chosen tags, and no prospects, pages, citations or log of decisions."""
    actors = result.actors.filter(pc.not_equal(result.actors["role"], Role.PROSPECT))
    if pc.any(pc.match_substring_regex(actors["name"], f"^[^/]*{MAIL_ADDRESS.pattern}")).as_py():
        raise InputError("Some actors are e-mail addresses, and those are never made public.")
    columns = {name: actors[name] for name in _ACTORS}
    columns["label"] = [_without_mail(label) for label in actors["label"].to_pylist()]
    columns["coverage_detail"] = pa.repeat("", len(actors))
    columns["tags"] = [
        [(tag, _without_mail(value)) for tag, value in own if tag in tags]
        for own in actors["tags"].to_pylist()
    ]
    edges = result.edges.filter(pc.is_in(result.edges["target"], actors["name"]))
    return Result(_about(result.about), pa.table(columns, SCHEMAS["actors"]), edges)


def _about(about: About) -> About:
    prefixes = tuple(Declared(actor.prefixes) for actor in about.declared_actors)
    return About(
        **{name: getattr(about, name) for name in _ABOUT},
        settings=about.settings and replace(about.settings, declared=prefixes),
        recipe=list(map(_without_mail, about.recipe)),
        unlisted_decisions=about.decisions,
    )


def _without_mail(text: str) -> str:
    return MAIL_ADDRESS.sub("(address withheld)", text) if "@" in text else text
