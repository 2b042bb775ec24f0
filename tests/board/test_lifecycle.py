"""A card's life, as a person sees it while the site changes."""

from datetime import timedelta

import pytest

from tests.support.cards import paths, state
from tests.support.website import Reply, html

DAY = timedelta(days=1)


def test_a_fault_seen_on_five_mornings_is_one_card(orbit, clock, card):
    for _ in range(4):
        clock.shift(DAY)
        assert "0 new, 1 refreshed" in orbit.run()

    [now] = orbit.cards()
    assert (now["id"], now["first_seen"]) == (card["id"], card["first_seen"])
    assert now["last_confirmed"].startswith("2027-03-05")


def test_a_card_says_what_is_wrong_and_what_to_do(orbit, site, card):
    shown = orbit.show(card)

    assert (shown["title"], shown["severity"]) == ("1 page has no title", "warning")
    assert "## What's happening" in shown["document"]
    assert "## Proposed plan\n\n1. " in shown["document"]
    assert shown["faults"] == [{"url": f"{site.url}a", "evidence": "It has no <title> with text."}]


def test_an_open_card_follows_its_pages(orbit, site, card):
    site.page("/a")
    site.page("/b", title="")
    site.page("/c", title="")
    orbit.run()

    shown = orbit.show(card)
    assert (shown["title"], paths(shown)) == ("2 pages have no title", ["/b", "/c"])


def test_sweeping_the_same_crawl_again_changes_nothing(orbit, card):
    assert "0 new, 0 refreshed, 0 left" in orbit.run("sweep")
    assert orbit.cards() == [card]


def test_a_fixed_page_leaves_as_verified_and_comes_back_as_the_same_card(orbit, site, card):
    site.page("/a")
    assert "1 left" in orbit.run()
    assert (orbit.cards(), state(orbit, card)) == ([], ("gone", "verified"))

    site.page("/b", title="")
    assert "1 returned" in orbit.run()
    assert [(each["id"], paths(each)) for each in orbit.cards()] == [(card["id"], ["/b"])]


@pytest.mark.parametrize("stage", ["planned", "in_progress"])
def test_a_claimed_card_looks_fixed_until_the_fault_returns(orbit, site, card, stage):
    orbit.move(card, stage)
    site.page("/a")
    assert "1 looks fixed" in orbit.run()
    assert state(orbit, card) == (stage, ["Looks fixed"])
    assert "Looks fixed" in orbit("signals").out

    site.page("/a", title="")
    orbit.run()
    assert state(orbit, card) == (stage, [])


def test_a_claimed_card_gets_the_latest_reading_and_nothing_else(orbit, site, card):
    orbit.move(card, "planned")
    site.page("/b", title="")
    orbit.run()

    shown = orbit.show(card)
    assert (shown["title"], paths(shown), len(shown["faults"])) == (card["title"], ["/a"], 2)

    orbit.move(card, "open")
    orbit.run()
    assert paths(orbit.show(card)) == ["/a", "/b"]


def test_a_page_that_is_no_longer_linked_is_still_looked_at(orbit, site, card):
    site.home("/b", "/c")
    orbit.run()
    assert state(orbit, card) == ("open", [])

    site.remove("/a")
    orbit.run()
    assert (orbit.cards(), state(orbit, card)) == ([], ("gone", "page_removed"))


@pytest.mark.parametrize("fix", ["unlink", "restore", "redirect"])
def test_a_broken_link_stays_while_its_page_is_dead_and_leaves_when_mended(orbit, site, fix):
    site.home("/a")
    site.page("/a", links=["/gone"])
    orbit.add(site)
    orbit.run()
    orbit.run("confirm", "crawl", "sweep")
    card = orbit.card("broken_internal_link")

    {
        "unlink": lambda: site.page("/a"),
        "restore": lambda: site.page("/gone"),
        "redirect": lambda: site.redirect("/gone", "/"),
    }[fix]()
    orbit.run()

    assert state(orbit, card) == ("gone", "verified")


def test_a_broken_link_stays_while_the_page_that_holds_it_is_unread(orbit, site):
    site.home("/a", "/b")
    site.page("/a", links=["/gone"])
    site.page("/b")
    orbit.add(site)
    orbit.run()
    site.status("/a", 403)
    orbit.run()

    assert orbit.card("broken_internal_link")["remarks"] == ["1 page could not be checked"]


def test_every_planted_fault_leaves_as_verified_once_it_is_mended(orbit, site):
    links = ["/gone", "/500", "/403", "/loop", "/r1", "/bare", "/t1", "/t2", "/hid", "/c", "/en"]
    site.home(*links, "/de", "/trap/")
    site.status("/500", 500)
    site.redirect("/loop", "/loop")
    site.redirect("/r1", "/r2")
    site.redirect("/r2", "/")
    site.routes["/bare"] = Reply("<img src=/no.png>")
    site.page("/t1", title="Same")
    site.page("/t2", title="Same")
    site.page("/hid", head="<meta name=robots content=noindex>")
    site.page("/c", head="<link rel=canonical href=/500>")
    site.page("/en", head="<link rel=alternate hreflang=de href=/de>")
    site.page("/de")
    site.page("/alone")
    site.sitemap("/hid", "/alone")
    site.intercept = lambda path: path.startswith("/trap/") and Reply(html(path, links=["x/"]))
    orbit.add(site)
    orbit.run()
    site.status("/403", 403)
    orbit.run()
    assert len(orbit.cards()) >= 16

    site.intercept = lambda path: None
    everything = [*links, "/de", "/alone", "/r2", "/trap/"]
    site.home(*everything)
    site.sitemap("/", *everything)
    for path in everything:
        site.page(path, links=everything)
    orbit.run()

    assert orbit.cards() == []
    assert {card["closure"]["closer"] for card in orbit.cards("gone")} == {"verified"}


def test_a_trap_barred_in_robots_txt_leaves_by_absence(orbit, site, clock):
    site.home("/trap/")
    site.intercept = lambda path: path.startswith("/trap/") and Reply(html(path, links=["x/"]))
    orbit.add(site)
    orbit.run()
    card = orbit.card("crawl_trap")
    site.robots("User-agent: *", "Disallow: /trap/")

    clock.shift(5 * DAY)
    orbit.run()
    orbit.run()
    assert state(orbit, card)[0] == "open"

    clock.shift(DAY)
    orbit.run()
    assert state(orbit, card) == ("gone", "absent")


def test_an_info_card_needs_a_key_page(orbit, site):
    pages = [f"/p{number}" for number in range(12)]
    site.home(*pages, "/locked")
    for path in pages:
        site.page(path, links=pages)
    site.status("/locked", 403)
    orbit.add(site)
    assert "could not check 1 of 14 pages" in orbit.run()
    assert orbit.cards() == []

    for path in pages:
        site.page(path, links=[*pages, "/locked"])
    orbit.run()
    assert paths(orbit.card("crawl_blocked")) == ["/locked"]


def test_a_resolved_card_says_that_its_fault_is_still_there(orbit, site, card):
    orbit.move(card, "resolved")
    orbit.run()
    assert (orbit.cards(), orbit.show(card)["remarks"]) == ([], ["The fault is still there"])

    site.page("/a")
    orbit.run()
    assert (state(orbit, card), orbit.show(card)["remarks"]) == (("resolved", "person"), [])


@pytest.mark.parametrize("stage", ["resolved", "dismissed"])
def test_a_persons_close_covers_only_the_pages_that_the_card_listed(
    orbit, site, clock, card, stage
):
    orbit.move(card, stage)
    site.page("/b", title="")
    clock.shift(100 * DAY)
    orbit.run()

    [new] = orbit.cards()
    assert (new["id"] != card["id"], paths(new)) == (True, ["/b"])
    assert state(orbit, card) == (stage, "person")


@pytest.mark.parametrize(
    ("stage", "days", "is_raised"),
    [("resolved", 1, True), ("dismissed", 89, False), ("dismissed", 91, True)],
)
def test_a_closed_fault_that_goes_quiet_and_returns(
    orbit, site, clock, card, stage, days, is_raised
):
    orbit.move(card, stage)
    site.page("/a")
    orbit.run()
    site.page("/a", title="")
    clock.shift(days * DAY)
    orbit.run()

    assert [each["id"] != card["id"] for each in orbit.cards()] == [True] * is_raised


def test_a_dismissal_does_not_keep_off_a_critical_fault_that_returns(orbit, site, card):
    site.status("/b", 500)
    orbit.run()
    orbit.move(orbit.card("server_error"), "dismissed")
    site.page("/b")
    orbit.run()
    site.status("/b", 500)
    orbit.run()

    assert orbit.cards()[0]["family"] == "server_error"


def test_a_card_brought_back_beside_its_successor_makes_one_card(orbit, site, card):
    orbit.move(card, "dismissed")
    site.page("/b", title="")
    orbit.run()
    [successor] = orbit.cards()
    orbit.move(card, "open")
    orbit.run()

    assert [(each["id"], paths(each)) for each in orbit.cards()] == [(card["id"], ["/a", "/b"])]
    assert state(orbit, successor) == ("gone", "folded")


def test_each_night_moved_pages_are_followed_dead_ones_dropped_and_unknown_ones_kept(orbit, site):
    names = ["/stays", "/moves", "/dies", "/hides"]
    site.home(*names)
    for path in names:
        site.page(path, description="")
    orbit.add(site)
    orbit.run()
    site.redirect("/moves", "/moved")
    site.page("/moved", description="", links=["/unrelated"])
    site.remove("/dies")
    site.status("/hides", 403)

    orbit.run("confirm", "sweep")

    card = orbit.card("missing_description")
    assert paths(card) == ["/hides", "/moved", "/stays"]
    assert (card["title"], card["remarks"]) == (
        "3 pages have no description",
        ["1 page could not be checked"],
    )
    assert "/unrelated" not in site.hits


def test_a_twin_whose_other_half_has_left_is_no_duplicate(orbit, site):
    site.home("/a", "/b")
    site.page("/a", title="Same")
    site.page("/b", title="Same")
    orbit.add(site)
    orbit.run()
    site.redirect("/b", "/a")

    assert "1 left" in orbit.run("confirm")


def test_the_board_is_ordered_by_severity_and_then_by_links(orbit, site):
    site.home("/popular", "/obscure", "/fails")
    site.page("/popular", h1="")
    site.page("/obscure", description="", links=["/popular"])
    site.status("/fails", 500)
    orbit.add(site)
    orbit.run()

    families = [card["family"] for card in orbit.cards()]
    assert families == ["server_error", "missing_h1", "missing_description"]


def test_a_long_list_shows_a_hundred_pages_and_covers_them_all(orbit, site):
    names = [f"/p{number}" for number in range(130)]
    site.home(*names)
    for path in names:
        site.page(path, description="")
    orbit.add(site)
    orbit.run()
    [card] = orbit.cards()
    assert (len(card["pages"]), card["page_count"], len(orbit.show(card)["faults"])) == (
        100,
        130,
        130,
    )

    orbit.move(card, "resolved")
    orbit.run()
    assert orbit.cards() == []


def test_a_card_of_very_long_addresses_still_fits_its_row(orbit, site):
    names = [f"/{number}{'x' * 1900}" for number in range(110)]
    site.home(*names)
    for path in names:
        site.page(path, title="Same")
    orbit.add(site)
    orbit.run()
    orbit.move(orbit.card("duplicate_title"), "planned")
    site.page(names[0])
    orbit.run()

    assert len(orbit.show(orbit.card("duplicate_title"))["faults"]) == 109


def test_a_replaced_crawl_stays_a_day(orbit, clock, card, tmp_path):
    def crawls():
        return set(tmp_path.glob("home/files/sources/*/crawls/*"))

    [first] = crawls()
    for _ in range(3):
        orbit.run()
    assert first in crawls()

    clock.shift(DAY)
    orbit.run()
    assert first not in crawls()
