"""Steering the crawl, and reading what it found."""

from playwright.sync_api import expect

from tests.browser.steps import box, follow, press


def test_a_person_pins_a_page_leaves_one_out_and_sees_what_changed(orbit, site, owner):
    follow(owner, "Health")
    follow(owner, "Key pages")
    box(owner, "Another page's path").fill("/untitled")
    press(owner, "Pin it")
    expect(owner.get_by_role("row", name="/untitled")).to_contain_text("Pinned")

    follow(owner, "Site settings")
    follow(owner, "Crawling")
    box(owner, "Leave out").fill("/loop\n*?sort=")
    owner.get_by_label("Check links to other sites").uncheck()
    press(owner, "Save")
    expect(owner.get_by_role("status")).to_contain_text("Saved.")
    [stored] = orbit.json("site", "list")["sites"]
    assert (stored["exclude"], stored["external_links"]) == (["/loop", "*?sort="], False)

    site.page("/untitled", title="Titled at last")
    orbit.run()
    follow(owner, "Health")
    follow(owner, "Changes")
    expect(owner.get_by_role("row", name="Fault gone")).to_contain_text("Missing title")
    with owner.expect_download() as download:
        owner.get_by_role("link", name="Download the report").click()
    assert "health score" in download.value.path().read_text("utf-8")
