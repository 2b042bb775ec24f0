"""Not looking is not evidence: what Orbit could not see closes no card."""

from datetime import timedelta

import pytest

from tests.support.cards import paths, state
from tests.support.website import Reply, html, urlset

DAY = timedelta(days=1)


def answer_all(reply):
    return lambda site: setattr(site, "intercept", lambda path: reply)


def answer_inner_pages(reply):
    inner = ("/a", "/b", "/c")
    return lambda site: setattr(site, "intercept", lambda path: path in inner and reply)


def behind_a_password(site):
    site.page("/password")
    site.intercept = lambda path: path != "/password" and Reply("", 302, {"Location": "/password"})


def replaced_by_a_default_page(site):
    site.routes.clear()
    site.home(title="Welcome to nginx!")


OUTAGES = {
    "down": (lambda site: site.stop(), "refused the connection"),
    "forbidden": (answer_all(Reply("", 403)), "refuses Orbit with 403"),
    "failing": (answer_all(Reply("", 500)), "answers 500"),
    "emptied": (answer_all(Reply("", 404)), "answers 404"),
    "challenged": (answer_all(Reply("", 200, {"cf-mitigated": "challenge"})), "bot challenge"),
    "maintenance": (answer_all(Reply(html("back soon"))), "as during maintenance"),
    "password": (behind_a_password, "as during maintenance"),
    "default page": (replaced_by_a_default_page, "Welcome to nginx!"),
    "barred": (lambda site: site.robots("User-agent: *", "Disallow: /"), "robots.txt"),
    "walled inside": (answer_inner_pages(Reply("", 403)), "could not check 3 of 4 pages"),
    "sent away": (answer_inner_pages(Reply("", 429, {"Retry-After": "999"})), "cut short"),
}


@pytest.mark.parametrize("outage", OUTAGES)
@pytest.mark.parametrize("stage", ["open", "planned"])
def test_a_site_that_cannot_be_read_closes_nothing_and_orbit_says_why(
    orbit, site, clock, card, outage, stage
):
    begin, why = OUTAGES[outage]
    orbit.move(card, stage)
    site.page("/a")
    begin(site)

    for _ in range(3):
        clock.shift(3 * DAY)
        summary = orbit.run(code=None)
        orbit.run("confirm", code=None)

    shown = orbit.show(card)
    assert (shown["stage"], shown["looks_fixed"], paths(shown)) == (stage, False, ["/a"])
    assert why in summary
    assert "No card was closed" in summary
    assert summary in orbit("signals").out


def test_a_site_that_stays_one_new_page_for_two_weeks_is_that_page(orbit, site, clock, card):
    replaced_by_a_default_page(site)
    orbit.run(code=1)
    clock.shift(14 * DAY)
    orbit.run()

    assert state(orbit, card) == ("gone", "page_removed")


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        ("/map.xml", Reply("<b>Fatal error</b>")),
        ("/map.xml", Reply("")),
        ("/map.xml", Reply("<urlset><url><loc>{origin}/?a&b</loc></url></urlset>")),
        ("/map.xml", Reply(b"\x1f\x8b cut off")),
        ("/map.xml", Reply("", 500)),
        ("/robots.txt", Reply("", 403)),
    ],
)
def test_a_sitemap_that_could_not_be_read_clears_no_page(orbit, site, path, reply):
    site.home("/hidden")
    site.page("/hidden", head="<meta name=robots content=noindex>")
    site.page("/alone")
    site.robots("Sitemap: {origin}/map.xml")
    site.file("/map.xml", urlset("/hidden", "/alone"))
    orbit.add(site)
    orbit.run()
    site.routes[path] = reply
    orbit.run()

    assert {card["family"] for card in orbit.cards()} >= {"noindex_in_sitemap", "orphan_page"}


def test_a_trap_stays_while_the_way_into_it_is_walled(orbit, site):
    site.home("/door", "/b")
    site.page("/b")
    site.page("/door", links=["/trap/"])
    site.intercept = lambda path: path.startswith("/trap/") and Reply(html(path, links=["x/"]))
    orbit.add(site)
    orbit.run()
    site.status("/door", 403)
    orbit.run()

    assert orbit.card("crawl_trap")["remarks"] == ["1 page could not be checked"]


def test_a_mended_image_clears_a_short_page_with_a_script(orbit, site):
    site.routes["/"] = Reply("<script src=/ga.js></script><img src=data:,>")
    orbit.add(site)
    orbit.run()
    card = orbit.card("missing_alt")
    site.routes["/"] = Reply("<script src=/ga.js></script><img src=data:, alt=Logo>")
    orbit.run()

    assert state(orbit, card) == ("gone", "verified")


def test_a_confirmation_between_a_crawl_and_its_sweep_loses_nothing(orbit, site, card):
    site.page("/b", title="")

    orbit.run("crawl", "confirm", "sweep")

    assert paths(orbit.show(card)) == ["/a", "/b"]


def test_a_crawl_cut_short_closes_nothing(orbit, site, card):
    site.page("/a")
    orbit("site", "set", "max_pages=3")

    assert "limit of 3 pages. No card was closed." in orbit.run()
    assert state(orbit, card)[0] == "open"


def test_a_stale_crawl_closes_nothing(orbit, site, clock, card):
    site.page("/a")
    orbit.run("crawl")
    clock.shift(8 * DAY)

    assert "8 days old" in orbit.run("sweep")
    assert state(orbit, card)[0] == "open"


@pytest.mark.parametrize("status", [403, 500, 302])
def test_a_page_that_could_not_be_checked_is_kept_and_counted(orbit, site, clock, card, status):
    site.status("/a", status, {"Location": "/b"})
    clock.shift(22 * DAY)
    orbit.run()

    remarks = ["1 page could not be checked", "Not confirmed for 22 days"]
    assert state(orbit, card) == ("open", remarks)
