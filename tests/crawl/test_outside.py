"""Links and files on other hosts. Here those are loopback servers under made-up names."""

from datetime import timedelta
from itertools import pairwise

import pytest

from orbit.sources.crawl import outside
from tests.support.website import Reply

OTHER = "http://other.example"


@pytest.fixture
def other(hosts, monkeypatch):
    monkeypatch.setattr(outside, "REQUESTS_A_SECOND", 50)
    return hosts.serve(OTHER)


def broken(report):
    return {fault["url"] for fault in report["faults"] if fault["check"] == "broken_external_link"}


def test_only_what_is_surely_gone_is_broken(orbit, site, other, hosts):
    paths = ["/fine", "/404", "/410", "/403", "/500", "/999", "/barred", "/moved", "/loop"]
    site.home(*(OTHER + path for path in paths), "http://lapsed.example/", "/go")
    site.redirect("/go", f"{OTHER}/403")
    other.page("/fine", links=["/further"])
    other.robots("User-agent: *", "Disallow: /barred")
    for status in (410, 403, 500, 999):
        other.status(f"/{status}", status)
    other.redirect("/moved", "http://third.example/gone")
    other.redirect("/loop", "/loop")
    hosts.serve("http://third.example")

    report = orbit.audit(site.url, "--external")

    gone = {f"{OTHER}/404", f"{OTHER}/410", f"{OTHER}/moved", "http://lapsed.example/"}
    assert broken(report) == gone
    assert {check for check, _ in report.found} == {"broken_external_link"}
    assert not {"/barred", "/further"} & set(other.hits)
    assert (report["complete"], report.paths) == (True, {"/", "/go"})


def test_with_no_network_no_host_is_called_gone(orbit, site, hosts):
    site.home("http://a.example/", "http://b.example/")

    assert broken(orbit.audit(site.url, "--external")) == set()


def test_a_private_address_is_not_asked(orbit, site, make_site):
    private = make_site()
    site.home(f"{private.url}gone")

    assert orbit.audit(site.url, "--external").found == set()
    assert private.requests == []


def test_files_on_other_hosts_are_checked_too(orbit, site, other):
    site.home(
        body=f"<img src={OTHER}/a.png alt width=9 height=9><script src={OTHER}/a.js></script>"
    )

    assert orbit.audit(site.url).found == set()
    assert other.requests == []
    assert orbit.audit(site.url, "--external").found == {
        ("broken_image", "/a.png"),
        ("broken_resource", "/a.js"),
    }


def test_a_host_gets_one_request_at_a_time_with_a_pause_and_no_login(
    orbit, site, other, monkeypatch
):
    monkeypatch.setattr(outside, "REQUESTS_A_SECOND", 10)
    site.home(*(f"{OTHER}/{number}" for number in range(4)))
    other.intercept = lambda path: Reply("")

    orbit.audit(site.url, "--external", "--auth", "ann:secret", "--header", "X-Key: secret")

    assert other.requests[-1].at - other.requests[0].at > 0.3
    assert all(later.at > earlier.at for earlier, later in pairwise(other.requests))
    assert not any({"Authorization", "X-Key"} & set(request.headers) for request in other.requests)


def test_a_host_that_refuses_is_left_alone(orbit, site, other):
    site.home(*(f"{OTHER}/{number}" for number in range(30)))
    other.intercept = lambda path: path != "/robots.txt" and Reply("", 429, {"Retry-After": "600"})

    report = orbit.audit(site.url, "--external")

    assert (report["complete"], report.found, len(other.hits)) == (True, set(), 2)


def test_a_site_checks_them_by_default_and_remembers_good_answers_for_a_week(
    orbit, site, other, clock
):
    site.home(f"{OTHER}/fine", f"{OTHER}/gone")
    other.page("/fine")
    orbit.add(site)
    orbit.run()
    card = orbit.card("broken_external_link")

    orbit("site", "set", "external_links=false")
    orbit.run()
    assert orbit.show(card)["remarks"] == ["1 page could not be checked"]

    orbit("site", "set", "external_links=true")
    orbit.run()
    other.page("/gone")
    other.requests.clear()
    orbit.run()
    assert (orbit.cards(), set(other.hits)) == ([], {"/robots.txt", "/gone"})

    clock.shift(timedelta(days=8))
    orbit.run()
    assert other.hits["/fine"] == 1


def test_many_links_to_one_host_are_spread_over_days(orbit, site, other, clock, monkeypatch):
    monkeypatch.setattr(outside, "MAX_URLS_A_HOST", 3)
    site.home(*(f"{OTHER}/{number}" for number in range(5)))
    other.intercept = lambda path: path != "/4" and Reply("")
    orbit.add(site)
    orbit.run()
    assert (set(other.hits), orbit.cards()) == ({"/robots.txt", "/0", "/1", "/2"}, [])

    clock.shift(timedelta(days=2))
    orbit.run()

    assert orbit.card("broken_external_link")["pages"] == [f"{OTHER}/4"]


@pytest.mark.parametrize("mend", ["their redirect", "our link"])
def test_a_mended_link_leaves_its_card_at_the_next_crawl(orbit, site, other, mend):
    site.home(f"{OTHER}/go")
    other.redirect("/go", "/gone", 302)
    orbit.add(site)
    orbit.run()
    assert orbit.card("broken_external_link")
    if mend == "their redirect":
        other.page("/go")
    else:
        site.home()
        orbit("site", "set", "external_links=false")

    orbit.run()

    assert orbit.cards() == []
