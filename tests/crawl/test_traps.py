"""Endless URL spaces are cut off, and long real ones are not."""

from datetime import date

import pytest

from tests.support.website import Reply, html, word_for

MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"


def calendar(path):
    if not path.startswith("/cal/"):
        return None
    month, _, day = path.removeprefix("/cal/").partition("/")
    name = MONTHS.split()[int(month) % 12]
    links = [f"/cal/{int(month) + 1}", f"/cal/{int(month) - 1}", f"/cal/{month}/1"]
    return Reply(html("cal", title=path, h1=f"{day} {name} {int(month) // 12}", links=links))


def repeating_path(path):
    return path.startswith("/cal/") and Reply(html(path, links=["more/"]))


def facets(path):
    if not path.startswith("/cal/"):
        return None
    chosen = set(path.partition("?")[2].split("&")) - {""}
    queries = ("&".join(sorted(chosen | {f"{letter}=on"})) for letter in "abcdefghijklmnopqrst")
    return Reply(html(path, links=[f"?{query}" for query in queries]))


def session_ids(path):
    links = [f"?sid={hash((path, number)):x}" for number in range(3)]
    return path.startswith("/cal/") and Reply(html("same", title=path, links=links))


@pytest.mark.parametrize("endless", [calendar, repeating_path, facets, session_ids])
def test_an_endless_space_is_cut_off_and_reported(orbit, site, endless):
    site.home("/cal/24000", "/real")
    site.page("/real")
    site.intercept = endless

    report = orbit.audit(site.url, "--max-pages", 2000)

    assert report["complete"]
    assert "/real" in report.paths
    assert report.paths_with("crawl_trap")
    assert {fault["severity"] for fault in report["faults"]} <= {"opportunity", "info"}


def test_a_long_numbered_series_of_real_pages_is_no_trap(orbit, site):
    site.home("/page/1")
    for number in range(1, 81):
        site.page(f"/page/{number}", links=[f"/page/{min(number + 1, 80)}"])

    report = orbit.audit(site.url)

    assert (len(report.paths), report.paths_with("crawl_trap")) == (81, set())


def test_a_long_gallery_with_no_text_is_no_trap(orbit, site):
    site.home("/photo/1")
    for number in range(1, 61):
        onward = f"<a href=/photo/{min(number + 1, 60)}>Next</a>"
        site.routes[f"/photo/{number}"] = Reply(f"<title>{word_for(str(number))}</title>{onward}")

    assert len(orbit.audit(site.url).paths) == 61


def test_many_products_behind_one_script_are_no_trap(orbit, site):
    products = [f"/shop?route=item&id={number}" for number in range(600)]
    site.home(*products)
    for path in products:
        site.page(path)

    report = orbit.audit(site.url)

    assert (len(report.paths), report.found_by("crawl_trap", "parameter_sprawl")) == (601, set())


def test_a_calendar_that_names_its_weekdays_is_left_as_early(orbit, site):
    def month(path):
        number = int(path.removeprefix("/diary/"))
        first = date(2027 + number // 12, number % 12 + 1, 1)
        return Reply(html("diary", h1=f"From {first:%A, %d %B %Y}", links=[f"/diary/{number + 1}"]))

    site.home("/diary/0")
    site.intercept = lambda path: path.startswith("/diary/") and month(path)

    assert len(orbit.audit(site.url).paths) < 30
