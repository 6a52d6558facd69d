import gzip
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from network.datasets import cutting, importing
from network.datasets.importing import Original
from network.datasets.parts import Source
from network.method.actors import Declared
from network.method.errors import InputError
from network.method.recipes import Filter, Recipe
from tests.networks import NOW
from tests.test_properties import damaged, quick
from tests.warcs import http, record

from .test_web_archives import arc, wacz, wat

CELLS = st.sampled_from(
    [
        "a.org",
        "http://www.a.org/x",
        "http://b.org",
        "b.org/blog",
        "http://bit.ly/x",
        "mailto:x",
        "",
        "http://a.org http://c.org",
    ]
)
ROWS = st.lists(
    st.tuples(CELLS, CELLS, st.sampled_from(["anchor", "embed", "", "odd"]), st.sampled_from(["2010-01-05", "2010-02-05", ""]), st.sampled_from("12"), st.sampled_from("xy")),
    min_size=1,
    max_size=25,
)  # fmt: skip
RECIPES = st.builds(
    Recipe,
    since=st.sampled_from([None, date(2010, 2, 1)]),
    kind=st.sampled_from(["anchor", "all"]),
    filters=st.sampled_from([(), (Filter("tag", "is", "x"),)]),
    declared=st.just((Declared(("a.org",)), Declared(("b.org/blog",)))),
    only_declared=st.booleans(),
    drop_buttons=st.booleans(),
    self_links=st.booleans(),
    least_weight=st.sampled_from([0, 2]),
    series=st.sampled_from(["", "month"]),
)
COLUMNS = {"columns": {name: name for name in ("source", "target", "kind", "date", "harvest")}}


def imported(folder, data, choices):
    (folder / "file").write_bytes(data)
    return Source(
        "T",
        folder,
        importing.import_files([Original.at(folder / "file")], choices, folder, lambda *_: None),
    )


@quick(40)
@given(ROWS, RECIPES)
def test_a_ledger_adds_up_and_its_kept_links_are_the_edges(tmp_path_factory, rows, recipe):
    folder = tmp_path_factory.mktemp("ledger")
    table = "\n".join(
        map("\t".join, [("source", "target", "kind", "date", "harvest", "tag"), *rows])
    )

    with cutting.cut(
        [imported(folder, table.encode(), COLUMNS)], recipe, folder / "cut", NOW, lambda *_: None
    ) as (ledger, periods):
        weight = sum(sum(one.result.edges["weight"].to_pylist()) for one in periods)

    assert ledger["rows"] == len(rows)
    assert ledger["rows"] + ledger["further_links"] == ledger["kept"] + sum(
        one["links"] for one in ledger["dropped"]
    )
    assert weight == ledger["kept"]


TABLE = b'source,target,date,count\na.org,"http://b.org",2010-01-02,3\nc.org,d.org,2011-01-02,1\n'
FILES = {
    "table": TABLE,
    "gzip": gzip.compress(TABLE, mtime=0),
    "warc": record(http()) * 2,
    "arc": arc(),
    "wacz": wacz(),
    "wat": wat(),
}


@pytest.mark.parametrize("name", FILES)
@quick(60)
@given(st.data())
def test_an_import_fails_only_with_its_own_error(tmp_path_factory, name, drawn):
    with suppress(InputError):
        contents = imported(
            tmp_path_factory.mktemp("import"), drawn.draw(damaged(FILES[name])), {}
        ).contents

        assert contents["links"] >= contents["rows"] >= 0
