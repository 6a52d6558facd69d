"""Time every feature through each interface, at its usual size and at ten times that.

Usage: python -m benchmarks.everything [SEED [PART ...]]. A new seed makes other inputs. It fails if
an ordinary page takes over 200 ms, `--help` over 300 ms, or anything grows faster than its input.
"""

import random
import sys
import tempfile
from pathlib import Path

from .bench import Bench
from .features import PARTS

SEED = int(sys.argv[1]) if sys.argv[1:] else random.randrange(10**6)
MOST_GROWTH = 12  # for ten times the input, with room for sorting and for noise

print(f"Seed {SEED}")
runs = []
for scale in (1, 10):
    with tempfile.TemporaryDirectory() as name, Bench(Path(name), scale, SEED) as bench:
        for part in sys.argv[2:] or PARTS:
            print(f"{part} × {scale}", file=sys.stderr)
            PARTS[part](bench)
        runs.append(bench.timings)

faults = 0
print(f"{'':<60}{'usual: ms':>10}{'MB':>6}{'× 10: ms':>11}{'first':>8}{'MB':>6}")
for (interface, what), small in runs[0].items():
    large = runs[1][interface, what]
    is_slow = small.goal and max(small.ms, large.ms) > small.goal
    fault = "too slow" if is_slow else "grows" if large.ms > MOST_GROWTH * max(small.ms, 20) else ""
    faults += bool(fault)
    print(
        f"{interface:<8}{what[:51]:<52}{small.ms:>10,.0f}{small.megabytes:>6}"
        f"{large.ms:>11,.0f}{large.first:>8,.0f}{large.megabytes:>6}  {fault}"
    )
sys.exit(bool(faults))
