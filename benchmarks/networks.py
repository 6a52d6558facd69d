"""Tuning, drawing and uploading, over HTTP.  Usage: python -m benchmarks.networks"""

import io
import sys

from network.archive import exports
from network.method.tuning import Network
from tests.installation import Visitor
from tests.networks import crowd

from .served import server, timed


def as_file(network: Network, ending: str) -> tuple[str, bytes]:
    out = io.BytesIO()
    exports.for_file(f".{ending}").write(network, out)
    return f"network.{ending}", out.getvalue()


def measure(visitor: Visitor, network: Network, *, is_large: bool) -> list[bool]:
    print(f"{len(network.actors):,} actors and {len(network.edges):,} edges")
    met = []
    for ending in ("csv", "gexf", "graphml", "xml"):
        file = as_file(network, ending)

        def upload(_: int, file: tuple[str, bytes] = file) -> str:
            return visitor.post("/networks/upload/", files={"file": file}).url

        met.append(timed(f"  upload .{ending} and draw", upload, times=3, goal=3000))
    page, goal = upload(0), 0 if is_large else 100
    met += [
        timed(
            "  move the slider",
            lambda n: visitor.get(f"{page}map.svg?authority={2 + n % 3}"),
            goal=goal,
        ),
        timed(
            "  keep a threshold",
            lambda n: visitor.post(f"{page}tune/", authority=2 + n % 3),
            goal=goal,
        ),
    ]
    for path in ("?map=cluster", "?map=geographic", "tables/actors/", "tables/pages/", "curation/"):
        timed(f"  {path}", lambda _, path=path: visitor.get(page + path))
    names = network.actors["name"].to_pylist()
    timed("  explain an actor", lambda n: visitor.get(f"{page}actor/?name={names[n]}"))
    timed(
        "  remove an actor",
        lambda n: visitor.post(f"{page}curation/decide/", do="remove", actor=names[n]),
    )
    return met


with server() as administrator:
    small = measure(administrator, crowd(200), is_large=False)
    large = measure(administrator, crowd(5000, links=8), is_large=True)
sys.exit(not all(small + large))
