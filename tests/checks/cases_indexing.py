"""Statuses, redirects, robots rules, sitemaps and canonicals."""

import gzip
from datetime import UTC, datetime

from tests.support.cases import NOINDEX, canonical, file, fires, loading, meta, quiet, web
from tests.support.website import Reply, html, prose, urlset

PUBLIC = "https://shop.example"


def notice(title, h1, text):
    return web(title=title, h1=h1, text=text)


def barring(path, agent="*"):
    return f"User-agent: {agent}\nDisallow: {path}"


def dated(*dates):
    entry = "<url><loc>{{origin}}/?{}</loc><lastmod>{}</lastmod></url>"
    xml = f"<urlset>{''.join(entry.format(*each) for each in enumerate(dates))}</urlset>"
    return web(sitemap=Reply(xml))


def stamped_now(site):
    dated(*[datetime.now(UTC).isoformat()] * 10)(site)


def hanging_up(site):
    def hang_up(path):
        if path == "/x":
            raise ConnectionError

    web()(site)
    site.intercept = hang_up


def trapped(site):
    web(links=["/t/"])(site)
    site.intercept = lambda path: path.startswith("/t/") and Reply(html(path, links=["a/"]))


STATUSES = [
    fires("broken_internal_link", web({"/x": 410}), "answers 410"),
    quiet("broken_internal_link", web({"/x": 403})),
    quiet("listed_url_broken", web({"/x": 404})),
    fires("server_error", web({"/x": 502}), "answers 502, twice"),
    quiet("broken_internal_link", web(links=["{{ item.url }}"])),
    quiet(
        "broken_internal_link",
        web(
            {
                "/x": file(
                    "text/html; charset=shift_jis", "<a href=/s?q=木>a</a>".encode("shift_jis")
                ),
                "/s?q=%96%D8": {},
            }
        ),
    ),
    quiet("server_error", web({"/x": 429})),
    fires("fetch_failed", hanging_up, "broke off"),
    quiet("fetch_failed", web({"/x": 404})),
    fires("crawl_blocked", web({"/x": 401}), "refuses Orbit with 401"),
    quiet("crawl_blocked", loading("script", "/a.js", Reply("", 403))),
    fires("crawl_trap", trapped, "repeats 4 times", "/t/a/a/a/"),
    quiet("crawl_trap", web({"/a/a/a/": {}})),
    fires(
        "soft_404", notice("Shop", "Oops! That page can’t be found.", "Try a search."), "be found"
    ),
    fires("soft_404", notice("404 – Shop", "Sorry", "We couldn't find the page."), "404"),
    fires("soft_404", notice("Laden", "Seite nicht gefunden", "Zur Startseite."), "nicht gefunden"),
    fires(
        "soft_404", notice("Shop", "Shop", "Sorry, the page you requested does not exist."), "exist"
    ),
    fires("soft_404", notice("Shop", "Product not found", ""), "Product not found"),
    fires("soft_404", notice("店", "ページが見つかりませんでした", "トップへ戻る"), "ページ"),
    fires(
        "soft_404",
        web({"/x": Reply("<title>Chairs</title><nav>Menu</nav><main> </main>")}),
        "no main",
    ),
    quiet("soft_404", notice("404 Not Found", "404 Not Found", prose("an article", 200))),
    quiet(
        "soft_404", notice("404 Not Found", "404", "This status code means that a page is gone.")
    ),
    quiet("soft_404", notice("How to fix page not found errors", "Mend your 404s", "Redirect.")),
    quiet("soft_404", notice("Room 404", "Room 404", "A double room with a view of the river.")),
    quiet("soft_404", notice("Lost and found", "Lost and found", "Your coat was not found.")),
    *(
        fires("soft_404", notice("Alder Yard", h1, text), "it says")
        for h1, text in [
            ("Nothing here", "It looks like nothing was found at this location."),
            ("We can't find the page you're looking for", "Check the address."),
            ("Uh oh! Page not found", "That usually means the link is old or mistyped."),
            ("Hmm, that page doesn't exist", "Go back to the home page."),
            ("Sorry!", "The page you are looking for might have been removed."),
            ("Oops", "The requested URL /summer was not found on this server."),
            ("", "404 Not Found"),
            ("Recipe not found", "Sorry about that."),
        ]
    ),
    fires(
        "soft_404",
        web({"/x": Reply("<div>Alder</div><main></main><script>a=[]</script>")}),
        "no main",
    ),
    quiet("soft_404", notice("Help", "Downloads", "File not found? Clear your cache, or ring us.")),
    quiet("soft_404", notice("Peugeot - 404 - Cars", "Peugeot 404", "Saloon, 1965, restored.")),
    quiet(
        "soft_404", notice("Help", "File not found", "The installer shows this message at times.")
    ),
    quiet("soft_404", web({"/x": Reply(f"<aside>{prose('aside')}</aside>")})),
    quiet("soft_404", web({"/x": Reply("", 200, {"Refresh": "0 url=/"})})),
    quiet("soft_404", web({"/x": Reply("<body onload='location = next()'>")})),
    quiet("soft_404", notice("Thanks", "Thank you", "")),
    quiet("soft_404", web(h1="", text="", body="<img src=data:, alt=Poster>")),
    quiet("soft_404", web({"/x": Reply("<div id=root></div><script src=/a.js></script>")})),
    quiet("soft_404", web({"/x": Reply(f"<main></main><div>{prose('beside')}</div>")})),
    quiet("soft_404", web(title="Page not found", text="", head=NOINDEX)),
    fires(
        "wrong_media_type", loading("link", "/a.css", file("text/plain")), "text/plain", "/a.css"
    ),
    fires("wrong_media_type", loading("script", "/a.js", Reply(html("app"))), "a script", "/a.js"),
    fires("wrong_media_type", loading("img", "/a.png", Reply(html("app"))), "an image", "/a.png"),
    fires("wrong_media_type", web({"/x": file("text/plain", html("x"))}), "an HTML page"),
    quiet("wrong_media_type", web({"/source.txt": file("text/plain", html("x"))})),
    quiet("wrong_media_type", loading("script", "/a.js", file("application/x-javascript"))),
    quiet("wrong_media_type", loading("img", "/a.png", file("application/octet-stream"))),
    fires("file_too_large", web(body=f"<!--{'x' * 2_200_000}-->"), "2.1 MB"),
    quiet("file_too_large", web({"/a.pdf": file("application/pdf", b"x" * 3_000_000)})),
]

REDIRECTS = [
    fires("redirect_loop", web({"/x": "/y", "/y": "/x"}, unlinked="/y"), "in a loop"),
    quiet("redirect_loop", web({"/x": "/x/", "/x/": {}})),
    fires("redirect_chain", web({"/x": "/y", "/y": "/z", "/z": {}}, unlinked="/y"), "2 times"),
    quiet("redirect_chain", web({"/x": "/y", "/y": {}})),
    fires("internal_link_redirects", web({"/x": "/y", "/y": {}}), "redirects to"),
    quiet("internal_link_redirects", web({"/x": "/login?next=x", "/login?next=x": {}})),
    quiet("internal_link_redirects", web({"/x": "https://elsewhere.example/"})),
    quiet("internal_link_redirects", web({"/": "/en/", "/en/": {}})),
    quiet("temporary_redirect", web({"/x": Reply("", 302, {"Location": "/"})})),
    fires(
        "client_side_redirect", web(head="<meta http-equiv=refresh content='0;url=/'>"), "refresh"
    ),
    fires(
        "client_side_redirect", web(head="<script>window.location.href = '/';</script>"), "script"
    ),
    quiet("client_side_redirect", web(head="<script>if (old) location.replace('/')</script>")),
    quiet("client_side_redirect", web(head="<meta http-equiv=refresh content=300>")),
]

_HIDDEN = {f"/{name}": {"head": NOINDEX} for name in "abcdex"}
RULES = [
    fires("site_noindex", web({"/": {"headers": {"X-Robots-Tag": "none"}}}), "home page", "/"),
    fires("site_noindex", web(_HIDDEN), "6 of 7 pages", "/"),
    quiet(
        "site_noindex", web({f"/tag/{name}": {"head": NOINDEX} for name in "abcdefghijklmnopqrstu"})
    ),
    fires("noindex_page", web(head=NOINDEX), "noindex"),
    quiet("noindex_page", web({"/cart/": {"head": NOINDEX}, "/blog/page/2/": {"head": NOINDEX}})),
    fires("robots_rules_conflict", web(head=meta("robots", "index") + NOINDEX), "contradict"),
    fires(
        "robots_rules_conflict",
        web(head=meta("robots", "all"), headers={"X-Robots-Tag": "nofollow"}),
        "nofollow",
    ),
    quiet(
        "robots_rules_conflict", web(head=meta("robots", "index") + meta("googlebot", "noindex"))
    ),
    quiet("robots_rules_conflict", web(head=meta("robots", "noindex, follow"))),
    fires(
        "noindex_behind_robots", web(head=NOINDEX, robots=barring("/x", "Googlebot")), "Disallow"
    ),
    quiet("noindex_behind_robots", web(head=NOINDEX, robots=barring("/x", "Bingbot"))),
    fires("page_nofollow", web(head=meta("robots", "NoFollow")), "not followed"),
    quiet("page_nofollow", web(head=meta("robots", "noindex, nofollow"))),
    fires("snippet_restricted", web(head=meta("robots", "max-snippet: 0")), "max-snippet"),
    quiet(
        "snippet_restricted", web(head=meta("robots", "max-snippet:-1, max-image-preview:large"))
    ),
]

ROBOTS = [
    fires("robots_unreachable", web({"/robots.txt": 500}), "answers 500", "/robots.txt"),
    quiet("robots_unreachable", web({"/robots.txt": 403}, unlinked="/robots.txt")),
    fires("robots_blocks_site", web(robots=barring("/")), "Disallow: /", "/"),
    fires("robots_blocks_site", web(robots=barring("/", "Googlebot")), "Googlebot", "/"),
    quiet("robots_blocks_site", web(robots=barring("/", "AhrefsBot"))),
    quiet("robots_blocks_site", web(robots=barring("/", "Googlebot-Image"))),
    fires("robots_invalid", web(robots="User-agent: *\nDisalow: /a"), "misspelt", "/robots.txt"),
    fires("robots_invalid", web(robots="Disallow: /a"), "before any", "/robots.txt"),
    fires("robots_invalid", web(robots=barring("admin/")), "begins with /", "/robots.txt"),
    fires(
        "robots_invalid", web(robots="User-agent: *\nNoindex: /a"), "does not take", "/robots.txt"
    ),
    quiet(
        "robots_invalid",
        web(
            robots="# Hi\nUser-agent: *\nDisallow:\nCrawl-delay: 1\nHost: a.example\n"
            "Content-Signal: search=yes"
        ),
    ),
    fires(
        "robots_blocks_resource",
        loading("link", "/a.css", file("text/css"), robots=barring("/*.css")),
        "/*.css",
        "/a.css",
    ),
    quiet(
        "robots_blocks_resource",
        loading("script", "/matomo.js", file("text/javascript"), robots=barring("/*.js")),
    ),
    quiet(
        "robots_blocks_resource",
        loading("link", "/a.css", file("text/css"), robots=barring("/*.css", "OrbitBot")),
    ),
    fires("robots_blocks_page", web(robots=barring("/x")), "Disallow: /x"),
    quiet(
        "robots_blocks_page",
        web({"/wp-admin/": {}, "/x?sort=1": {}}, robots=barring("/wp-admin/\nDisallow: /*?")),
    ),
    fires(
        "ai_search_blocked", web(robots=barring("/", "PerplexityBot")), "Perplexity", "/robots.txt"
    ),
    quiet(
        "ai_search_blocked",
        web(robots=barring("/", "GPTBot\nUser-agent: ClaudeBot\nUser-agent: CCBot")),
    ),
]

_NAMED = "Sitemap: {origin}/sitemap.xml"
_FEED = "<rss><channel><link>{origin}/</link><item><link>{origin}/x</link></item></channel></rss>"
_TOO_MANY = gzip.compress(
    urlset(*(f"/{n}" for n in range(50_001))).replace("{origin}", "http://a.example").encode()
)
SITEMAPS = [
    fires("sitemap_missing", web(sitemap=Reply("", 404)), "names no sitemap", "/"),
    fires("sitemap_missing", web(sitemap=Reply(html("app"))), "names no sitemap", "/"),
    quiet(
        "sitemap_missing", web({"/sitemap_index.xml": Reply(urlset("/"))}, sitemap=Reply("", 404))
    ),
    quiet("sitemap_missing", web(sitemap=Reply("", 403))),
    quiet(
        "sitemap_missing", web(sitemap=Reply("", 404), robots="Sitemap: https://cdn.example/s.xml")
    ),
    fires("sitemap_invalid", web(sitemap=Reply(urlset("/?a&b"))), "well-formed", "/sitemap.xml"),
    fires("sitemap_invalid", web(sitemap=Reply("", 404), robots=_NAMED), "404", "/sitemap.xml"),
    fires(
        "sitemap_invalid", web(sitemap=Reply(html("app")), robots=_NAMED), "HTML", "/sitemap.xml"
    ),
    fires("sitemap_invalid", web(sitemap=Reply(_TOO_MANY)), "50,001", "/sitemap.xml"),
    quiet("sitemap_invalid", web(sitemap=Reply(html("app")))),
    quiet("sitemap_invalid", web(sitemap=Reply(_FEED), robots=_NAMED)),
    quiet("sitemap_invalid", web(sitemap=Reply("", 403), robots=_NAMED)),
    fires("noindex_in_sitemap", web(head=NOINDEX, sitemap="/x"), "noindex"),
    quiet("noindex_in_sitemap", web(head=NOINDEX, sitemap="/")),
    fires("blocked_in_sitemap", web(robots=barring("/x"), sitemap="/x"), "Disallow"),
    quiet("blocked_in_sitemap", web(robots=barring("/x", "OrbitBot"), sitemap="/x")),
    fires("error_in_sitemap", web(sitemap="/gone"), "answers 404", "/gone"),
    quiet("error_in_sitemap", web({"/x": 403}, sitemap="/x")),
    fires("noncanonical_in_sitemap", web({"/x": "/"}, sitemap="/x"), "redirects"),
    fires("noncanonical_in_sitemap", web(head=canonical("/"), sitemap="/x"), "canonical"),
    quiet("noncanonical_in_sitemap", web(head=canonical("/x"), sitemap="/x")),
    fires(
        "foreign_url_in_sitemap",
        web(sitemap=Reply("https://staging.example/a")),
        "staging",
        "/sitemap.xml",
    ),
    quiet("foreign_url_in_sitemap", web(sitemap=Reply("https://www.shop.example/x")), PUBLIC),
    fires("missing_from_sitemap", web(sitemap="/"), "no sitemap lists"),
    quiet(
        "missing_from_sitemap", web({"/index.html": {}, "/y": {"head": NOINDEX}}, sitemap="/ /x")
    ),
    fires("lastmod_unreliable", dated("2999-01-01"), "future", "/sitemap.xml"),
    fires("lastmod_unreliable", dated("05/01/2020"), "no W3C date", "/sitemap.xml"),
    fires("lastmod_unreliable", stamped_now, "time of the request", "/sitemap.xml"),
    quiet(
        "lastmod_unreliable", dated("2020", "2020-05", "2020-05-01T10:00Z", *["2020-05-01"] * 10)
    ),
]

_SAME = {"title": "The same page", "text": prose("same")}
_PIXEL = "<noscript><img src=data:, width=1 height=1></noscript>"
CANONICALS = [
    fires("canonical_broken", web(head=canonical("/gone")), "answers 404"),
    fires(
        "canonical_broken",
        web({"/y": {"head": canonical("/x")}}, head=canonical("/y")),
        "in a loop",
        "/x /y",
    ),
    quiet("canonical_broken", web(head=canonical("/"))),
    fires(
        "key_page_canonicalised", web({"/y": {"links": ["/x"]}}, head=canonical("/")), "most linked"
    ),
    quiet(
        "key_page_canonicalised",
        web({"/": {"head": "<link rel=canonical href=https://shop.example/a/>"}}),
    ),
    quiet("key_page_canonicalised", web({"/x/": {"links": ["/x"]}}, head=canonical("/x/"))),
    fires(
        "canonical_conflict",
        web(head=canonical("/x"), headers={"Link": "</>; rel=canonical"}),
        "several",
    ),
    quiet("canonical_conflict", web(head=canonical("/x") + "<link rel=canonical href=x#top>")),
    fires("canonical_to_noindex", web({"/y": {"head": NOINDEX}}, head=canonical("/y")), "noindex"),
    quiet("canonical_to_noindex", web(head=canonical("/x") + NOINDEX)),
    fires("canonical_to_redirect", web({"/y": "/"}, head=canonical("/y")), "redirects to"),
    quiet("canonical_to_redirect", web({"/y": "/x"}, head=canonical("/x"))),
    fires(
        "canonical_chain", web({"/y": {"head": canonical("/")}}, head=canonical("/y")), "in turn"
    ),
    quiet("canonical_chain", web({"/y": {"head": canonical("/y")}}, head=canonical("/y"))),
    fires("canonical_relative", web(head="<link rel=canonical href=/x>"), "“/x”"),
    quiet("canonical_relative", web(head=canonical("/x"))),
    fires("canonical_invalid", web(head="<link rel=canonical href=file:///x>"), "file:"),
    quiet("canonical_invalid", web(head="<link rel=canonical href=''>")),
    fires("canonical_missing", web({"/x": _SAME, "/x?ref=a": _SAME}), "same page", "/x /x?ref=a"),
    quiet("canonical_missing", web({"/x?id=2": {}})),
    fires(
        "canonical_to_first_page",
        web({"/x?page=2": {"head": canonical("/x")}}),
        "first",
        "/x?page=2",
    ),
    quiet("canonical_to_first_page", web({"/x?page=1": {"head": canonical("/x")}})),
    fires("head_tags_in_body", web(head="<div></div>" + canonical("/x")), "in the body"),
    quiet("head_tags_in_body", web(head=_PIXEL + canonical("/x"))),
    quiet("host_variants_live", web(), PUBLIC),
]

CASES = STATUSES + REDIRECTS + RULES + ROBOTS + SITEMAPS + CANONICALS
