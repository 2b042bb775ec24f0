"""Checks with one cause share a card, and a key page's faults have their own."""

import pytest

from tests.support.cards import paths, state
from tests.support.cases import NOINDEX, canonical
from tests.support.website import prose


@pytest.fixture
def shared(clock, orbit, site):
    site.home("/a", "/b")
    site.page("/a", viewport="", lang="")
    site.page("/b", lang="")
    orbit.add(site)
    orbit("site", "set", "key_pages=/b")
    orbit.run()
    [card] = orbit.cards()
    return card


def test_one_cause_is_one_card_with_each_page_once(orbit, shared):
    shown = orbit.show(shared)

    assert shown["title"] == "2 pages have gaps in the template's basic tags"
    assert (shown["family"], shown["severity"]) == ("viewport_missing", "warning")
    assert (shown["checks"], paths(shown)) == (["lang_attribute", "viewport_missing"], ["/a", "/b"])
    assert (
        shown["faults"][0]["evidence"]
        == 'Its <html> has no lang. It has no <meta name="viewport">.'
    )
    assert "- 1 page is not set up for phones." in shown["document"]


@pytest.mark.parametrize("how", ["mended", "confirmed", "muted"])
def test_the_card_becomes_the_remaining_checks(orbit, site, shared, how):
    if how == "muted":
        [stored] = orbit.json("site", "list")["sites"]
        orbit.sign_in().api(f"POST /sites/{stored['id']}/mutes", check="viewport_missing")
    else:
        site.page("/a", lang="")
        orbit.run(*["confirm"] * (how == "confirmed"))

    [card] = orbit.cards()
    assert (card["id"], card["family"], card["severity"]) == (
        shared["id"],
        "lang_attribute",
        "info",
    )
    assert card["title"] == "2 pages do not state their language correctly"


def test_a_dismissal_covers_only_the_faults_that_the_card_held(orbit, site, shared):
    orbit.move(shared, "dismissed")
    site.page("/b", viewport="", lang="")
    orbit.run()

    [card] = orbit.cards()
    assert (card["checks"], paths(card)) == (["viewport_missing"], ["/b"])


def test_a_fault_that_another_explains_gets_no_card(orbit, site):
    site.home("/gone", "/a", "/b")
    for path in ("/a", "/b"):
        site.page(path, title="One title", description="One description for both of these pages.")
    site.sitemap("/", "/a", "/b", "/gone")
    orbit.add(site)
    orbit.run()

    assert {card["family"] for card in orbit.cards()} == {"broken_internal_link", "duplicate_title"}
    assert {"error_in_sitemap", "duplicate_description"} <= {
        check for check, _ in orbit.audit(site.url).found
    }


@pytest.mark.parametrize(
    ("stage", "ends"), [("open", ("gone", "folded")), ("planned", ("planned", []))]
)
def test_a_card_is_folded_and_never_verified_when_a_wider_fault_covers_it(orbit, site, stage, ends):
    site.home("/a")
    site.page("/a", head=NOINDEX)
    orbit.add(site)
    orbit.run()
    card = orbit.move(orbit.card("noindex_page"), stage)
    site.home("/a", head=NOINDEX)
    orbit.run()

    assert state(orbit, card) == ends
    assert orbit.card("site_noindex")["severity"] == "critical"


@pytest.mark.parametrize(
    ("family", "hide"),
    [
        ("noindex_page", lambda site: site.page("/a", head=NOINDEX)),
        ("robots_blocks_page", lambda site: site.robots("User-agent: *", "Disallow: /a")),
        ("key_page_canonicalised", lambda site: site.page("/a", head=canonical("/"))),
    ],
)
def test_a_hidden_key_page_is_critical_until_that_ends_or_is_accepted(orbit, site, family, hide):
    site.home("/a")
    hide(site)
    orbit.add(site)
    orbit.run()
    assert "critical" not in {card["severity"] for card in orbit.cards()}

    orbit("site", "set", "key_pages=/a")
    orbit.run("crawl", "sweep", "confirm")
    [card] = orbit.cards()
    assert (card["family"], card["severity"], paths(card)) == (family, "critical", ["/a"])

    orbit.move(card, "dismissed")
    orbit.run()
    assert orbit.cards() == []


def test_key_pages_are_the_home_page_the_most_linked_those_that_sell_and_the_pinned(orbit, site):
    menu = ["/about", "/cart/"]
    site.home("/pricing", "/rare", "/pinned", *menu)
    for path in ("/pricing", "/rare", "/pinned", *menu):
        site.page(path, links=menu, head=NOINDEX * (path == "/cart/"), text=prose(path))
    at = f"/sites/{orbit.add(site)}"
    orbit.sign_in().api(f"POST {at}/key-pages", url="/pinned")
    orbit.run()

    key_pages = orbit.json("health")["overview"]["key_pages"]
    assert {page["url"].removeprefix(site.origin): page["reason"] for page in key_pages} == {
        "/": "the home page",
        "/pinned": "pinned",
        "/pricing": "a page that sells",
        "/about": "among the most linked",
    }
    assert orbit.cards() == []


@pytest.mark.parametrize(
    ("family", "robots"),
    [
        ("robots_blocks_site", lambda site: site.robots("User-agent: *", "Disallow: /")),
        ("robots_unreachable", lambda site: site.status("/robots.txt", 500)),
    ],
)
def test_what_keeps_orbit_and_google_out_is_a_critical_card(orbit, site, family, robots):
    site.home()
    robots(site)
    orbit.add(site)
    orbit.run(code=1)
    card = orbit.card(family)
    assert card["severity"] == "critical"

    site.remove("/robots.txt")
    orbit.run()

    assert state(orbit, card) == ("gone", "verified")


def test_a_slight_fault_off_the_key_pages_does_not_keep_a_card_open(orbit, site):
    site.home("/a")
    site.page("/a", viewport="", lang="")
    orbit.add(site)
    orbit.run()
    card = orbit.card("viewport_missing")
    site.page("/a", lang="")
    orbit.run()

    assert state(orbit, card) == ("gone", "verified")
