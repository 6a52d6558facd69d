import io
import json
import random

import igraph
import networkx
import pytest
from lxml import etree

from network.archive import exports
from network.formats import issue_xml
from network.formats.address_lists import read_declared, read_text
from network.formats.tag_tables import read_tags
from network.formats.uploads import read_network
from network.method.actors import ActorRule
from network.method.curation import curate
from network.method.decisions import Decision, Kind
from network.method.errors import InputError
from network.method.tuning import view
from tests.networks import NOW, column, core, crowd, edges, periphery

AWKWARD = '=A & <B>, "c"'


def upload(data, name="n"):
    opened = read_network(data if isinstance(data, bytes) else data.encode(), name, NOW)
    return view(opened.result, opened.threshold, title=opened.title)


def export(network, ending):
    out = io.BytesIO()
    exports.for_file(f"x.{ending}").write(network, out)
    return out.getvalue()


@pytest.fixture(scope="module")
def network():
    result = crowd(12, outside=4, links=3).result
    names = result.actors["name"].to_pylist()
    decisions = [
        Decision(Kind.REMOVE, (names[3],)),
        Decision(Kind.MERGE, (names[1], names[2])),
        Decision(
            Kind.DESCRIBE,
            changes={
                names[0]: {
                    "label": AWKWARD,
                    "category": "Média",
                    "tags": {"url": AWKWARD, "country": "NL"},
                }
            },
        ),
        Decision(Kind.COLOUR, changes={"Média": "#123456"}),
    ]
    return view(curate(result, decisions), 3, title=AWKWARD)


def test_our_xml_comes_back_as_the_same_network_and_maps(network):
    again = upload(export(network, "xml"))

    for ending in ("xml", "svg", "cluster.svg", "geographic.svg", "gexf"):
        assert export(again, ending) == export(network, ending), ending
    assert core(view(again.result, 2)) == core(view(network.result, 2))


def test_our_xml_can_be_curated_further_with_the_same_outcome(network):
    more = [Decision(Kind.MERGE, tuple(network.actors["name"].to_pylist()[2:5]))]

    one, other = (view(curate(n.result, more)) for n in (network, upload(export(network, "xml"))))

    assert (core(one), edges(one)) == (core(other), edges(other))


@pytest.mark.parametrize("ending", ["gexf", "graphml", "json", "csv"])
def test_our_other_exports_come_back_as_plain_graphs(network, ending):
    again = upload(export(network, ending))

    assert edges(again) == edges(network)
    assert periphery(again) == set()
    if ending != "csv":
        assert column(again.actors, "category") == column(network.actors, "category")
        assert again.title == AWKWARD


def test_networkx_and_igraph_read_our_exports(network, tmp_path):
    names = network.actors["name"].to_pylist()
    graphml = networkx.read_graphml(io.BytesIO(export(network, "graphml")))
    for graph in (
        networkx.read_gexf(io.BytesIO(export(network, "gexf"))),
        networkx.relabel_nodes(graphml, dict(graphml.nodes(data="name"))),
        networkx.node_link_graph(json.loads(export(network, "json")), edges="edges"),
    ):
        assert list(graph) == names
        assert {(s, t): w for s, t, w in graph.edges(data="weight")} == edges(network)
    for ending in ("graphml", "dl"):
        (tmp_path / f"n.{ending}").write_bytes(export(network, ending))
        graph = igraph.Graph.Read(str(tmp_path / f"n.{ending}"))
        assert graph.vs["name"] == names
        assert {(names[e.source], names[e.target]): e["weight"] for e in graph.es} == edges(network)


def test_the_matrix_has_sources_as_rows():
    network = upload("Source,Target,Weight\na,b,2\nb,b,1")

    assert export(network, "matrix.csv") == b",b,a\nb,1,0\na,2,0\n"


GEXF = """<gexf xmlns="http://www.gexf.net/1.2draft"><graph defaultedgetype="directed">
<attributes class="node"><attribute id="0" title="homepage"/><attribute id="1" title="status"><default>IN</default></attribute></attributes>
<attributes class="edge"><attribute id="0" title="count"/></attributes>
<nodes><node id="1" label="Ministry"><attvalues><attvalue for="0" value="https://a.gouv.fr"/></attvalues></node>
<node id="2" label="Ministry"><attvalues><attvalue for="0" value="javascript:alert(1)"/></attvalues></node></nodes>
<edges><edge source="1" target="2"><attvalues><attvalue for="0" value="7"/></attvalues></edge>
<edge source="1" target="2" weight="0.5"/><edge source="2" target="2"/><edge source="2" target="3"/></edges></graph></gexf>"""


def test_a_plain_graph_keeps_its_own_nodes_and_self_links():
    network = upload(GEXF)

    assert core(network) == {"Ministry (2)": 1, "3": 1, "Ministry": 0}
    assert edges(network) == {
        ("Ministry", "Ministry (2)"): 7.5,
        ("Ministry (2)", "Ministry (2)"): 1,
        ("Ministry (2)", "3"): 1,
    }
    assert column(network.actors, "category")["Ministry"] == "gov"
    assert column(network.actors, "tags")["Ministry"] == [("status", "IN")]
    assert etree.fromstring(export(network, "svg")).xpath("//@*[local-name()='href']") == [
        "https://a.gouv.fr/"
    ]
    etree.XMLSchema(file=str(issue_xml.SCHEMA)).assertValid(
        etree.fromstring(export(network, "xml"))
    )
    assert edges(upload(export(network, "xml"))) == edges(network)


def test_a_plain_graph_is_curated_by_its_edges():
    result = upload("Source,Target,Weight\na,x,2\nb,x,3\nc,x,1\nx,x,1\na,b,1").result

    network = view(
        curate(result, [Decision(Kind.MERGE, ("a", "b")), Decision(Kind.REMOVE, ("c",))])
    )

    assert core(network) == {"x": 1, "a": 0}
    assert edges(network) == {("a", "x"): 5, ("x", "x"): 1}


def test_an_undirected_graph_stays_so():
    network = upload(
        'graph [ node [ id 1 label "b" ] node [ id 2 label "a" ] node [ id 3 label "c" ] edge [ source 1 target 2 value 4 ] edge [ source 3 target 1 ] ]'
    )

    assert core(network) == {"b": 2, "a": 1, "c": 1}
    assert export(network, "csv").split()[1:] == [b"a,b,Undirected,4", b"b,c,Undirected,1"]
    merged = view(curate(network.result, [Decision(Kind.MERGE, ("c", "a"))]))
    assert (core(merged), edges(merged)) == ({"b": 1, "c": 1}, {("b", "c"): 5})


@pytest.mark.parametrize(
    "data",
    [
        b"Source,Target,Weight\na.org,b.org,1500\nb.org,c.org,0.5",
        "My links;;\r\n;;\r\nfrom;to;count\r\na.org;b.org;1 500\r\nb.org;c.org;0,5\r\nSource: my notes;;".encode(
            "utf-16"
        ),
        b'weight, target, source\n"1,500.0", b.org, a.org\n0.5, c.org, b.org',
        b"a.org\tb.org\t1500\nb.org\tc.org\t0.5",
        b'{"nodes": [{"key": "a.org"}], "edges": [{"source": "a.org", "target": "b.org", "attributes": {"count": 1500}}, {"source": "b.org", "target": "c.org", "attributes": {"weight": 0.5}}]}',
    ],
)
def test_edge_lists_as_people_save_them(data):
    assert edges(upload(data)) == {("a.org", "b.org"): 1500, ("b.org", "c.org"): 0.5}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "n is empty"),
        ("<gexf>\n<graph>\n</gexf>", "n, line 3: the XML is not well-formed"),
        ("<html><body/></html>", "root element is <html>"),
        ("<gexf><graph/></gexf>", "holds no nodes"),
        ('<gexf>\n<node id="1"/>\n<node id="1"/></gexf>', "line 3: there is already a node"),
        (
            '<graphml><graph>\n<edge source="1"/></graph></graphml>',
            "line 2: an edge lacks its target",
        ),
        ('<!DOCTYPE gexf [<!ENTITY e "x">]><gexf><node id="&e;"/></gexf>', "declares entities"),
        ("<gexf>" + "<a>" * 5000, "not well-formed"),
        ("Source,Target,Weight\na,b,1\na,c,much", "line 3: the weight “much” is not a number"),
        ("Source,Target,Weight\na,b,nan", "not a number"),
        ("Source;Target;Weight\na;b;1,234", "may be a thousand or a decimal"),
        ("graph [\nnode [ id 1 ]\nedge [ source", "GML could not be read"),
        ('{"nodes": 3}', "not a list"),
        ('{"nodes":\n[}', "line 2: the JSON is not valid"),
        ("PK\x03\x04\x00\x00", "not a text file"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_bad_file_is_refused_with_its_place_and_cause(data, message):
    with pytest.raises(InputError, match=message):
        upload(data)


def test_a_remote_dtd_is_never_fetched(web):
    assert core(
        upload(f'<!DOCTYPE gexf SYSTEM "http://{web.host}/a.dtd"><gexf><node id="1"/></gexf>')
    ) == {"1": 0}
    assert web.log == []


@pytest.mark.parametrize("ending", ["xml", "gexf", "graphml", "json", "csv"])
def test_a_damaged_file_is_drawn_or_refused_but_never_breaks_anything(network, ending):
    dice, whole, outcomes = random.Random(1), export(network, ending), set()
    for _ in range(60):
        at = dice.randrange(len(whole))
        at = whole.find(b'"', at) + 1 if dice.random() < 0.8 else at
        data = (
            whole[:at]
            + dice.choice([b"", b"-", b"x", b"9" * 30, b'" z="', b"\x01"])
            + whole[at + dice.randrange(2) :]
        )
        try:
            again = upload(data)
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add(bool(export(again, "svg") and export(again, "xml")))
    assert outcomes == {"refused", True}


def test_tags_go_out_and_come_back(network):
    text = read_text(export(network, "tags.csv"), "tags.csv")
    first, second = network.actors["name"].to_pylist()[:2]
    assert read_tags(text, "tags.csv", network.result) == ({}, [])

    edited = f"Actor;Category;country;side\nhttps://www.{first}/x;.EDU;;for\n{second};;;against\nother.org;;;for"

    assert read_tags(edited, "tags.csv", network.result) == (
        {
            first: {"category": "edu", "tags": {"side": "for"}},
            second: {"tags": {"country": "", "side": "against"}},
        },
        ["other.org"],
    )


ORIGINAL = """<IssueNetwork><Title>Old</Title><PageList>
<Site host="a.org" category="ORG" lc_core_peri_site="2"><Page URL="http://www.a.org/" ID="1"><Link TargetPageID="2"/></Page></Site>
<Site host="b.fr" category="" lc_core_peri_site="1"><Page URL="http://b.fr/" ID="2" datestamp="0000-00-00 00:00:00"/></Site>
<Site host="c.com" category="COM" lc_core_peri_site="0"/></PageList><InwardLinks>
<ExternalSite host="b.fr"><ExternalPage URL="http://b.fr/1"><Link TargetPageID="1"/></ExternalPage></ExternalSite>
<ExternalSite host="d.org"><ExternalPage URL="http://d.org/1"><Link TargetPageID="1"/></ExternalPage>
<ExternalPage URL="http://d.org/2"><Link TargetPageID="1"/></ExternalPage></ExternalSite></InwardLinks>
<Settings><Authority>2</Authority></Settings></IssueNetwork>"""


def test_the_original_issue_crawlers_xml():
    network = upload(ORIGINAL)

    assert (core(network), periphery(network)) == ({"a.org": 2}, {"b.fr", "d.org"})
    assert edges(network) == {("a.org", "b.fr"): 1, ("b.fr", "a.org"): 1, ("d.org", "a.org"): 2}
    assert core(view(curate(network.result, [Decision(Kind.REMOVE, ("d.org",))]), 1)) == {
        "a.org": 1,
        "b.fr": 1,
    }


def test_the_real_issue_crawler_file(shared_data):
    data = (shared_data / "issuecrawler/inm_319788.xml").read_bytes()
    sites = {site.get("host"): site for site in etree.fromstring(data).iter("Site")}

    network = upload(data)

    assert (network.threshold, len(core(network)), len(network.about.starts)) == (2, 61, 48)
    whole = view(network.result, 0)
    assert core(whole) == {host: int(site.get("lc_core_peri_site")) for host, site in sites.items()}
    for host, site in sites.items():
        assert sum(w for (_, t), w in edges(whole).items() if t == host) == int(
            site.get("lc_core_peri_page")
        )
    assert export(upload(export(network, "xml")), "svg") == export(network, "svg")


def test_polblogs_and_voson(shared_data):
    blogs = upload((shared_data / "polblogs/polblogs.gml").read_bytes())
    voson = upload((shared_data / "voson/enviroActivistWebsites_2006.graphml").read_bytes())

    assert (len(blogs.actors), len(blogs.edges), sum(s == t for s, t in edges(blogs))) == (
        1490,
        19025,
        3,
    )
    assert (core(blogs)["dailykos.com"], core(blogs)["instapundit.com"]) == (337, 276)
    assert (len(voson.actors), sum(edges(voson).values())) == (161, 1444)
    assert edges(upload(export(blogs, "graphml"))) == edges(blogs)


def test_hyphes_web_entities_are_declared_actors_with_tags(shared_data):
    data = next((shared_data / "hyphe-french-media").glob("*.csv")).read_bytes()

    declared = ActorRule(read_declared(read_text(data, "h.csv"), "h.csv")).declared

    assert len(declared) == len(upload(data).actors) == 421
    assert declared["contre-info.com"].label == "Contre-Info.com"
    assert declared["contre-info.com"].tags["fondation"] == "2009"
    assert sum(name.startswith(("facebook.", "twitter.")) for name in declared) < 5
