"""Wrong addresses and hostile answers end in one clear message, or in a page marked unchecked."""

import gzip
import socket
import time
from itertools import repeat

import pytest

from orbit.core import http
from tests.support.website import Reply


@pytest.mark.parametrize("verb", [["audit"], ["site", "add"]])
@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("not a url", "is not a web address"),
        ("", "is not a web address"),
        ("http://", "is not a web address"),
        ("ftp://example.com/", "is not a web address"),
        ("file:///etc/passwd", "is not a web address"),
        ("/var/www/site", "is not a web address"),
        ("./public", "is not a web address"),
        ("javascript:alert(1)", "is not a web address"),
        ("http://127.0.0.1:99999/", "is not a web address"),
        ("http://127.0.0.1/" + "a" * 3000, "is not a web address"),
        ("https://ann:secret@example.com/", "does not take a user name or password"),
    ],
)
def test_a_bad_address_is_refused(orbit, verb, address, message):
    said = orbit(*verb, address, code=1)

    assert message in said.err
    assert "secret" not in said.err
    assert orbit.json("site", "list")["total"] == 0


def test_a_dead_host_is_named(orbit, site):
    site.stop()

    said = orbit("audit", site.url, "--json", code=1)

    assert f"{site.url} refused the connection" in said.err
    assert said.json == {"error": said.err.strip()}


def test_an_unknown_host_is_named(orbit, monkeypatch):
    def no_such_name(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", no_such_name)

    said = orbit("audit", "shop.example", code=1)

    assert "https://shop.example/ has a host name that could not be found" in said.err


def test_https_to_a_plain_server_suggests_http(orbit, site):
    assert "try http://" in orbit("audit", site.url.replace("http:", "https:"), code=1).err


@pytest.mark.parametrize(
    ("path", "reply", "message"),
    [
        ("/", Reply("", 404), "answers 404"),
        ("/", Reply("{}", 200, {"Content-Type": "application/json"}), "is not an HTML page"),
        ("/", Reply("", 301, {"Location": "https://new.example/"}), "to https://new.example/"),
        ("/robots.txt", Reply("User-agent: OrbitBot\nDisallow: /"), "says “Disallow: /”"),
    ],
)
def test_a_site_with_nothing_to_crawl_says_why(orbit, site, path, reply, message):
    site.home()
    site.routes[path] = reply

    assert message in orbit("audit", site.url, code=1).err
    assert ("/" in site.hits) == (path == "/")


@pytest.mark.parametrize(
    ("status", "check"), [(403, "crawl_blocked"), (429, "crawl_blocked"), (500, "server_error")]
)
def test_a_home_page_that_refuses_or_fails_is_a_finding(orbit, site, status, check):
    site.intercept = lambda path: (status != 500 or path == "/") and Reply("", status)

    report = orbit.audit(site.url)

    assert (report["complete"], report.found) == (False, {(check, "/")})


def drip():
    while True:
        yield b"<p>more</p>"
        time.sleep(0.05)


HOSTILE = {
    "endless": (lambda: Reply(repeat(b"<p>more</p>" * 10_000)), "more than the limit of 15 MB"),
    "slow": (lambda: Reply(drip()), "did not finish answering within"),
    "bomb": (
        lambda: Reply(gzip.compress(b" " * 100_000_000, 1), 200, {"Content-Encoding": "gzip"}),
        "more than the limit of 15 MB",
    ),
    "false gzip": (lambda: Reply(b"plain", 200, {"Content-Encoding": "gzip"}), "not valid HTTP"),
    "cut off": (lambda: Reply(iter([b"<p>"]), 200, {"Content-Length": "999"}), "broke off"),
    "deep": (lambda: Reply("<div>" * 200_000 + "</div>" * 200_000), "limit of 5,000 deep"),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_a_hostile_page_is_left_unchecked_and_the_crawl_goes_on(orbit, site, kind, monkeypatch):
    if kind == "slow":
        monkeypatch.setattr(http, "RESPONSE_SECONDS", 1)
    reply, message = HOSTILE[kind]
    site.home("/bad", "/good")
    site.page("/good", title="")
    site.intercept = lambda path: path == "/bad" and reply()

    report = orbit.audit(site.url)

    verdict = "file_too_large" if kind in ("endless", "bomb", "deep") else "fetch_failed"
    assert report.found == {("missing_title", "/good"), (verdict, "/bad")}
    assert message in report["caveats"][0]


def test_an_endless_home_page_is_refused(orbit, site):
    site.routes["/"] = HOSTILE["endless"][0]()

    assert "more than the limit of 15 MB" in orbit("audit", site.url, code=1).err


def test_an_endless_download_is_not_read(orbit, site):
    site.home("/radio")
    site.file("/radio", repeat(b"\0" * 65_536), "audio/mpeg")

    report = orbit.audit(site.url)

    assert (report["complete"], report["caveats"], report.found) == (True, [], set())


def test_a_sitemap_bomb_does_not_stop_the_crawl(orbit, site):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    site.home()
    site.robots("Sitemap: {origin}/laughs.xml", "Sitemap: {origin}/big.gz")
    site.file("/laughs.xml", f'<!DOCTYPE u [<!ENTITY e0 "ha">{entities}]><urlset>&e10;</urlset>')
    site.file("/big.gz", gzip.compress(b"<urlset>" + b" " * 200_000_000, 1))

    assert orbit.audit(site.url).paths == {"/"}


def test_odd_links_and_headers_do_not_stop_a_stored_crawl(orbit, site):
    odd = ["http://[", "http://a b/", "//", "\\\\", "%", "/%zz", "/a\x00b", "/" + "x" * 5000]
    site.home(*odd, "/next", headers={"X-Odd": "caf\xe9", "Link": "<<>;;", "X-Robots-Tag": "\xff"})
    site.redirect("/next", "/caf\xe9")
    site.file("/robots.txt", b"\xff\xfe\x00User-agent: *\x00\nSitemap: http://[")
    orbit.add(site)

    assert "checks run" in orbit.run()


def test_crawled_text_cannot_steer_the_terminal(orbit, site):
    title = "\x1b]0;owned\x07[red]x[/nothing]\x9b2J"
    site.home("/a", title=title)
    site.page("/a", title=title)
    orbit.add(site)
    orbit.run()

    printed = orbit("audit", site.url).out + orbit("signal", orbit.cards()[0]["id"]).out

    assert printed.count("[red]x[/nothing]") == 4
    assert not set(printed) & set("\x1b\x07\x9b")
