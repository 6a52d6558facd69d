import pytest

from network.formats.address_lists import harvest_file, read_declared, read_text, write_declared
from network.method.actors import Declared
from network.method.errors import InputError

TABLE = 'Name,URL,Category,Country\n"Bücher, e.V.",http://bücher.de/x,ORG,DE\nC,c.org/blog,Media,\n'
DECLARED = (
    Declared(("http://bücher.de/x",), "Bücher, e.V.", "org", {"Country": "DE"}),
    Declared(("c.org/blog",), "C", "Media", {}),
)
SEMICOLONS = (
    "Name;URL;Category;Country\nBücher, e.V.;http://bücher.de/x;ORG;DE\nC;c.org/blog;Media;\n"
)
AS_SAVED = {
    "clean": TABLE.encode(),
    "bom-crlf": TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
    "old-mac": TABLE.replace("\n", "\r").encode(),
    "windows": SEMICOLONS.encode("cp1252"),
    "unicode-text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "sep-line": f"sep=;\n{SEMICOLONS}".encode(),
    "title-and-gaps": f"My actors,,,\n,,,\n{TABLE},,,\nSource: my notes,,,\n".encode(),
    "from-a-chat": f"```csv\n{TABLE}```\n".encode(),
    "typed-category": TABLE.replace("ORG", "ｏｒｇ.").encode(),
    "spaces": SEMICOLONS.replace(";", " ; ").encode(),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_gives_the_same_however_it_was_saved(form):
    data = AS_SAVED[form]

    assert read_declared(read_text(data, "a.csv"), "a.csv") == DECLARED
    assert [a.key for a in harvest_file(data, "a.csv").addresses] == ["bücher.de/x", "c.org/blog"]


def test_a_plain_list_may_have_commas_comments_and_several_prefixes():
    text = "# mine\nb.org/a,b\nc.org x.com/c\n\nd.org\n"

    assert [d.prefixes for d in read_declared(text, "list")] == [
        ("b.org/a,b",),
        ("c.org", "x.com/c"),
        ("d.org",),
    ]


def test_declared_actors_survive_being_shown_in_a_form():
    assert read_declared(write_declared(DECLARED), "form") == DECLARED


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"b.org\nnot an address\nc.org", "a.csv, line 2: “not an address” is not an address"),
        (b"name,url\nB,b.org\nC,\nD,d.org", "line 3: the address is missing"),
        (b'name,url\n"B,b.org\nC,c.org', "line 2: a quotation mark"),
        (b"only words", "holds no addresses"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08", "not a text file"),
        pytest.param(b"x" * 5_000_001, "larger than 5 MB", id="large"),
    ],
)
def test_a_bad_list_is_refused_with_its_place(data, message):
    with pytest.raises(InputError, match=message):
        read_declared(read_text(data, "a.csv"), "a.csv")
