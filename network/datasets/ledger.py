"""The account of a cut: every link is either kept or dropped for one reason."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from network.formats.text import printable
from network.method.wording import counted

from . import parts
from .parts import Json, Part, Source
from .selecting import KEPT, Reasons, Selection

SAMPLES = 3
MAX_TWICE = 5000


def draw_up(
    sources: Sequence[Source],
    labelled: Sequence[tuple[Part, Path]],
    reasons: Reasons,
    selection: Selection,
    sites: int,
) -> Json:
    counts: Counter[int] = Counter()
    samples: dict[int, list[Json]] = defaultdict(list)
    site_ids: set[str] = set()
    for part, path in labelled:
        codes, wanted = parts.read(path, "reason")["reason"], dict[int, int]()
        for one in pc.value_counts(codes).to_pylist():
            code = one["values"]
            counts[code] += one["counts"]
            if code != KEPT and len(samples[code]) < SAMPLES:
                places = pc.indices_nonzero(pc.equal(codes, code))[: SAMPLES - len(samples[code])]
                wanted |= dict.fromkeys(places.to_pylist(), code)
        for code, row in zip(
            wanted.values(),
            part.rows(pa.array(wanted), "source", "target") if wanted else (),
            strict=True,
        ):
            samples[code].append(
                row | {end: printable(row[end])[:300] for end in ("source", "target")}
            )
        site_ids.update(*(pc.unique(column).to_pylist() for column in part.read("site").values()))
    contents, words = (
        [source.contents for source in sources],
        {code: why for why, code in reasons.codes.items()},
    )
    files = [file for one in contents for file in one["files"]]
    rows, links = (sum(one[name] for one in contents) for name in ("rows", "links"))
    return {
        "rows": rows,
        "further_links": links - rows,  # in cells that hold several
        "links": links,
        "kept": counts.pop(KEPT, 0),
        "dropped": [
            {"reason": words[code], "links": number, "samples": samples[code]}
            for code, number in sorted(counts.items(), key=lambda item: (-item[1], words[item[0]]))
        ],
        **{
            f"{kind}s": sum(one["kinds"].get(kind, 0) for one in contents)
            for kind in ("anchor", "embed")
        },
        "sites": len(site_ids - {""}) or sites,
        "harvests": len(selection.harvests),
        "sites_harvested_twice": len({one["site"] for one in selection.twice}),
        "twice": selection.twice[:MAX_TWICE],
        "captures": dict(
            sum((Counter(file.get("captures", {})) for file in files), Counter[str]())
        ),
        "notes": [f"{file['name']}: {note}" for file in files for note in file["notes"]],
        "reasons": reasons.codes,
    }


def in_words(ledger: Json) -> Iterator[str]:
    yield from ledger["notes"]
    if ledger["captures"]:
        yield "Captures: " + ", ".join(
            f"{n:,} {outcome}" for outcome, n in ledger["captures"].items()
        )
    yield f"{ledger['rows']:>13,}  rows read"
    if ledger["further_links"]:
        yield f"{ledger['further_links']:>+13,}  further links, in cells that hold several"
    yield f"{ledger['kept']:>13,}  kept"
    for one in ledger["dropped"]:
        row = one["samples"][0]
        yield f"{one['links']:>13,}  dropped: {one['reason']}"
        ends = f"{row['source'][:60]!r} to {row['target'][:60]!r}"
        yield f"{'':>17}such as {row['file']}, line {row['line']}: {ends}"
    things = (
        counted(ledger[f"{noun}s"], noun)
        for noun in ("anchor", "embed", "site", "harvest")
        if ledger[f"{noun}s"]
    )
    yield f"In all: {', '.join(things) or 'nothing'}."
    for one in ledger["twice"][:10]:
        harvests = ", ".join(
            f"{name!r} ({counted(rows, 'row')})" for name, rows, _ in one["harvests"]
        )
        yield f"Harvested more than once: {one['site']!r}, the larger first: {harvests}"
    if len(ledger["twice"]) > 10:
        yield f"Such sites in all: {ledger['sites_harvested_twice']:,}. See the ledger’s page."
