import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press


@pytest.fixture
def example(signed_in):
    press(signed_in, "Try an example")
    expect(signed_in.locator("#find")).to_be_visible()
    return signed_in


def actor(page, name):
    return page.locator(f"#sheet [data-actor='{name}.example']")


def figure(page, name):
    return page.locator(".figures div", has_text=name).locator("dd")


def test_tuning_and_moving_about_the_map(example, look):
    page, sheet = example, example.locator("svg.sheet")
    look("map")
    core = int(figure(page, "Core").inner_text())

    page.locator("#authority").press("ArrowRight")
    expect(sheet).to_contain_text("Authority threshold 3")
    expect(page.locator("#step-3")).to_have_attribute("aria-pressed", "true")
    assert int(figure(page, "Core").inner_text()) < core
    diversity = figure(page, "Diversity").inner_text()
    press(page, "Highest with this diversity")
    expect(page.locator("#step-3")).to_have_attribute("aria-pressed", "false")
    expect(figure(page, "Diversity")).to_have_text(diversity)
    kept = page.locator("#authority").input_value()
    page.reload()
    expect(sheet).to_contain_text(f"Authority threshold {kept}")
    press(page, "Fit on A4")
    expect(figure(page, "Core")).to_have_text(str(core))

    page.locator("#groups").get_by_label("gov").uncheck()
    expect(actor(page, "energy-ministry")).to_be_hidden()
    actor(page, "savetheorra").focus()
    own = sheet.locator("[data-source^=savetheorra] path, [data-target^=savetheorra]")
    expect(sheet.locator("path.lit")).to_have_count(own.count())
    page.locator("#find").fill("wader watch")
    expect(actor(page, "waderwatch")).to_have_class(re.compile("lit"))
    press(page, "Zoom in")
    look("map-explored")
    before = sheet.get_attribute("viewBox")
    sheet.hover()
    page.mouse.down()
    page.mouse.move(300, 300, steps=3)
    page.mouse.up()
    assert sheet.get_attribute("viewBox") != before
    expect(page.locator("#panel")).to_be_hidden()
    press(page, "Whole")
    expect(sheet).to_have_attribute("viewBox", "0 0 595 842")


def test_evidence_and_curation(example, look):
    page, panel = example, example.locator("#panel")
    line = page.locator("[data-source^=aldmouth] path").first
    line.scroll_into_view_if_needed()
    point = line.evaluate(
        "p => DOMPoint.fromPoint(p.getPointAtLength(40)).matrixTransform(p.getScreenCTM()).toJSON()"
    )
    page.mouse.click(point["x"], point["y"])
    expect(panel.get_by_role("columnheader", name="Anchor text")).to_be_visible()
    look("edge-panel")
    page.keyboard.press("Escape")

    actor(page, "savetheorra").press("Enter")
    expect(panel).to_contain_text("Cited by")
    look("actor-panel")
    press(panel, "Remove as off-topic")
    expect(page.locator(".notice")).to_contain_text("Removed savetheorra.example")
    expect(actor(page, "savetheorra")).to_have_count(0)
    page.get_by_label("Why is an actor not on the map?").fill("savetheorra.example")
    press(page, "Explain")
    expect(page.locator("#evidence")).to_contain_text("removed by curation")

    page.locator(".tabs").get_by_role("link", name="Actors").click()
    press(page, "Betweenness")
    for name in ("waderwatch", "freerivers"):
        page.get_by_label(f"Select {name}.example").check()
    page.get_by_label("Category", exact=True).fill("birds")
    look("actors")
    press(page, "Recategorise")
    expect(page.get_by_role("row", name="waderwatch.example")).to_contain_text("birds")
    press(page, "waderwatch.example")
    look("actor")
    for tab in ("Prospects", "Cited pages", "Category links", "Method and notes", "Curation"):
        page.locator(".tabs").get_by_role("link", name=tab).click()
        look(tab.split()[0].lower())
    press(page, "Undo: Removed")
    page.locator(".tabs").get_by_role("link", name="Map").click()
    expect(actor(page, "savetheorra")).to_be_visible()
    expect(page.locator("svg.sheet")).to_contain_text("birds (2)")


def test_upload_to_every_map_as_svg_png_and_print(signed_in, look, tmp_path):
    page = signed_in
    press(page, "Networks")
    press(page, "Upload a network")
    (tmp_path / "links.csv").write_text("Source,Target\na.nl,b.de\nb.de,c.org\nc.org,")
    page.get_by_label("Network file").set_input_files(tmp_path / "links.csv")
    page.get_by_role("button", name="Upload").click()
    expect(page.locator(".errorlist")).to_contain_text("links.csv, line 4")
    look("upload")
    (tmp_path / "links.csv").write_text("Source,Target\na.nl,b.de\nb.de,c.org\nc.org,a.nl")
    page.get_by_label("Network file").set_input_files(tmp_path / "links.csv")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("links uploaded")

    for kind in ("Cluster", "Geographic"):
        page.locator("#look").get_by_text(kind).click()
        page.wait_for_url(f"**map={kind.lower()}**")
        look(kind.lower())
    for button, start in (("SVG", b"<?xml"), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            press(page, button)
        data = download.value.path().read_bytes()
        assert data.startswith(start)
        assert len(data) > 50_000
    page.get_by_label("This map, on").select_option("A2")
    press(page, "Print or PDF")
    page.wait_for_url("**/print/**")
    look("print")

    pdf = page.pdf(prefer_css_page_size=True)

    (size,) = re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", pdf)
    assert [round(int(side) / 72 * 25.4) for side in size] == pytest.approx([594, 420], abs=1)
