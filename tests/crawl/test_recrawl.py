"""A later crawl downloads only what has changed, and knows as much as if it had fetched all."""

from datetime import timedelta
from email.utils import formatdate

import pytest

from tests.support.cases import NOINDEX
from tests.support.website import Reply, html

DAY = timedelta(days=1)


@pytest.fixture
def crawled(clock, orbit, site):
    site.sends_etags = True
    site.home("/a", "/b", body="<img src=/i.png alt width=9 height=9><script src=/a.js></script>")
    site.page("/a", title="", links=["/b"])
    site.page("/b")
    site.file("/i.png", b"png", "image/png")
    site.file("/a.js", "let a;", "text/javascript")
    site.robots("Sitemap: {origin}/sitemap.xml")
    site.sitemap("/", "/a", "/b")
    orbit.add(site)
    orbit.run()
    site.bodies_sent.clear()
    return site


def test_an_unchanged_site_sends_no_bodies_and_loses_nothing(orbit, crawled, clock):
    before = orbit.json("page", "/a")

    for _ in range(2):
        clock.shift(3 * DAY)
        assert "0 new, 1 refreshed" in orbit.run()

    assert crawled.bodies_sent == []
    assert orbit.json("page", "/a") == before
    assert before["links_out"]["total"] == 2
    assert orbit.json("compare")["total"] == 0


def test_only_what_changed_is_downloaded(orbit, crawled):
    crawled.page("/a", links=["/b"])
    crawled.sitemap("/", "/a")

    orbit.run()

    assert sorted(crawled.bodies_sent) == ["/a", "/sitemap.xml"]
    assert not orbit.json("page", "/b")["in_sitemap"]
    assert "missing_title" not in {card["family"] for card in orbit.cards()}


def test_a_robots_header_that_comes_or_goes_is_seen_though_the_body_stays(orbit, crawled):
    for headers in ({"X-Robots-Tag": "noindex"}, {}):
        crawled.page("/b", headers=headers)
        orbit.run()
        assert orbit.json("page", "/b")["indexable"] == (not headers)


def test_a_fault_in_headers_is_looked_at_afresh_the_next_day(orbit, crawled, clock):
    crawled.file("/a.js", "let b;", "text/html")
    orbit.run()
    assert orbit.card("wrong_media_type")
    crawled.file("/a.js", "let b;", "text/javascript")
    clock.shift(DAY)

    orbit.run()

    assert [card["family"] for card in orbit.cards()] == ["missing_title"]


@pytest.mark.parametrize("reason", ["age", "user agent", "parquet", "json"])
def test_everything_is_downloaded_again(orbit, crawled, clock, tmp_path, reason):
    """When the copies are old, were read otherwise, or their files are damaged."""
    if reason == "age":
        clock.shift(29 * DAY)
    elif reason == "user agent":
        orbit("site", "set", "user_agent=Phone")
    for part in tmp_path.glob(f"home/files/sources/**/*.{reason}"):
        part.write_bytes(b"damaged")

    orbit.run()

    assert {"/", "/a", "/b", "/i.png"} <= set(crawled.bodies_sent)


@pytest.mark.parametrize("age_seconds", [0, 60])
def test_a_date_is_a_condition_unless_it_is_of_this_very_second(orbit, site, clock, age_seconds):
    clock.move_to(1_800_000_000, tick=False)
    modified = formatdate(1_800_000_000 - age_seconds, usegmt=True)
    site.home(headers={"Last-Modified": modified})
    orbit.add(site)
    orbit.run("crawl")
    orbit.run("crawl")

    last = [request for request in site.requests if request.path == "/"][-1]
    assert last.headers.get("If-Modified-Since") == (modified if age_seconds else None)


def test_a_304_that_nobody_asked_for_is_no_page(orbit, site):
    site.home("/a")
    site.routes["/a"] = Reply(b"", 304)

    assert orbit.audit(site.url).found == set()


def test_a_temporary_redirect_is_a_fault_once_it_has_lasted(orbit, site, clock):
    site.home("/old", "/new", "/private")
    site.page("/new")
    site.redirect("/old", "/new", 302)
    site.redirect("/private", "/login", 302)
    site.routes["/login"] = Reply(html("login", head=NOINDEX))
    orbit.add(site)
    for _ in range(2):
        orbit.run()
        assert orbit.cards() == []
        clock.shift(4 * DAY)

    orbit.run()

    [fault] = orbit.show(orbit.card("temporary_redirect"))["faults"]
    assert "/new with a 302 for 8 days" in fault["evidence"]


def test_text_that_only_a_header_garbled_stays_mended(orbit, crawled):
    for charset in ("iso-8859-1", "utf-8"):
        crawled.page(
            "/b", title="Our café", headers={"Content-Type": f"text/html; charset={charset}"}
        )
        orbit.run("confirm", "crawl", "sweep")
        assert ("garbled_text" in {card["family"] for card in orbit.cards()}) == (
            charset != "utf-8"
        )
