"""What the crawler fetches, what it leaves alone, and how gently."""

import codecs
import gzip
import json
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import duckdb
import pytest

from orbit.core.scope import Scope
from orbit.sources.crawl.robots import Robots
from tests.support.website import Reply, html, urlset

GOOGLES_CASES = Path(__file__).parents[3] / "shared/data/robots-cases.json"


def hub(site, count):
    paths = [f"/p{number}" for number in range(count)]
    site.home(*paths)
    for path in paths:
        site.page(path)
    return paths


def test_it_names_itself_and_asks_for_each_page_once(orbit, site):
    site.home("/a", "a#top", "/a?utm_source=x&gclid=1", "/a?", "/caf%c3%a9", "/café", "/~", "/%7e")
    site.page("/~")
    site.page("/a", links=["/", "{origin}"])
    site.page("/caf%C3%A9")

    orbit.audit(site.url)

    assert [site.hits[path] for path in ("/", "/a", "/caf%C3%A9")] == [1, 1, 1]
    assert set(site.hits) == {"/robots.txt", "/sitemap.xml", "/", "/a", "/caf%C3%A9", "/~"}
    assert all("OrbitBot" in request.headers["User-Agent"] for request in site.requests)


def test_it_sends_nothing_to_another_origin(orbit, site, make_site):
    other = make_site()
    site.home(
        other.url,
        "/away",
        "mailto:a@example.com",
        body=f'<img src="{other.url}i" alt="" width=9 height=9>',
    )
    site.redirect("/away", other.url)
    site.robots(f"Sitemap: {other.url}sitemap.xml")

    report = orbit.audit(site.url)

    assert (other.requests, report.found) == ([], set())
    assert report["caveats"] == [f"Orbit could not read the sitemap {other.url}sitemap.xml."]


@pytest.mark.parametrize("start", ["/docs/", "/docs", "/docs/index.html"])
def test_a_path_limits_the_site_to_what_is_below_it(orbit, site, start):
    for path in ("/docs/", "/docs/index.html"):
        site.page(
            path,
            links=["/docs/a", "/docs-old", "/"],
            body='<img src="/i.png" alt="" width=9 height=9>',
        )
    site.redirect("/docs", "/docs/")
    site.page("/docs/a")
    site.sitemap("/docs/", "/docs/a", "/shop")

    report = orbit.audit(site.origin + start)

    assert report.found == {("broken_image", "/i.png")}
    assert "/docs/a" in report.paths
    assert not {"/", "/docs-old", "/shop"} & set(site.hits)


@pytest.mark.parametrize(
    ("url", "is_held"),
    [
        ("https://www.example.com/a", True),
        ("http://example.com/", True),
        ("https://shop.example.com/", False),
        ("https://example.com.evil.example/", False),
        ("https://example.com:8443/", False),
        ("https://example.com@evil.example/", False),
    ],
)
def test_a_site_is_its_host_with_and_without_www_and_tls(url, is_held):
    assert Scope("https://example.com/").holds(url) is is_held


def test_its_own_robots_group_beats_the_general_one(orbit, site):
    site.home("/a", "/b")
    site.page("/b")
    site.robots("User-agent: *", "Disallow: /b", "", "user-agent: orbitbot", "disallow: /a")

    assert orbit.audit(site.url).paths == {"/", "/b"}
    assert "/a" not in site.hits


def test_a_redirect_does_not_lead_past_robots_txt(orbit, site):
    site.home("/door")
    site.redirect("/door", "/private")
    site.redirect("/robots.txt", "/rules.txt")
    site.file("/rules.txt", "\ufeffUser-agent: *\r\nDisallow: /private\r\n")

    assert orbit.audit(site.url).found == set()
    assert "/private" not in site.hits


@pytest.mark.skipif(not GOOGLES_CASES.exists(), reason="Google's robots.txt cases are not here")
def test_robots_txt_is_read_as_google_reads_it():
    cases = json.loads(GOOGLES_CASES.read_text("utf-8"))

    agreed = sum(
        (Robots(case["robots"]).rule_against(case["url"], case["agent"]) is None) == case["allowed"]
        for case in cases
    )

    assert agreed / len(cases) >= 0.98


@pytest.mark.parametrize(
    "write",
    [
        lambda xml: xml.encode(),
        lambda xml: b"\n\n  " + xml.encode(),
        lambda xml: codecs.BOM_UTF8 + xml.encode(),
        lambda xml: xml.encode("utf-16"),
        lambda xml: gzip.compress(xml.encode()),
        lambda xml: xml.replace("<loc>", "<loc>\n <![CDATA[").replace("</", "]]> </", 1).encode(),
        lambda xml: xml.replace("</urlset>", "<url><loc>a & b").encode(),
        lambda xml: f"\r\n{xml.split('<loc>')[1].split('<')[0]}\r\n".encode(),
        lambda xml: f"{xml.split('<loc>')[1].split('<')[0]}\n".encode("utf-16"),
    ],
)
def test_a_sitemap_is_read_however_it_was_saved(orbit, site, write):
    site.home()
    site.page("/listed")
    site.file("/sitemap.xml", write(urlset("/listed").replace("{origin}", site.origin)))

    assert orbit.audit(site.url).paths == {"/", "/listed"}


def test_a_sitemap_index_outlives_bad_children_and_itself(orbit, site):
    children = ["/index.xml", "/gone.xml", "/fails.xml", "/junk.xml", "/good.xml"]
    entries = "".join(f"<sitemap><loc>{{origin}}{path}</loc></sitemap>" for path in children)
    site.robots("sitemap: {origin}/index.xml # all of them")
    site.file("/index.xml", f"<sitemapindex>{entries}</sitemapindex>")
    site.status("/fails.xml", 500)
    site.file("/junk.xml", b"\x1f\x8b not gzip")
    site.file(
        "/good.xml",
        '<urlset xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"><url><image:image>'
        "<image:loc>{origin}/i.png</image:loc></image:image><loc>{origin}/listed</loc></url></urlset>",
    )
    site.home()
    site.page("/listed")

    assert orbit.audit(site.url).paths == {"/", "/listed"}


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        ("<title>Café</title>".encode("cp1252"), "text/html; charset=ISO-8859-1"),
        (
            "<meta charset=latin1><title>Café</title>".encode("cp1252"),
            "text/html; charset=nonsense",
        ),
        ("<meta charset=latin1><title>Café</title>".encode(), "text/html; charset=utf-8"),
        ("<title>Café</title>".encode("utf-8-sig"), "text/html; charset=latin1"),
        ("<title>Café</title>".encode("utf-16"), "TEXT/HTML"),
    ],
)
def test_a_page_is_decoded_by_bom_then_header_then_meta(orbit, site, body, media_type):
    site.home("/x", title="Café")
    site.file("/x", body, media_type)

    assert orbit.audit(site.url).paths_with("duplicate_title") == {"/", "/x"}


@pytest.mark.parametrize(("limit", "is_complete"), [(1, False), (10, False), (31, True)])
def test_it_stops_at_exactly_the_page_limit(orbit, site, limit, is_complete):
    hub(site, 30)

    report = orbit.audit(site.url, "--max-pages", limit, "--concurrency", 16)

    assert (len(report.paths), report["complete"]) == (limit, is_complete)
    assert set(site.hits) - {"/robots.txt", "/sitemap.xml"} == report.paths


def test_it_keeps_to_its_concurrency(orbit, site):
    hub(site, 20)
    site.intercept = lambda path: time.sleep(0.05)

    orbit.audit(site.url, "--concurrency", 3)

    assert site.most_open == 3


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("spelling", ["seconds", "date"])
def test_it_waits_as_long_as_the_site_asks_and_then_gets_the_page(orbit, site, status, spelling):
    hub(site, 3)

    def refuse_once(path):
        date = format_datetime(datetime.now(UTC) + timedelta(seconds=2), usegmt=True)
        wait = {"Retry-After": "1" if spelling == "seconds" else date}
        return path == "/p0" and site.hits[path] == 1 and Reply("", status, wait)

    site.intercept = refuse_once

    report = orbit.audit(site.url, "--concurrency", 1)

    refused, following = (request.at for request in site.requests if request.path == "/p0")
    assert following - refused >= 0.9
    assert (report["complete"], report.found) == (True, set())


def test_it_slows_to_what_a_rate_limit_allows(orbit, site):
    paths = hub(site, 40)
    served = []

    def limit(path):
        if sum(at > time.monotonic() - 0.25 for at in served) >= 6:
            return Reply("", 429)
        served.append(time.monotonic())
        return None

    site.intercept = limit

    report = orbit.audit(site.url, "--concurrency", 16)

    assert [page["status"] for page in report["pages"]] == [200] * (len(paths) + 1)


def test_it_opens_fewer_requests_as_the_site_slows(orbit, site):
    hub(site, 18)
    crowds = []

    def strain(path):
        if path.startswith("/p"):
            crowds.append(site.open_requests)
            time.sleep(0.8 if len(crowds) < 17 else 0)

    site.intercept = strain

    orbit.audit(site.url, "--concurrency", 8)

    assert max(crowds[:8]) == 8
    assert max(crowds[-3:]) <= 4


def test_a_long_retry_after_ends_the_crawl_at_once(orbit, site):
    hub(site, 30)
    site.status("/p3", 429, {"Retry-After": "3600"})

    report = orbit.audit(site.url, "--concurrency", 1)

    assert not report["complete"]
    assert "asked Orbit to wait 3,600 seconds" in report["caveats"][0]
    assert site.requests[-1].path == "/p3"


def test_it_gives_up_on_a_site_that_stops_answering(orbit, site):
    hub(site, 200)

    def hang_up():
        raise ConnectionError

    site.intercept = lambda path: path.startswith("/p") and hang_up()

    report = orbit.audit(site.url)

    assert "stopped answering" in report["caveats"][0]
    assert (report["complete"], report.found) == (False, set())
    assert len(site.hits) < 30


def test_a_stored_crawl_keeps_each_pages_content(orbit, site, tmp_path):
    site.routes["/"] = Reply(
        html(
            "home",
            menu="",
            description="About it.",
            head='<script type="application/ld+json">{"@type": "Store"}</script>',
            body='<nav>Menu</nav><h2>Oak</h2><a href="/gone" rel="nofollow">Our <b>prices</b></a>',
        ),
        headers={"ETag": '"v1"', "Set-Cookie": "session=secret"},
    )
    orbit.add(site)
    orbit.run("crawl")

    parts = str(tmp_path / "home/files/**/*.parquet")
    [content] = duckdb.execute(
        "SELECT content FROM read_parquet(?) WHERE is_html", [parts]
    ).fetchone()

    headers = {header["name"]: header["value"] for header in content["headers"]}
    assert (headers["etag"], "set-cookie" in headers) == ('"v1"', False)
    assert content["anchors"] == [
        {"url": f"{site.url}gone", "text": "Our prices", "rel": "nofollow"}
    ]
    assert [heading["value"] for heading in content["headings"]] == ["Heading", "Oak"]
    assert content["metas"][0] == {"name": "description", "value": "About it."}
    assert content["structured_data"] == ['{"@type": "Store"}']
    assert content["text"].endswith("Oak Our prices")
    assert "Menu" not in content["text"]
