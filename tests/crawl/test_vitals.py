"""Core Web Vitals, against a fake of Google's two APIs."""

import pytest

from tests.support.google_speed import KEY, GoogleSpeed

SHOP = "https://shop.example"


@pytest.fixture
def google(monkeypatch):
    with GoogleSpeed() as server:
        for name in ("ORBIT_CRUX_URL", "ORBIT_PAGESPEED_URL"):
            monkeypatch.setenv(name, server.url)
        monkeypatch.setenv("ORBIT_GOOGLE_API_KEY", KEY)
        yield server
        server.shutdown()


@pytest.fixture
def shop(hosts):
    site = hosts.serve(SHOP)
    site.home("/pricing", "/shop", "/minor")
    for path in ("/pricing", "/shop", "/minor"):
        site.page(path)
    return site


@pytest.mark.parametrize(
    ("figures", "says"),
    [
        ((4001, 100, 0), "4,001 ms"),
        ((900, 501, 0), "501 ms"),
        ((900, None, 0.26), "0.26"),
        ((4000, 500, 0.25), ""),
    ],
)
def test_a_key_page_is_poor_only_past_googles_limits(orbit, shop, google, figures, says):
    google.records[f"{SHOP}/pricing"] = figures

    report = orbit.audit(SHOP, "--vitals")

    assert report.paths_with("poor_web_vitals") == ({"/pricing"} if says else set())
    assert says in report.evidence("poor_web_vitals")
    assert ("Improve image delivery; Reduce" in report.evidence("poor_web_vitals")) == bool(says)
    assert not any("/minor" in url for _, url in google.asked)


def test_the_whole_sites_figures_stand_where_pages_have_none(orbit, shop, google):
    google.records[SHOP] = (5200, 100, 0)
    google.failing["lab"] = 500

    report = orbit.audit(SHOP, "--vitals")

    assert report.paths_with("poor_web_vitals") == {"/"}
    assert "across the site" in report.evidence("poor_web_vitals")


def test_google_is_asked_only_when_wanted_and_only_of_a_public_site(orbit, shop, site, google):
    site.home()

    assert "poor_web_vitals" in orbit.audit(SHOP)["not_run"]
    assert "poor_web_vitals" in orbit.audit(site.url, "--vitals")["not_run"]
    assert google.asked == []


def test_a_card_stays_while_google_cannot_be_read_and_leaves_when_the_figures_mend(
    orbit, shop, google, monkeypatch
):
    google.records[SHOP] = (5200, 100, 0)
    site_id = orbit.add(shop)
    orbit("connect", "vitals")
    monkeypatch.delenv("ORBIT_GOOGLE_API_KEY")
    orbit.run()
    card = orbit.card("poor_web_vitals")
    assert "5,200 ms, poor" in orbit.get(f"/sites/{site_id}/health/key-pages").text

    google.failing["crux"] = 429
    assert "Core Web Vitals were not read" in orbit.run()
    assert orbit.show(card)["stage"] == "open"

    google.failing.clear()
    google.records[SHOP] = (1200, 100, 0)
    orbit.run()
    assert orbit.show(card)["stage"] == "gone"
    assert KEY not in orbit.get("/settings").text + orbit.get("/settings/audit").text


def test_a_wrong_or_missing_key_is_named_and_not_kept(orbit, shop, google, monkeypatch):
    monkeypatch.setenv("ORBIT_GOOGLE_API_KEY", "a-key-of-nobodys")
    assert "refused the key" in orbit("connect", "vitals", code=1).err
    assert "refused the key" in orbit("doctor", code=1).out

    monkeypatch.delenv("ORBIT_GOOGLE_API_KEY")
    assert "There is no key" in orbit("doctor").out
    assert "ORBIT_GOOGLE_API_KEY" in orbit("audit", SHOP, "--vitals", code=1).err
