"""A revisit record says that a page was as in another record. It gets that record's links."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from network.formats.html import resolved
from network.formats.link_rows import with_origins
from network.method.columns import whole
from network.method.result import tuples
from network.method.wording import counted

from . import database, parts
from .parts import Json

UNRESOLVED = "revisit"
RESOLVED_CAPTURES = "revisits.captures"

# By digest, at the same address if there is a choice. With no digest, the page as last seen.
_PAIRS = f"""
WITH captures AS (FROM read_parquet($files)),
revisits AS (FROM captures WHERE outcome = '{UNRESOLVED}'),
originals AS (FROM captures WHERE outcome NOT IN ('{UNRESOLVED}', 'missing', 'unreachable')),
by_digest AS (FROM originals WHERE digest <> '' AND outcome <> 'redirect'
              QUALIFY row_number() OVER (PARTITION BY digest ORDER BY date, file, line) = 1),
pairs AS (
    SELECT r, o, 1 AS choice FROM revisits r JOIN originals o
        ON r.original = o.source
        AND (r.digest = o.digest AND r.digest <> '' OR r.digest = '' AND o.date <= r.date)
    UNION ALL SELECT r, o, 2 FROM revisits r JOIN by_digest o ON r.digest = o.digest)
SELECT r.file, r.line, r.source, r.date, o.outcome, o.detail, o.redirect,
       CASE WHEN o.base = o.source THEN r.source ELSE o.base END AS base,
       o.frames, o.title, o.modified,
       o.file AS from_file, o.line AS from_line, o.base AS from_base
FROM pairs
QUALIFY row_number() OVER (PARTITION BY r.file, r.line
                           ORDER BY choice, o.date DESC, o.file, o.line) = 1
ORDER BY r.file, r.line
"""


def resolve(files: dict[int, Json], folder: Path) -> None:
    """Add parts to the files that hold revisits, whichever file holds the originals."""
    if not any(file["captures"].get(UNRESOLVED) for file in files.values()):
        return
    with database.connection(folder) as query:
        paths = [str(folder / f"{number}.captures") for number in files]
        pairs = query.sql(_PAIRS, params={"files": paths}).to_arrow_table()
    parts.write(folder / RESOLVED_CAPTURES, pairs)
    originals = {number: [part["name"] for part in file["parts"]] for number, file in files.items()}
    for number, file in files.items():
        own = pairs.filter(pc.equal(pairs["file"], number))
        for other in pc.unique(own["from_file"]).to_pylist():
            for name in originals[other]:
                copies = _copies(folder / name, own.filter(pc.equal(own["from_file"], other)))
                if len(copies):
                    file["parts"].append(
                        parts.write_links(folder / f"{number}-from-{name}", copies)
                    )
        if lost := file["captures"].pop(UNRESOLVED, 0) - len(own):
            file["notes"].append(
                f"{counted(lost, 'revisit record')} could not be resolved: "
                "the original is in none of these files."
            )
        file["captures"] |= {"revisited": len(own)} if len(own) else {}


def _copies(path: Path, pairs: pa.Table) -> pa.Table:
    links = pa.table(parts.read(path, "line", "kind", "target", "written", "text"))
    places = pa.table({"from_line": links["line"], "place": pa.arange(0, len(links))})
    wanted = pairs.select(["from_line", "line", "source", "date", "base", "from_base"])
    joined = wanted.join(places, "from_line", join_type="inner").sort_by(
        [("line", "ascending"), ("place", "ascending")]
    )
    links = links.take(joined["place"])
    columns = {name: whole(joined[name]) for name in ("line", "source", "date")}
    columns |= {name: whole(links[name]) for name in ("kind", "target", "written", "text")}
    # The same page at another address has other relative links.
    is_elsewhere = whole(pc.not_equal(joined["base"], joined["from_base"]))
    elsewhere = pa.table({"written": links["written"], "base": joined["base"]}).filter(is_elsewhere)
    targets = pa.array(
        [resolved(*pair) for pair in tuples(elsewhere, "written", "base")], pa.string()
    )
    columns["target"] = pc.replace_with_mask(columns["target"], is_elsewhere, targets)
    return with_origins(columns)
