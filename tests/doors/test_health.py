"""The score, comparisons, links, the structure picture, the report and the spreadsheets."""

import csv
import re
from datetime import timedelta

import pytest

from tests.support.cases import NOINDEX
from tests.support.user import path_of

HOSTILE = "=1+1 <script>alert(1)</script>"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def shop(site):
    site.home("/blog/a", "/blog/b", "/gone")
    hostile = HOSTILE.replace("<", "&lt;")
    site.page("/blog/a", title=hostile, body=f"<a href=/blog/b rel=next>{hostile}</a>")
    site.page("/blog/b", title="")
    return site


@pytest.mark.parametrize(
    ("home", "other", "score"),
    [
        ({}, {}, 100),
        ({}, {"title": ""}, 85),
        ({}, {"title": "", "description": ""}, 81),
        ({}, {"links": ["/gone"]}, 92),
        ({}, {"status": 500}, 35),
        ({"head": NOINDEX}, {}, 35),
    ],
)
def test_the_score_follows_the_manuals_method(orbit, site, home, other, score):
    site.home("/a", **home)
    site.page("/a", **other)

    assert orbit.audit(site.url)["score"] == score


def test_any_two_crawls_can_be_compared(orbit, shop, clock):
    at = f"/sites/{orbit.add(shop)}"
    orbit.run()
    assert "two crawls" in orbit("compare", code=1).err
    assert "two crawls" in orbit.get(f"{at}/health/changes").text
    shop.page("/blog/b", title="Now with a title", head=NOINDEX, text="Less.")
    shop.home("/blog/b", "/new", "/gone")
    shop.page("/new")
    for _ in range(3):
        clock.shift(timedelta(days=2))
        orbit.run()
    first, *_, last = orbit.json("health")["history"]

    found = orbit.json("compare", first["id"], "2027-03-07")

    changes = {(c["kind"], path_of(c["url"]), c["before"], c["after"]) for c in found["items"]}
    assert changes == {
        ("new_fault", "/blog/b", None, "noindex_page"),
        ("fault_gone", "/blog/b", "missing_title", None),
        ("indexable", "/blog/b", "indexable", "not indexable"),
        ("title", "/blog/b", "", "Now with a title"),
        ("text", "/blog/b", "61 words", "2 words"),
        ("new_page", "/new", None, "200"),
        ("page_gone", "/blog/a", "200", None),
    }
    assert (found["before"], found["after"], found["counts"]["title"]) == (first, last, 1)
    assert "Nothing changed" in orbit("compare").out
    assert "no crawl “2001-01-01”" in orbit("compare", "2001-01-01", code=1).err
    assert (
        "Now with a title" in orbit.get(f"{at}/health/changes?before={first['id']}&kind=title").text
    )


def test_what_a_crawl_did_not_reach_is_neither_gone_nor_mended(orbit, shop):
    orbit.add(shop)
    orbit.run()
    orbit("site", "set", "max_pages=2")
    orbit.run()

    assert orbit.json("compare")["items"] == []


def test_a_pages_inlinks_and_outlinks(orbit, shop):
    at = f"/sites/{orbit.add(shop)}"
    orbit.run()

    page, home = orbit.json("page", "/blog/b"), orbit.json("page", shop.url)

    links = [
        (path_of(link["source"]), link["text"], link["rel"]) for link in page["links_in"]["items"]
    ]
    assert links == [("/", "Another page", ""), ("/blog/a", HOSTILE, "next")]
    assert (page["clicks"], page["inlinks"], page["outlinks"]) == (1, 2, 1)
    assert {path_of(link["target"]): link["status"] for link in home["links_out"]["items"]}[
        "/gone"
    ] == 404
    assert orbit.get(f"/api{at}/page/links?url=/blog/b").json() == page["links_in"]
    assert "<script>alert" not in orbit.get(f"{at}/page?url=/blog/b").text
    assert "'=1+1" in orbit.get(f"{at}/page?url=/blog/b&format=csv").text


def test_the_structure_shows_folders_and_clicks(orbit, shop):
    at = f"/sites/{orbit.add(shop)}"
    orbit.run()

    overview = orbit.get(f"/api{at}/overview").json()

    assert [(s["path"], s["pages"], s["faulty"]) for s in overview["sections"]] == [
        ("/", 4, 2),
        ("/blog/", 2, 1),
    ]
    assert overview["pages_by_clicks"] == [1, 2]
    assert "/blog/: 2 pages, 1 with a warning" in orbit.get(f"{at}/health/structure").text


@pytest.mark.parametrize("door", ["audit", "health"])
def test_the_report_and_the_spreadsheets(orbit, shop, tmp_path, door):
    files = ["--report", tmp_path / "out/report.html", "--csv", tmp_path / "out"]
    if door == "health":
        at = f"/sites/{orbit.add(shop)}"
        orbit.run()
        orbit.json("health", *files)
        assert orbit.get(f"/api{at}/report").text == (tmp_path / "out/report.html").read_text()
    else:
        orbit.audit(shop.url, *files)

    report = (tmp_path / "out/report.html").read_text()
    assert "1 page has no title" in report
    assert "Give each page a <code>&lt;title&gt;</code>" in report
    assert not re.search(r"<script|<link|<img|url\(", report)
    pages, faults, links = (
        rows_of(tmp_path / f"out/{n}.csv") for n in ("pages", "faults", "links")
    )
    assert {path_of(row["url"]): row["title"] for row in pages}["/blog/a"] == f"'{HOSTILE}"
    assert {(row["check"], path_of(row["url"])) for row in faults} == orbit.audit(shop.url).found
    assert (len(pages), len(links)) == (4, 7)


def test_a_failed_audit_leaves_earlier_files_as_they_were(orbit, site, tmp_path):
    report = tmp_path / "report.html"
    report.write_text("Last month's")

    orbit("audit", site.url, "--report", report, "--csv", tmp_path / "sheets", code=1)
    assert (report.read_text(), list((tmp_path / "sheets").iterdir())) == ("Last month's", [])

    site.requests.clear()
    assert "could not write" in orbit("audit", site.url, "--report", report / "a.html", code=1).err
    assert site.requests == []


@pytest.mark.parametrize("how", ["walled", "left out"])
def test_what_rests_on_an_unread_page_is_not_mended(orbit, site, how):
    site.home("/hub", "/twin", "/fine")
    site.page("/hub", title="The same title", links=["/dead", "/deep"])
    site.page("/twin", title="The same title")
    site.page("/deep", links=["/deeper"])
    site.page("/deeper")
    site.page("/fine", description="")
    orbit.add(site)
    orbit.run()
    site.page("/fine")
    site.status("/hub", 403)
    orbit("site", "set", f"exclude={'/hub' * (how == 'left out')}")
    orbit.run()

    gone = [c for c in orbit.json("compare")["items"] if c["kind"].endswith("_gone")]

    assert [(path_of(c["url"]), c["before"]) for c in gone] == [("/fine", "missing_description")]
    assert "same crawl" in orbit("compare", orbit.json("health")["history"][-1]["id"], code=1).err


def test_a_pinned_page_is_watched_though_nothing_links_to_it(orbit, site):
    site.home()
    site.page("/landing")
    orbit.add(site)
    orbit("site", "set", "key_pages=/landing")
    orbit.run()
    assert orbit.json("page", "/landing")["key_reason"] == "pinned"

    site.remove("/landing")
    orbit.run()

    assert orbit.card("listed_url_broken")["pages"] == [f"{site.url}landing"]
