from playwright.sync_api import expect

from tests.browser.steps import press, tab
from tests.networks import crowded_web


def test_from_an_upload_to_a_map_and_back_to_the_rows(signed_in, look, tmp_path):
    page, rows = signed_in, ["gevonden\tpagina\tsoort\tdatum\tsite\toogst"]
    for number, (site, targets) in enumerate(crowded_web(20, 6, links=3).items()):
        for harvest in ("1", "2")[: 1 + (number < 2)]:
            for target in [*targets.split()[: 6 - int(harvest)], "javascript://Print", site]:
                rows.append(
                    f"{target}\thttp://www2.{site}/nieuws\tanchor\t2010-09-0{harvest}\t{number}\t{number}-{harvest}"
                )
        rows.append(
            f"http://cdn.net/a.png\thttp://{site}/\tembed\t2010-09-01\t{number}\t{number}-1"
        )
    (tmp_path / "2010.tsv").write_text("\n".join(rows))
    press(page, "Datasets")
    page.get_by_label("Files").set_input_files(tmp_path / "2010.tsv")
    look("datasets")
    press(page, "Import")
    for label, title in (
        ("Linking page or site", "pagina"),
        ("Address found", "gevonden"),
        ("Harvest id", "oogst"),
    ):
        page.get_by_label(label).select_option(title)
    look("columns")
    press(page, "Import the links")
    expect(page.get_by_role("link", name="Cut a network")).to_be_visible()
    look("dataset")
    press(page, "Cut a network")
    page.get_by_label("Save this recipe as").fill("Library")
    look("recipe")
    press(page, "Cut the network")

    expect(page.locator("svg [data-actor]")).to_have_count(26)
    look("dataset-map")
    tab(page, "Ledger")
    expect(page.get_by_role("row", name="Rows read")).to_contain_text(str(len(rows) - 1))
    page.get_by_text("(javascript:)").click()
    press(page, "javascript://Print")
    expect(page.locator("#steps")).to_contain_text("Rejected")
    page.get_by_label("Trace an address").fill("www2.river0.nl/x?utm_source=y")
    press(page, "Trace")
    page.get_by_text("Dropped: an embed").click()
    look("ledger")
    tab(page, "Links")
    page.get_by_label("Words to look for").fill("river0")
    press(page, "Search")
    look("edges")
    press(page, "The evidence for")
    expect(page.locator("#evidence")).to_contain_text("2010.tsv")
    look("rows")
    tab(page, "Candidates")
    page.get_by_label("Select river0.nl").check()
    look("candidates")
    press(page, "Declare the selected")
    expect(page.get_by_label("Declared actors", exact=True)).to_have_value("river0.nl")
    press(page, "Datasets")
    press(page, "2010.tsv")
    press(page, "Crawl the past")
    page.get_by_label("Name", exact=True).fill("Then")
    page.get_by_label("Starting points", exact=True).fill(
        "\n".join(f"{site}/nieuws" for site in crowded_web(20, 6, links=3))
    )
    page.get_by_role("group", name="Iterations").get_by_text("1", exact=True).click()
    look("past")
    press(page, "Launch the crawl")
    expect(page.locator("svg.sheet")).to_contain_text("From the dataset 2010.tsv")
