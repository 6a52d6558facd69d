import csv
import io
import re
from collections import Counter
from dataclasses import replace

import networkx
import pytest
from lxml import etree

from network.archive import exports
from network.formats import folders, issue_xml
from network.formats.tables import write_rows
from network.method.actors import Declared
from network.method.tuning import view
from tests.networks import WORKED_EXAMPLE, edges, network_of

AWKWARD = 'A\x01 & <B> "c"'


@pytest.fixture
def network():
    web = WORKED_EXAMPLE | {"a.org": "/1 x.org y.org", "a.org/1": "y.org/more"}
    declared = (Declared(("y.org",), AWKWARD, "=media", {AWKWARD: "=cmd()"}),)
    found = network_of(web, "a.org b.org c.org", by="site", privilege=True, declared=declared)
    return replace(found, title=AWKWARD)


def export(network, ending):
    out = io.BytesIO()
    exports.for_file(f"x.{ending}").write(network, out)
    return out.getvalue()


@pytest.mark.parametrize("threshold", [2, 4, 9])
def test_xml_is_valid_against_its_schema(network, threshold):
    schema = etree.XMLSchema(file=str(issue_xml.SCHEMA))

    schema.assertValid(etree.fromstring(export(view(network.result, threshold), "xml")))


def test_a_script_for_the_original_xml_finds_the_core_and_its_inward_links(network):
    data = export(network, "xml")
    root = etree.fromstring(data)
    hosts = {page.get("ID"): page.getparent().get("host") for page in root.iter("Page")}
    found = Counter(
        (site.get("host"), hosts[link.get("TargetPageID")])
        for site in root.iter("ExternalSite")
        for link in site.iter("Link")
    )

    assert re.findall(rb'<Page URL="(.*?)"', data)[0] == b"https://y.org/"
    assert found == {pair: n for pair, n in edges(network).items() if pair[1] in hosts.values()}
    first = root.find("PageList/Site")
    assert (first.get("lc_core_peri_site"), first.get("lc_core_peri_page")) == ("4", "5")
    assert root.findtext("Title") == 'A & <B> "c"'
    assert root.findtext("Settings/Diversity") == "2"


def test_xml_uses_only_names_that_the_original_has_outside_its_extension(network, shared_data):
    def vocabulary(root):
        elements = root.xpath("//*[not(ancestor-or-self::Network)]")
        return {
            (e.getparent() is not None and e.getparent().tag, e.tag, *e.attrib) for e in elements
        }

    original = etree.parse(shared_data / "issuecrawler/inm_319788.xml")

    assert vocabulary(etree.fromstring(export(network, "xml"))) <= vocabulary(original)


def test_gexf_is_read_back_by_networkx(network):
    graph = networkx.read_gexf(io.BytesIO(export(network, "gexf")))

    assert {(s, t): weight for s, t, weight in graph.edges(data="weight")} == edges(network)
    node = graph.nodes["y.org"]
    assert (node["ring"], node["authority"], node["coverage"]) == ("core", 4, "read")


def test_gexf_is_valid(network, shared_data):
    schema = etree.RelaxNG(file=str(shared_data / "schema-gexf/gexf.rng"))

    schema.assertValid(etree.fromstring(export(network, "gexf")))


def test_the_edge_list_is_as_gephi_expects(network):
    header, *rows = csv.reader(export(network, "csv").decode().splitlines())

    assert header == ["Source", "Target", "Type", "Weight"]
    assert {(s, t): int(w) for s, t, kind, w in rows if kind == "Directed"} == edges(network)


def test_no_cell_becomes_a_formula():
    out = io.BytesIO()

    write_rows(["=a"], [["=cmd()"], ["@x"], [-1]], out)

    assert out.getvalue() == b"'=a\n'=cmd()\n'@x\n-1\n"


def test_a_result_comes_back_whole_from_its_folder(network, tmp_path):
    folders.write_result(network.result, tmp_path / "one")

    result = folders.read_result(tmp_path / "one")

    assert result.about == network.about
    for ending in ("xml", "svg"):
        assert export(view(result, title=AWKWARD), ending) == export(network, ending)
