"""Locate a network and save its map.  Usage: python crawl.py FILE_WITH_LINKS"""

import os
import sys
import time
from pathlib import Path

import requests


def call(method: str, path: str, **body: object) -> requests.Response:
    url = f"{os.environ['SITE']}/api{path}"
    headers = {"Authorization": f"Bearer {os.environ['TOKEN']}"}
    response = requests.request(method, url, json=body or None, headers=headers, timeout=60)
    if not response.ok:
        sys.exit(response.json()["detail"])
    return response


starts = call("POST", "/harvest", text=Path(sys.argv[1]).read_text()).json()["urls"]
job = call("POST", "/crawls", starts=starts, title="My issue").json()
while job["state"] in ("queued", "running"):
    time.sleep(1)
    job = call("GET", f"/jobs/{job['id']}").json()
if job["state"] != "done":
    sys.exit(f"The crawl ended as {job['state']}. {job['error']}")

network = call("PATCH", f"/networks/{job['network']}", threshold=2).json()
print(network["core_size"], "actors in the core")
for ending in ("svg", "csv"):
    export = call("GET", f"/networks/{network['id']}/export/{ending}")
    Path(f"network.{ending}").write_bytes(export.content)
