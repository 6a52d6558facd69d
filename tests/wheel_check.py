"""Build the wheel, install it in a new environment, and use it away from the checkout."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.installation import Installation, until
from tests.loopback import Web, links

ROOT = Path(__file__).parents[1]


def install(folder):
    subprocess.run([sys.executable, "-m", "build", "-q", "-o", folder, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    pip = [folder / "env/bin/pip", "install", "-q", "-c", ROOT / "requirements/run.txt"]
    subprocess.run([*pip, *folder.glob("*.whl")], check=True)
    return [folder / "env/bin/issuecrawler"]


def use(installation, web):
    web.pages |= {"a.org": links("x.org"), "b.org": links("x.org")}
    installation.run("crawl", "a.org", "b.org", "--iterations", 1, "-o", "n.csv", "-o", "n.svg")
    assert "a.org,x.org,Directed,1" in (installation.folder / "n.csv").read_text()

    installation.serve()
    visitor = installation.administrator()
    for path in ("/static/site.css", "/static/eye.svg", "/issue-network.xsd", "/networks/1/"):
        visitor.get(path).raise_for_status()
    job = visitor.post("/example/").url
    until(lambda: 'data-actor="savetheorra.example"' in visitor.get(job).text)


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    web = Web(folder)
    installation = Installation(folder, web, install(folder))
    try:
        use(installation, web)
    finally:
        installation.close()
print("The wheel works away from the checkout.")
