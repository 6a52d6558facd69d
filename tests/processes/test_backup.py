import io
import tarfile

import pytest

from tests.blogosphere import post, publish
from tests.installation import PASSWORD, Visitor, until

from .test_faults import Site

PAGES = [
    "/networks/1/network.xml",
    "/networks/1/edge/?source=a.org&target=b.org",
    "/blogs/1/export/posts.csv",
]
PAGES += ["/blogs/1/export/links.csv", "/api/archive"]


@pytest.mark.parametrize(
    ("from_postgresql", "to_postgresql"),
    [
        pytest.param(False, False, id="SQLite"),
        pytest.param(False, True, id="SQLite to PostgreSQL", marks=pytest.mark.scaled),
        pytest.param(True, False, id="PostgreSQL to SQLite", marks=pytest.mark.scaled),
    ],
)
def test_a_backup_taken_in_mid_crawl_restores_everything(
    installations, web, from_postgresql, to_postgresql
):
    old, new = (
        installations(on_postgresql=from_postgresql),
        installations(on_postgresql=to_postgresql),
    )
    (old.folder / "t.csv").write_text("Source,Target\na.org,b.org\n")
    publish(web, "http://blog.org", [post("http://blog.org", 1, "http://b.org")])
    for words in (["links", "t.csv"], ["blogs", "collect", "B", "blog.org"], ["convert", "t.csv"]):
        old.run(*words)
    site = Site(old, web, DELAY=0.25)
    site.visitor.post("/networks/1/publish/", title="Public")
    site.visitor.post("/networks/2/delete/")
    site.visitor.post(
        "/datasets/", files={"uploads": ("waiting.csv", b"Source,Target\nc.org,d.org\n")}
    )
    before = [site.visitor.get(page).text.replace(old.url, "") for page in PAGES]
    web.log.clear()
    site.begin_crawl()

    old.run("backup", backup := old.folder / "all.tar")
    assert site.ended("import") and old.query(
        "SELECT state FROM jobs_job WHERE kind = 'crawl'"
    ) == [("running",)]
    old.close()
    new.run("restore", backup)
    new.serve()

    visitor = Visitor(new)
    visitor.post("/sign-in/", username="ada", password=PASSWORD)
    for page, text in zip(PAGES, before, strict=True):
        now = visitor.get(page).text.replace(new.url, "")
        assert (
            now.partition("<main")[2] == text.partition("<main")[2]
            if "<main" in text
            else now == text
        ), page
    assert "Post 1" in visitor.get("/blogs/1/posts/?words=first").text
    assert until(
        lambda: new.query("SELECT result_url FROM jobs_job WHERE kind = 'crawl' AND state = 'done'")
    ) == [("/networks/3/",)]
    assert "a.org,x.org,Directed,30" in visitor.get("/networks/3/network.csv").text
    visitor.post("/datasets/2/", source="Source", target="Target")
    until(lambda: "Cut a network" in visitor.get("/datasets/2/").text)
    assert backup.stat().st_mode & 0o077 == 0
    assert "not empty" in new.run("restore", backup, status=2)


def test_what_is_no_whole_backup_changes_nothing(installations):
    old, new = installations(), installations()
    (old.folder / "t.csv").write_text("Source,Target\na,b\n")
    old.run("convert", "t.csv")
    old.run("backup", backup := old.folder / "all.tar")
    (new.folder / "cut.tar").write_bytes(backup.read_bytes()[:40_000])
    (new.folder / "evil.tar").write_bytes(backup.read_bytes())
    with tarfile.open(new.folder / "evil.tar", "a") as tar:
        tar.addfile(tarfile.TarInfo("files/../../../outside"), io.BytesIO())

    assert "no whole backup" in new.run("restore", "cut.tar", status=2)
    assert "no whole backup" in new.run("restore", old.folder / "t.csv", status=2)
    assert "which no backup does" in new.run("restore", "evil.tar", status=2)
    assert not (new.folder / "data" / "results").exists() and not (new.folder / "outside").exists()
    new.run("restore", backup)
