"""Checks of how a site is hosted: its names, its certificate and its server's speed."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from orbit.detectors.checks import speed
from orbit.sources.crawl import crawler
from tests.support.cases import canonical
from tests.support.website import Reply

SHOP = "https://shop.example"
DAY = timedelta(days=1)


def urls_with(report, check):
    return {fault["url"] for fault in report["faults"] if fault["check"] == check}


@pytest.mark.parametrize("twin", ["http://shop.example", "https://www.shop.example"])
@pytest.mark.parametrize("answer", ["page", "redirect", "canonical", "wall"])
def test_a_twin_origin_must_give_way(orbit, hosts, twin, answer):
    hosts.serve(SHOP).home()
    other = hosts.serve(twin)
    other.home(head=canonical("/").replace("{origin}", SHOP) * (answer == "canonical"))
    other.intercept = lambda path: {
        "redirect": Reply("", 301, {"Location": SHOP + path}),
        "wall": Reply("", 403),
    }.get(answer)

    report = orbit.audit(SHOP)

    is_plain = twin.startswith("http:")
    assert urls_with(report, "no_https") == (
        {f"{twin}/"} if is_plain and answer in ("page", "canonical") else set()
    )
    assert urls_with(report, "host_variants_live") == (
        {f"{twin}/"} if not is_plain and answer == "page" else set()
    )
    assert (report["complete"], report["caveats"], len(report["pages"])) == (True, [], 1)


@pytest.mark.parametrize(
    ("lives", "left", "is_fault"),
    [(90, 30, False), (90, 10, True), (6, 3, False), (365, 20, False)],
)
def test_a_certificate_near_its_end(orbit, hosts, lives, left, is_fault):
    ends = datetime.now(UTC) + left * DAY
    hosts.serve(SHOP, not_before=ends - lives * DAY, not_after=ends).home()

    evidence = orbit.audit(SHOP).evidence("certificate_problem")

    assert evidence == (f"Its certificate ends on {ends:%F}." if is_fault else "")


@pytest.mark.parametrize(
    ("flaw", "says"),
    [
        ({"certified_as": "other.example"}, "mismatch"),
        ({"not_after": datetime.now(UTC) - DAY}, "expired"),
    ],
)
def test_a_refused_certificate_is_a_finding_and_a_card(orbit, hosts, flaw, says):
    site = hosts.serve(SHOP, **flaw)
    assert says in orbit.audit(SHOP).evidence("certificate_problem")
    orbit.add(site)
    orbit.run(code=1)
    assert orbit.card("certificate_problem")["severity"] == "critical"

    site.stop()
    hosts.serve(SHOP).home()
    orbit.run()

    assert "certificate_problem" not in {card["family"] for card in orbit.cards()}


def test_a_www_that_nobody_uses_needs_no_certificate(orbit, hosts):
    hosts.serve(SHOP).home()
    hosts.serve("https://www.shop.example", certified_as="shop.example")

    assert not orbit.audit(SHOP).paths_with("certificate_problem")


def test_only_a_page_that_is_slow_on_its_own_is_slow(orbit, site, monkeypatch):
    for module in (crawler, speed):
        monkeypatch.setattr(module, "SLOW_SECONDS", 0.4)
    site.home("/always", "/under-load")
    site.page("/always")
    site.page("/under-load")
    site.intercept = lambda path: time.sleep(
        0.6 * (path == "/always" or (path == "/under-load" and site.hits[path] == 1))
    )

    assert orbit.audit(site.url).found == {("slow_response", "/always")}
