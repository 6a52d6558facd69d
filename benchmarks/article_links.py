"""How well a post's own links are told from the rest of its page.

Usage: python -m benchmarks.article_links FOLDER, where FOLDER holds Readability's test pages, each
as `source.html.gz` and `expected.html`.
"""

import sys
from pathlib import Path

from network.formats.articles import article_of
from tests.articles import score, whole_page

for title, choose in (("The article’s body", article_of), ("All of the page", whole_page)):
    precision, recall, f1 = score(Path(sys.argv[1]), choose)
    print(f"{title:<20} precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}")
