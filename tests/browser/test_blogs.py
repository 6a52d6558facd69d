from playwright.sync_api import expect

from tests.blogosphere import post, publish

from .steps import press, tab


def test_the_example_from_snowball_to_both_maps(signed_in, look):
    page = signed_in
    press(page, "Blogs")
    look("blogs-empty")
    press(page, "Try an example")
    expect(page.get_by_text("Level 1")).to_be_visible()
    look("blogs-collecting")
    expect(page.get_by_text("Posts over time")).to_be_visible(timeout=60_000)
    look("blogs-overview")
    overview = page.url
    for name in ("Most cited", "Candidates", "Coverage", "Settings", "Blogs"):
        tab(page, name)
        look(f"blogs-{name.split()[-1].lower()}")
    page.get_by_role("link", name="aldmouth-mudlark.example").click()
    look("blogs-blog")
    tab(page, "Posts")
    page.get_by_label("Words").fill("curlew")
    press(page, "Search")
    look("blogs-posts")
    page.locator(".found h3 a").first.click()
    expect(page.locator("article")).to_contain_text("curlew")
    look("blogs-post")

    tab(page, "Keywords")
    look("blogs-words")
    press(page, "Make the network")
    expect(page.locator("svg [data-actor='curlew']")).to_be_visible()
    look("blogs-word-map")

    page.goto(overview)
    press(page, "Cut a link network")
    page.get_by_label("Only links between declared actors").check()
    look("blogs-recipe")
    press(page, "Cut the network")
    expect(page.locator("svg [data-actor='aldmouth-mudlark.example']")).to_be_visible()
    tab(page, "Links")
    page.get_by_role("link", name="The evidence for").first.click()
    expect(page.get_by_role("link", name="On the").first).to_be_visible()
    look("blogs-edge")


def test_pasted_addresses_are_collected_and_the_barren_explained(signed_in, web, look):
    page = signed_in
    publish(web, "http://a.org", [post("http://a.org", 1)])
    press(page, "Blogs")
    press(page, "New collection")
    page.get_by_label("Name").fill("Study")
    page.get_by_label("Addresses").fill("nothing here")
    press(page, "Collect")
    expect(page.get_by_text("This holds no addresses")).to_be_visible()
    look("blogs-new")

    page.get_by_label("Addresses").fill("a.org\ngone.org")
    page.get_by_label("Follow the feeds").check()
    press(page, "Collect")
    expect(page.get_by_text("They are followed")).to_be_visible()
    press(page, "See the addresses")
    expect(page.get_by_role("row", name="gone.org")).to_contain_text("404")
