"""Each check fires on its fault and stays quiet on its near misses."""

from secrets import token_hex

import pytest

from tests.support.website import Reply, html


def test_a_sound_site_has_no_faults(orbit, site):
    site.home("/a", "/b")
    site.page("/a", body='<img src="/i.png" alt="A chair" width=9 height=9>')
    site.page("/b")
    site.file("/i.png", b"png", "image/png")
    site.sitemap("/", "/a", "/b")

    report = orbit.audit(site.url)

    assert (report["complete"], report.paths, report["faults"]) == (True, {"/", "/a", "/b"}, [])


@pytest.mark.parametrize(
    ("status", "headers", "check"),
    [
        (404, {}, "broken_internal_link"),
        (410, {}, "broken_internal_link"),
        (500, {}, "server_error"),
        (503, {}, "server_error"),
        (401, {}, "crawl_blocked"),
        (403, {}, "crawl_blocked"),
        (429, {}, "crawl_blocked"),
        (503, {"Retry-After": "0"}, "crawl_blocked"),
        (200, {"cf-mitigated": "challenge"}, "crawl_blocked"),
        (404, {"cf-mitigated": "challenge"}, "crawl_blocked"),
        (503, {"cf-mitigated": "challenge"}, "crawl_blocked"),
        (400, {}, None),
        (204, {}, None),
    ],
)
def test_a_links_answer_is_one_fault_at_most(orbit, site, status, headers, check):
    site.home("/x")
    site.routes["/x"] = Reply(b"", status, headers)

    assert orbit.audit(site.url).found == ({(check, "/x")} if check else set())


@pytest.mark.parametrize("status", [200, 503])
@pytest.mark.parametrize(
    "body", ["<title>Just a moment...</title>", "<iframe src=/_Incapsula_Resource>"]
)
def test_a_challenge_page_is_known_by_its_body_too(orbit, site, status, body):
    site.home("/x")
    site.routes["/x"] = Reply(body, status)

    assert orbit.audit(site.url).found == {("crawl_blocked", "/x")}


def test_an_article_named_like_a_challenge_is_an_ordinary_page(orbit, site):
    site.home("/x")
    site.page("/x", title="Checking your browser for updates: a guide")

    assert orbit.audit(site.url).found == set()


@pytest.mark.parametrize("status", [404, 500])
def test_a_failure_that_passes_is_no_fault(orbit, site, status):
    site.home("/x")
    site.page("/x")
    site.intercept = lambda path: path == "/x" and site.hits["/x"] == 1 and Reply("", status)

    assert orbit.audit(site.url).found == set()


def test_a_broken_link_says_where_it_leads_and_who_links_to_it(orbit, site):
    site.home("/a", "/old")
    site.page("/a", links=["/old#top"])
    site.redirect("/old", "/gone")

    report = orbit.audit(site.url)

    assert report.found == {("broken_internal_link", "/old")}
    assert report.evidence("broken_internal_link") == (
        f"It redirects to {site.origin}/gone, which answers 404. "
        f"Linked from {site.url}, {site.origin}/a."
    )


@pytest.mark.parametrize(
    ("hops", "check"),
    [(1, None), (2, "redirect_chain"), (10, "redirect_chain"), (11, "redirect_loop")],
)
def test_redirects_are_judged_by_their_number(orbit, site, hops, check):
    site.home("/r0")
    for hop in range(hops):
        site.redirect(f"/r{hop}", f"/r{hop + 1}")
    site.page(f"/r{hops}")

    found = orbit.audit(site.url).found_by("redirect_chain", "redirect_loop")

    assert found == ({(check, "/r0")} if check else set())


def test_redirects_that_never_repeat_still_end(orbit, site):
    site.home("/r")
    site.intercept = lambda path: (
        path.startswith("/r")
        and path != "/robots.txt"
        and Reply("", 302, {"Location": "/r" + path})
    )

    assert orbit.audit(site.url).found == {("redirect_loop", "/r")}


def test_a_redirect_to_itself_is_a_loop(orbit, site):
    site.home("/x")
    site.redirect("/x", "/x")

    assert orbit.audit(site.url).found == {("redirect_loop", "/x")}


@pytest.mark.parametrize(
    ("path", "respelled"), [("/x", "/x?utm_source=mail"), ("/caf%C3%A9", "/caf%c3%a9")]
)
def test_a_redirect_to_another_spelling_is_no_loop(orbit, site, path, respelled):
    site.home(path)
    site.redirect(path, respelled)
    site.page(respelled)

    assert orbit.audit(site.url).found == set()


def test_the_address_a_person_typed_is_no_redirect_chain(orbit, site):
    site.redirect("/", "/en")
    site.redirect("/en", "/en/")
    site.page("/en/", menu="")

    assert orbit.audit(site.url).found == set()


@pytest.mark.parametrize(
    ("parts", "check"),
    [
        ({"title": " "}, "missing_title"),
        ({"title": "", "body": "<svg><title>Icon</title></svg>"}, "missing_title"),
        ({"description": " "}, "missing_description"),
        ({"h1": "&nbsp;"}, "missing_h1"),
        ({"h1": '<img src="data:," alt="">'}, "missing_h1"),
        ({"h1": '<img src="data:," alt="Logo">'}, None),
        ({"body": '<img src="data:,">'}, "missing_alt"),
        ({"body": '<img src="data:," role="none">'}, None),
        ({"body": '<img src="data:," width="1" height="1">'}, None),
        ({"body": '<p aria-hidden="true"><img src="data:,"></p>'}, None),
        ({"body": '<img :src="a" :alt="b">'}, None),
        ({"title": "", "head": '<meta http-equiv=refresh content="1800;url=/">'}, "missing_title"),
        (
            {"title": "", "head": "<base href=/><meta http-equiv=refresh content=5>"},
            "missing_title",
        ),
        ({"head": "<base href=/no/>", "body": "<picture><source></picture><iframe src>"}, None),
        ({"body": '<noscript><img src="data:,"></noscript>'}, None),
        ({"body": '<template><img src="/none.png"><a href="/none">x</a></template>'}, None),
        ({"body": '<img src="" alt=""><a href="">x</a><a href>y</a>'}, None),
        ({"body": '<!-- <a href="/none"> --><script>"<a href=/none>"</script>'}, None),
    ],
)
def test_a_pages_own_faults(orbit, site, parts, check):
    site.home("/x")
    site.page("/x", **parts)

    assert orbit.audit(site.url).found == ({(check, "/x")} if check else set())


@pytest.mark.parametrize(
    "page",
    [
        '<meta name="robots" content="noindex"><p>Hidden</p>',
        '<link rel="canonical" href="{origin}/"><p>A copy</p>',
        '<meta http-equiv="refresh" content="0; url=/"><p>Moved</p>',
        '<div id="app">Loading…</div><script>start()</script>',
    ],
)
def test_a_page_that_is_not_itself_listed_needs_no_title_or_heading(orbit, site, page):
    site.home("/x")
    site.routes["/x"] = Reply(page)

    found = orbit.audit(site.url).found

    assert found <= {
        (check, "/x") for check in ("noindex_page", "client_side_redirect", "js_only_content")
    }


@pytest.mark.parametrize(
    ("first", "second", "is_fault"),
    [
        ("/a", "/b", True),
        ("/?p=1", "/?p=2", True),
        ("/item/1", "/item/2", True),
        ("/a/page/2", "/b/page/2", True),
        ("/blog/", "/blog/page/2/", False),
        ("/blog", "/blog?page=2", False),
        ("/blog?tag=oak", "/blog?paged=3&tag=oak", False),
        ("/blog/", "/blog/page2.html", False),
        ("/docs/", "/docs/index.html", False),
    ],
)
def test_two_pages_with_one_title(orbit, site, first, second, is_fault):
    site.home(first, second)
    site.page(first, title="Oak &amp; ash")
    site.page(second, title="Oak  & ash")

    assert orbit.audit(site.url).paths_with("duplicate_title") == (
        {first, second} if is_fault else set()
    )


@pytest.mark.parametrize("spelling", ["/b/{}/", "/b/p{}", "/b/?p={}", "/b/?3f2a_page={}"])
@pytest.mark.parametrize("first_number", [1, 2])
def test_a_first_page_that_counts_on_from_two_is_a_series(orbit, site, spelling, first_number):
    others = [spelling.format(number) for number in range(first_number, 4)]
    site.home("/b/")
    for path in ["/b/", *others]:
        site.page(path, title="The workshop blog", links=others)

    assert bool(orbit.audit(site.url).found) == (first_number == 1)


@pytest.mark.parametrize("spelling", [";jsessionid={}", "?PHPSESSID={}", "?sid={}"])
def test_session_ids_make_no_new_pages(orbit, site, spelling):
    def with_sessions(path):
        links = [f"/{name}{spelling.format(token_hex(16))}" for name in "ab"]
        return path in ("/", "/a", "/b") and Reply(html(path, links=links))

    site.intercept = with_sessions

    report = orbit.audit(site.url)

    assert (report.paths, report.found) == ({"/", "/a", "/b"}, set())


def test_translations_and_linked_series_may_share_a_title(orbit, site):
    hreflang = (
        '<link rel=alternate hreflang=en-GB href="{origin}/uk">'
        '<link rel=alternate hreflang=en-US href="{origin}/us">'
    )
    site.home("/uk", "/us", "/news")
    site.page("/uk", title="Chairs", head=hreflang)
    site.page("/us", title="Chairs", head=hreflang)
    site.page("/news", title="News", head='<link rel=next href="/news/older">')
    site.page("/news/older", title="News", head='<link rel=next href="/news/oldest">')
    site.page("/news/oldest", title="News")

    assert orbit.audit(site.url).paths_with("duplicate_title") == set()


@pytest.mark.parametrize(
    ("parts", "is_fault"),
    [
        ({"head": '<meta name="ROBOTS" content="NoIndex,follow">'}, True),
        ({"body": '<meta name="googlebot" content="none">'}, True),
        ({"headers": {"X-Robots-Tag": "googlebot: nofollow, noindex"}}, True),
        ({"headers": {"X-Robots-Tag": ["otherbot: nofollow", "noindex"]}}, True),
        ({"headers": {"X-Robots-Tag": "max-snippet: 20, noindex"}}, True),
        ({"headers": {"X-Robots-Tag": "otherbot: nofollow, noindex"}}, False),
        ({"headers": {"X-Robots-Tag": "max-image-preview:none"}}, False),
        ({"head": '<meta name="robots" content="max-image-preview: none, noimageindex">'}, False),
        ({"head": '<meta property="robots" content="noindex">'}, False),
        ({"head": '<meta name="bingbot" content="noindex">'}, False),
    ],
)
def test_noindex_in_a_sitemap(orbit, site, parts, is_fault):
    site.home("/x")
    site.page("/x", **parts)
    site.sitemap("/x")

    found = orbit.audit(site.url).found_by("noindex_in_sitemap", "noindex_page")

    assert found == ({("noindex_in_sitemap", "/x"), ("noindex_page", "/x")} if is_fault else set())


@pytest.mark.parametrize(
    ("target", "is_fault"),
    [
        ("/gone", True),
        ("/fails", True),
        ("/loops", True),
        ("/walled", False),
        ("/barred", False),
        ("x", False),
        ("https://elsewhere.example/", False),
    ],
)
@pytest.mark.parametrize("place", ["tag", "header"])
def test_a_canonical_target(orbit, site, target, is_fault, place):
    site.home("/x")
    site.robots("User-agent: *", "Disallow: /barred")
    site.status("/fails", 500)
    site.status("/walled", 403)
    site.redirect("/loops", "/loops")
    if place == "tag":
        site.page("/x", head=f'<link rel="canonical" href="{target}">')
    else:
        site.page("/x", headers={"Link": f'</a.css>; rel=preload, <{target}>; rel="canonical"'})

    found = orbit.audit(site.url).found - {("canonical_relative", "/x")}

    assert found == ({("canonical_broken", "/x")} if is_fault else set())


@pytest.mark.parametrize(
    "answer", ["nothing", "header", "sitemap", "redirect", "wall", "unread sitemap"]
)
def test_an_hreflang_return_link_counts_from_anywhere(orbit, site, answer):
    site.home("/en")
    site.page("/en", head='<link rel="alternate" hreflang="de" href="{origin}/de">')
    site.page("/de", status=403 if answer == "wall" else 200)
    if answer == "header":
        site.page("/de", headers={"Link": '<{origin}/en>; rel="alternate"; hreflang="en"'})
    elif answer == "redirect":
        site.page("/de", head='<link rel="alternate" hreflang="en" href="{origin}/english">')
        site.redirect("/english", "/en")
    elif answer == "sitemap":
        site.file(
            "/sitemap.xml",
            '<urlset xmlns:x="http://www.w3.org/1999/xhtml"><url><loc>{origin}/de</loc>'
            '<x:link rel="alternate" hreflang="en" href="{origin}/en"/></url></urlset>',
        )
    elif answer == "unread sitemap":
        site.robots("Sitemap: {origin}/languages.xml")
        site.status("/languages.xml", 500)

    found = orbit.audit(site.url).paths_with("hreflang_no_return")

    assert found == ({"/en"} if answer == "nothing" else set())


@pytest.fixture
def site_with_orphan(site):
    site.home("/hub", "/moved")
    site.page("/hub")
    site.redirect("/moved", "/linked")
    site.page("/linked")
    site.page("/hub/alone", links=["/hub/alone", "/"])
    site.sitemap("/", "/hub", "/linked", "/hub/alone")
    return site


def test_only_a_page_that_no_other_leads_to_is_an_orphan(orbit, site_with_orphan):
    assert orbit.audit(site_with_orphan.url).paths_with("orphan_page") == {"/hub/alone"}


@pytest.mark.parametrize(
    "hub",
    [Reply("", 403), Reply("", 429), Reply("", 500), Reply("<script src=/app.js></script>")],
)
def test_no_page_is_an_orphan_while_one_that_may_link_to_it_is_unread(orbit, site_with_orphan, hub):
    site_with_orphan.routes["/hub"] = hub

    report = orbit.audit(site_with_orphan.url)

    assert not report.paths_with("orphan_page")
    assert ("could not see every link" in str(report["caveats"])) == (hub.status != 500)


def test_a_page_linked_through_a_copy_of_it_is_no_orphan(orbit, site_with_orphan):
    site_with_orphan.page("/hub", links=["/hub/alone?variant=1"])
    site_with_orphan.page("/hub/alone?variant=1", head="<link rel=canonical href=/hub/alone>")

    assert orbit.audit(site_with_orphan.url).paths_with("orphan_page") == set()


def test_no_page_is_an_orphan_after_a_partial_crawl(orbit, site_with_orphan):
    site_with_orphan.page("/hub/alone", links=["/further"])

    report = orbit.audit(site_with_orphan.url, "--max-pages", 5)

    assert "/hub/alone" in report.paths
    assert (report["complete"], report.paths_with("orphan_page")) == (False, set())


def test_a_missing_image_is_found_wherever_it_is_named(orbit, site):
    site.home(
        body='<picture><source srcset="/a.webp 1x,/b.webp 2x"><img src="/ok.png" alt=""></picture>'
        '<img src="/hotlink.png" alt=""><img src="https://elsewhere.example/c.png" alt="">'
    )
    site.file("/ok.png", b"png", "image/png")
    site.file("/b.webp", b"webp", "image/webp")
    site.status("/hotlink.png", 403)

    assert orbit.audit(site.url).found == {
        ("broken_image", "/a.webp"),
        ("image_no_dimensions", "/"),
    }
