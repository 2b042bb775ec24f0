"""Patterns, a list of URLs, logins, the user agent and the rate."""

from base64 import b64encode
from zipfile import ZipFile

import pytest

from tests.support.website import Reply

PATHS = ["/blog/a", "/blog/a?sort=1", "/caf%C3%A9/", "/shop/b"]
BASIC = "Basic " + b64encode("ann:pä:ss".encode()).decode()


@pytest.fixture
def shop(site):
    site.home(*PATHS)
    for path in PATHS:
        site.page(path)
    return site


def lock(site):
    site.intercept = lambda path: (
        site.requests[-1].headers.get("Authorization") != BASIC and Reply("", 401)
    )


@pytest.mark.parametrize(
    ("options", "fetched"),
    [
        (["--exclude", "/blog/"], {"/caf%C3%A9/", "/shop/b"}),
        (["--exclude", "*?sort=", "--exclude", "/café/"], {"/blog/a", "/shop/b"}),
        (["--include", "/blog/", "--exclude", "/*?"], {"/blog/a"}),
        (["--include", "https://anywhere.example/blog/a$"], {"/blog/a"}),
    ],
)
def test_patterns_choose_the_pages(orbit, shop, options, fetched):
    shop.sitemap("/", *PATHS)

    report = orbit.audit(shop.url, *options)

    assert (report["complete"], report.paths, report.found) == (True, {"/", *fetched}, set())
    assert set(shop.hits) == {"/", "/robots.txt", "/sitemap.xml", *fetched}


def test_no_page_is_an_orphan_while_its_linker_is_left_out(orbit, shop):
    shop.page("/blog/a", links=["/alone"])
    shop.page("/alone")
    shop.sitemap("/alone")

    assert not orbit.audit(shop.url, "--exclude", "/blog/").paths_with("orphan_page")


def test_a_page_that_is_left_out_leaves_its_card(orbit, shop):
    shop.page("/shop/b", title="", links=["/gone"])
    orbit.add(shop)
    orbit.run()
    assert orbit.card("missing_title")

    orbit("site", "set", "exclude=/shop/, *?sort=")
    orbit.run()

    assert orbit.cards() == []
    assert orbit.json("site", "list")["sites"][0]["exclude"] == ["/shop/", "*?sort="]


@pytest.mark.parametrize(
    ("saved", "encoding"),
    [
        ("{0}\n{1}\n", "utf-8"),
        ("My pages\r\n\r\n {0} \r\n# old\r\n{1}", "utf-8-sig"),
        ("Address,Clicks\n{0},3\n{1},4\n,\n", "utf-8"),
        ('Title;URL\n"a; b";"{0}"\nc;{1}\n', "utf-8"),
        ("n\turl\n1\t{0}\n2\t{1}\n", "utf-16"),
    ],
)
def test_a_list_of_urls_however_it_was_saved(orbit, shop, tmp_path, saved, encoding):
    shop.page("/blog/a", links=["/shop/b"])
    shop.redirect("/old", "/gone")
    listed = tmp_path / "urls.csv"
    listed.write_bytes(saved.format(f"{shop.url}blog/a", f"{shop.url}old").encode(encoding))

    report = orbit.json("audit", "--urls", listed)

    assert {page["url"] for page in report["pages"]} == {
        shop.origin + p for p in ("/", "/blog/a", "/old", "/gone")
    }
    [fault] = report["faults"]
    assert (fault["check"], fault["url"]) == ("listed_url_broken", f"{shop.url}old")


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "holds no address"),
        ("/a\nhttps://other.example/\n", "Line 2"),
        ("/a\nnonsense\n", "no whole address"),
    ],
)
def test_a_bad_list_is_refused_before_any_request(orbit, shop, tmp_path, saved, message):
    (tmp_path / "urls.txt").write_text(saved)

    assert message in orbit("audit", shop.url, "--urls", tmp_path / "urls.txt", code=1).err
    assert shop.requests == []


@pytest.mark.parametrize(
    "options",
    [
        ["--exclude", "tags"],
        ["--exclude", "/a\nAllow: /"],
        ["--header", "X-Key secret"],
        ["--header", "X-Key: a\r\nHost: secret"],
        ["--header", "Host: other"],
        ["--auth", ":secret"],
        ["--user-agent", "a\nb"],
    ],
)
def test_a_bad_option_is_refused_and_no_secret_repeated(orbit, shop, options):
    said = orbit("audit", shop.url, *options, code=1)

    assert (shop.requests, "secret" in said.err) == ([], False)


def test_a_login_goes_only_to_the_origin_that_was_given(orbit, hosts):
    site, twin = hosts.serve("https://shop.example"), hosts.serve("http://shop.example")
    site.home("/away")
    site.redirect("/away", twin.url)
    lock(site)
    assert orbit.audit(site.url).paths_with("crawl_blocked") == {"/"}

    report = orbit.audit(
        site.url, "--auth", "ann:pä:ss", "--header", "x-key: 1", "--user-agent", "Me"
    )

    assert report["complete"]
    assert (site.requests[-1].headers["X-Key"], site.requests[-1].headers["User-Agent"]) == (
        "1",
        "Me",
    )
    assert twin.requests
    assert not any({"Authorization", "X-Key"} & set(request.headers) for request in twin.requests)


def test_a_sites_login_is_tried_kept_sealed_and_never_shown(
    orbit, any_home, shop, monkeypatch, tmp_path
):
    lock(shop)
    shop.page("/shop/b", title="")
    orbit.add(shop)
    monkeypatch.setenv("ORBIT_SITE_PASSWORD", "wrong")
    assert "401" in orbit("connect", "site", "--user", "ann", code=1).err
    monkeypatch.setenv("ORBIT_SITE_PASSWORD", "pä:ss")
    orbit("connect", "site", "--user", "ann")

    orbit.run("crawl", "sweep", "confirm")

    assert orbit.card("missing_title")["remarks"] == []
    orbit("backup", tmp_path / "all.zip")
    with ZipFile(tmp_path / "all.zip") as backup:
        assert not any(BASIC[6:].encode() in backup.read(name) for name in backup.namelist())


def test_a_login_through_the_api_reaches_no_page_and_no_export(orbit, shop):
    at, owner = f"/sites/{orbit.add(shop)}", orbit.sign_in()
    owner.api(f"PUT {at}/login", secret_headers="Cookie: preview=quince")
    orbit.run("crawl")
    assert shop.requests[-1].headers["Cookie"] == "preview=quince"
    assert "Orbit sends: Cookie" in owner.get(f"{at}/crawling").text
    assert "quince" not in "".join(
        owner.get(page).text for page in (f"{at}/crawling", f"/api{at}", "/api/audit")
    )
    owner.api("POST /exports")
    orbit.work()
    [export] = orbit.home.settings.home.glob("files/downloads/**/*.zip")
    with ZipFile(export) as archive:
        assert not any(b"sealed" in archive.read(name) for name in archive.namelist())

    owner.api(f"DELETE {at}/login")
    orbit.run("crawl")
    assert "Cookie" not in shop.requests[-1].headers


def test_a_rate_spaces_the_requests(orbit, shop):
    orbit.audit(shop.url, "--rate", 10, "--concurrency", 16)

    assert shop.requests[-1].at - shop.requests[0].at > (len(shop.requests) - 2) / 10


@pytest.mark.parametrize(
    "pair", ["exclude=tags", "rate=0", "key_pages=pricing", "only_urls=https://other.example/"]
)
def test_a_bad_setting_changes_nothing(orbit, shop, pair):
    orbit.add(shop)
    before = orbit.json("site", "list")

    assert "Nothing was changed" in orbit("site", "set", pair, code=1).err
    assert orbit.json("site", "list") == before


def test_a_left_out_link_does_not_hide_the_same_address_as_an_image_or_a_redirects_end(orbit, site):
    site.home(
        "/blog/old", "/new", body="<a href=/i.png><img src=/i.png alt=Oak width=9 height=9></a>"
    )
    site.redirect("/blog/old", "/new")

    report = orbit.audit(site.url, "--include", "/blog/")

    assert report.found >= {("broken_image", "/i.png"), ("broken_internal_link", "/blog/old")}


def test_what_is_left_out_does_not_count_against_the_limit(orbit, shop):
    assert orbit.audit(shop.url, "--include", "/caf", "--max-pages", 2)["complete"]


def test_the_rest_of_the_sites_host_keeps_to_its_options(orbit, site):
    site.page("/app/", links=["/logout", "/gone"], menu="")

    report = orbit.audit(f"{site.url}app/", "--external", "--exclude", "*logout")

    assert ("/logout" in site.hits, report.found) == (False, {("broken_external_link", "/gone")})


def test_a_refused_login_is_an_error(orbit, shop):
    orbit.add(shop)
    shop.redirect("/", "/login")
    shop.page("/login")
    assert "still leads to" in orbit("connect", "site", "--header", "Cookie: a=1", code=1).err

    lock(shop)
    assert "Check the login" in orbit("audit", shop.url, "--auth", "ann:wrong", code=1).err
