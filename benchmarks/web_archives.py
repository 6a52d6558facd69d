"""From web archives to a network, beside a plain script.

Usage: python -m benchmarks.web_archives WARC [COPIES]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from .commands import run

PLAIN = """
import csv, sys
from collections import Counter
from urllib.parse import urljoin, urlsplit
from lxml import html
from warcio.archiveiterator import ArchiveIterator
edges = Counter()
for name in sys.argv[1:]:
    for record in ArchiveIterator(open(name, "rb")):
        head = record.http_headers
        if record.rec_type != "response" or not head or head.get_statuscode() != "200":
            continue
        is_html = "html" in head.get_header("Content-Type", "")
        if is_html and (body := record.content_stream().read()):
            url = record.rec_headers.get_header("WARC-Target-URI")
            source = urlsplit(url).hostname
            for link in html.fromstring(body).xpath("//a/@href"):
                edges[source, urlsplit(urljoin(url, link)).hostname] += 1
csv.writer(open("plain.csv", "w")).writerows((*ends, weight) for ends, weight in edges.items())
"""
COPIES = int(sys.argv[2]) if sys.argv[2:] else 100

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    files = [shutil.copy(sys.argv[1], folder / f"{number}.warc.gz") for number in range(COPIES)]
    plain, _ = run(folder, *files, program=[sys.executable, "-c", PLAIN])
    ours, megabytes = run(folder, "links", *files, "-o", "edges.csv")
print(
    f"plain {plain:.1f} s, ours {ours:.1f} s and {megabytes} MB: {plain / ours:.2f} times (goal 2)"
)
sys.exit(plain / ours < 2)
