"""A whole installation as one tar file, which either database can be filled from.

It holds `manifest.json`, then the data directory's files under `files/`, then each table as Parquet
under `tables/`.
"""

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
# What of the data directory is state. The rest is the database, locks and scraps.
KEPT = ("secret-key", "results", "datasets", "cuts", "blogs")
