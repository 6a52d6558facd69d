"""Make visualiser/countries.json.  Usage: make_countries.py WORLD_ATLAS_FOLDER ISO_3166_1_JSON

The outlines are Natural Earth's (public domain), as the npm package world-atlas 2.0.2 has them. The
codes and names are ISO 3166-1's, as Debian's iso-codes has them. The projection is Equal Earth.
"""

import json
import math
import sys
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

Point = tuple[float, float]
RADIUS = 1000
COMMON_NAMES = {
    "GB": ["UK", "Great Britain", "England", "Scotland", "Wales"],
    "NL": ["The Netherlands", "Holland"],
    "CZ": ["Czech Republic"],
    "TR": ["Türkiye"],
    "CI": ["Ivory Coast"],
    "CD": ["Democratic Republic of the Congo"],
}


def project(longitude: float, latitude: float) -> Point:
    a, b, c, d = 1.340264, -0.081106, 0.000893, 0.003796
    t = math.asin(math.sqrt(3) / 2 * math.sin(math.radians(latitude)))
    slope = a + 3 * b * t**2 + 7 * c * t**6 + 9 * d * t**8
    x = 2 * math.sqrt(3) * math.radians(longitude) * math.cos(t) / (3 * slope)
    return RADIUS * x, -RADIUS * (a * t + b * t**3 + c * t**7 + d * t**9)


def countries(path: Path) -> Iterator[tuple[str, str, list[list[Point]]]]:
    """Each country's number, name and rings, from TopoJSON."""
    topology = json.loads(path.read_text())
    (wide, high), (left, bottom) = (topology["transform"][key] for key in ("scale", "translate"))
    steps = (accumulate(arc, lambda a, b: (a[0] + b[0], a[1] + b[1])) for arc in topology["arcs"])
    arcs = [[(x * wide + left, y * high + bottom) for x, y in arc] for arc in steps]

    def ring(numbers: list[int]) -> list[Point]:
        points = [p for n in numbers for p in (arcs[n] if n >= 0 else arcs[~n][::-1])]
        # A ring that crosses the date line stays on its eastern side.
        crosses = any(abs(a[0] - b[0]) > 180 for a, b in pairwise(points))
        return [project(x % 360 if crosses else x, y) for x, y in points]

    for shape in topology["objects"]["countries"]["geometries"]:
        polygons = shape["arcs"] if shape["type"] == "MultiPolygon" else [shape["arcs"]]
        rings = [ring(numbers) for polygon in polygons for numbers in polygon]
        yield shape.get("id", ""), shape["properties"]["name"], rings


def area_and_centre(ring: list[Point]) -> tuple[float, list[int]]:
    sides = [(a, b, a[0] * b[1] - b[0] * a[1]) for a, b in pairwise(ring)]
    twice = sum(cross for _, _, cross in sides) or 1e-9
    centre = [sum((a[n] + b[n]) * cross for a, b, cross in sides) / (3 * twice) for n in (0, 1)]
    return abs(twice), [round(value) for value in centre]


def outline(rings: list[list[Point]]) -> str:
    points = (dict.fromkeys(f"{x:.0f} {y:.0f}" for x, y in ring) for ring in rings)
    return "".join(f"M{' '.join(ring)}z" for ring in points)


atlas = Path(sys.argv[1])
iso = {one["numeric"]: one for one in json.loads(Path(sys.argv[2]).read_text())["3166-1"]}
outlines = {
    n or name: outline(rings) for n, name, rings in countries(atlas / "countries-110m.json")
}
found: dict[str, dict] = {}
for number, name, rings in countries(atlas / "countries-50m.json"):
    one = iso.get(number) or {"alpha_2": "XK" if name == "Kosovo" else name}
    code = one["alpha_2"]
    if code != "AQ" and code not in found:
        names = [one.get(key) for key in ("alpha_3", "name", "common_name", "official_name")]
        found[code] = {
            "names": list(dict.fromkeys(filter(None, [name, *names, *COMMON_NAMES.get(code, [])]))),
            "centre": max(map(area_and_centre, rings))[1],
            "outline": outlines.get(number or name, ""),
        }
lines = [f"{json.dumps(code)}: {json.dumps(found[code])}" for code in sorted(found)]
(Path(__file__).parents[1] / "visualiser/countries.json").write_text(
    "{\n" + ",\n".join(lines) + "\n}\n"
)
