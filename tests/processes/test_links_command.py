POSTS = """blog_url\tblog_tags\tpost_url\tpost_date\tpost_links
http://host.org/one\t\thttp://host.org/one/1\t2009-05-01\thttp://host.org/two/a;http://www.b.org/x
http://host.org/two\t\thttp://host.org/two/1\t2010-05-01\thttp://host.org/one/;javascript:x
http://spam.org\tRemove\thttp://spam.org/1\t2010-05-01\thttp://host.org/one/
"""


def test_a_table_is_imported_once_and_cut_by_any_recipe(installation):
    folder, header = installation.folder, "Source,Target,Type,Weight\n"
    (folder / "posts.tsv").write_text(POSTS)
    (folder / "blogs.txt").write_text("host.org/one\nhost.org/two\n")
    recipe = [
        "--actors",
        "blogs.txt",
        "--where",
        "blog_tags!~remove",
        "--only-declared",
        "--save-recipe",
        "Known",
    ]

    said = installation.run(
        "links",
        "posts.tsv",
        *recipe,
        "-o",
        "n.csv",
        "--each-link",
        "links.csv",
        "--candidates",
        "new.csv",
    )

    assert (
        (folder / "n.csv").read_text()
        == f"{header}host.org/one,host.org/two,Directed,1\nhost.org/two,host.org/one,Directed,1\n"
    )
    assert all(part in said for part in ("3  rows read", "2  kept", "posts.tsv, line 4"))
    assert (
        "host.org/one,http://www.b.org/x,b.org,0,2009-05-01" in (folder / "links.csv").read_text()
    )
    assert (folder / "new.csv").read_text().endswith("b.org,1,1\n")
    assert "Dataset 1:" in installation.run("links", "posts.tsv", "--level", "host")
    (folder / "posts.tsv").unlink()
    installation.run(
        "links", "--dataset", 1, "--recipe", "Known", "--series", "year", "-o", "n.csv"
    )
    assert (folder / "n-2010.csv").read_text() == f"{header}host.org/two,host.org/one,Directed,1\n"
    past = [
        "--method",
        "interactor",
        "--actors",
        "blogs.txt",
        "--dataset",
        1,
        "--date",
        "2010-01-01",
        "-o",
        "past.csv",
    ]
    installation.run("crawl", "host.org/one", "host.org/two", *past)
    assert (folder / "past.csv").read_text() == (folder / "n.csv").read_text()


def test_columns_that_are_not_obvious_are_asked_for(installation):
    (installation.folder / "t.csv").write_text("naar,van\nb.org,a.org\n")

    assert "It has 1: naar and 2: van" in installation.run(
        "links", "t.csv", "-o", "n.csv", status=2
    )
    installation.run(
        "links", "t.csv", "--source-column", "van", "--target-column", "1", "-o", "n.csv"
    )
    assert "a.org,b.org" in (installation.folder / "n.csv").read_text()


def test_a_terminal_without_accents_still_gets_the_ledger(installation):
    table = "source,target\na.org,b.org\nbücher.de,bücher.de\n"
    (installation.folder / "t.csv").write_text(table, encoding="utf-8")
    installation.environment["PYTHONIOENCODING"] = "ascii"

    assert r"b\xfccher.de" in installation.run("links", "t.csv", "-o", "n.csv")
