"""Script-built sites, in a real Chromium."""

import shutil

import pytest

from tests.support.cases import NOINDEX, canonical
from tests.support.real_parts import require
from tests.support.website import Reply, html, prose

SHELL = (
    "<!doctype html><html lang=en><meta name=viewport content=width=device-width>"
    "<link rel=icon href=data:,><div id=root></div><script src=/app.js></script>"
)
APP = """
fetch("/api" + location.pathname).then(reply => reply.json()).then(page => {
  document.title = page.title;
  document.querySelector("#root").innerHTML = page.html;
});
"""


@pytest.fixture(autouse=True)
def _chromium():
    require(shutil.which("chromium"), "Chromium")


def script(code):
    return f"<script>{code}</script>"


def test_a_shell_is_script_only_until_it_is_rendered(orbit, site):
    site.file("/app.js", APP, "text/javascript")
    for path, title, links in (("/", "The home page", "/a"), ("/a", "", "/gone")):
        site.routes[path] = Reply(SHELL)
        markup = f"<h1>Hello</h1><p>{prose(path)}</p><a href={links}>Onward from here</a>"
        site.file(f"/api{path}", f'{{"title": "{title}", "html": "{markup}"}}', "application/json")

    assert orbit.audit(site.url).found == {("js_only_content", "/")}

    report = orbit.audit(site.url, "--render")
    assert report.found == {
        *(
            (check, path)
            for check in ("js_only_content", "missing_description")
            for path in ("/", "/a")
        ),
        ("missing_title", "/a"),
        ("broken_internal_link", "/gone"),
    }
    assert "0 words of main text, and 64 after" in report.evidence("js_only_content")


def test_what_scripts_change_and_break(orbit, site):
    pages = {
        "/unhides": NOINDEX + script("document.querySelector('[name=robots]').remove()"),
        "/moves": canonical("/moves")
        + script("document.querySelector('[rel=canonical]').href='/'"),
        "/adds-own": script(
            "document.head.insertAdjacentHTML('beforeend', `<link rel=canonical href=${location}>`)"
        ),
        "/fails": script("missing()"),
        "/lacks-a-library": "<script src=https://cdn.example/a.js></script>" + script("library()"),
        "/leaves": script("setTimeout(() => location = '/fails')"),
    }
    site.home(*pages)
    for path, head in pages.items():
        site.page(path, head=head)

    report = orbit.audit(site.url, "--render")

    assert report.found_by("js_changes_signals", "script_errors", "client_side_redirect") == {
        ("js_changes_signals", "/unhides"),
        ("js_changes_signals", "/moves"),
        ("script_errors", "/fails"),
        ("client_side_redirect", "/leaves"),
    }
    assert "missing is not defined" in report.evidence("script_errors")


def test_the_browser_reaches_only_what_the_crawl_may(orbit, site, make_site):
    private = make_site()
    site.robots("User-agent: *", "Disallow: /barred")
    site.redirect("/door", private.url)
    code = (
        f"fetch('{private.url}'); fetch('/door'); fetch('/barred'); fetch('/open');"
        f"fetch('/order', {{method: 'POST'}}); new WebSocket('ws://127.0.0.1:{private.port}/');"
        f"window.open('{private.url}'); navigator.sendBeacon('{private.url}');"
        f"new Worker(URL.createObjectURL(new Blob([`fetch('{private.url}')`])))"
    )
    site.routes["/"] = Reply(html("/", body=f"{script(code)}<iframe src={private.url}></iframe>"))

    orbit.audit(site.url, "--render", "--external", "--auth", "ann:secret")

    assert private.requests == []
    assert set(site.hits) == {"/robots.txt", "/sitemap.xml", "/", "/door", "/open"}
    assert all("Authorization" in request.headers for request in site.requests)


def test_a_script_that_never_ends_leaves_its_page_as_sent(orbit, site, monkeypatch):
    monkeypatch.setattr("orbit.sources.crawl.render.RENDER_SECONDS", 2)
    site.home(title="", body=script("while (true);"))

    assert orbit.audit(site.url, "--render").found == {("missing_title", "/")}


def test_without_chromium_the_message_says_what_to_install(orbit, site, monkeypatch, tmp_path):
    monkeypatch.setattr("orbit.sources.crawl.render._PROGRAMS", ())
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))

    assert "playwright install chromium" in orbit("audit", site.url, "--render", code=1).err


def test_a_site_can_be_rendered_on_its_schedule(orbit, site):
    site.home(title="", body=script("document.title = 'Given by a script'"))
    orbit.add(site)
    orbit.run()
    assert orbit.card("missing_title")

    orbit("site", "set", "render=true")
    orbit.run()

    assert orbit.cards() == []
