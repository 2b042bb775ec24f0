"""Debian's documentation under nginx, against a reading of the files that shares no code."""

from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urljoin

import pytest

from tests.support import wordpress
from tests.support.real_parts import DOCUMENTATION, find_nginx, nginx, require

ROOT = "http://docs.invalid"
COMPARED = {
    *("broken_internal_link", "broken_image", "broken_fragment", "missing_title", "missing_h1"),
    *("missing_description", "missing_alt", "viewport_missing"),
}
_ON_ALL = {"duplicate_title", "title_length", "sitemap_missing", "no_compression"}
_ON_SPHINX = {*_ON_ALL, "render_blocking", "heavy_page", "image_no_dimensions", "poor_alt"}
READ_AGAINST_THE_PAGES = {
    "postgresql": {
        *_ON_ALL,
        *("heading_order", "favicon_missing", "lang_attribute", "few_inlinks", "dead_end_page"),
        "canonical_missing",
    },
    "django": {
        *_ON_SPHINX,
        *("heading_order", "favicon_missing", "weak_anchor_text", "bad_contact_link"),
        *("near_duplicate_content", "canonical_missing"),
    },
    "python": {*_ON_SPHINX, "few_inlinks", "canonical_invalid", "file_too_large"},
}
"""The other checks that fire there. If one more does, read its findings before it joins them."""


class Document(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links, self.images, self.texts, self.open = [], [], defaultdict(str), set()
        self.ids, self.metas, self.lacks_alt = {"", "top"}, set(), False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.open.add(tag)
        if tag == "a" and "href" in attributes:
            self.links.append(attributes["href"])
        if tag == "img":
            self.images.append(attributes["src"])
            self.lacks_alt |= "alt" not in attributes
        if tag == "meta":
            self.metas.add(attributes.get("name"))
        self.ids |= {attributes.get("id"), attributes.get("name") if tag == "a" else ""}

    def handle_endtag(self, tag):
        self.open.discard(tag)

    def handle_data(self, data):
        for tag in self.open & {"title", "h1"} if "svg" not in self.open else ():
            self.texts[tag] += data.strip()


def read_files(folder):
    """Follow the links from file to file. Give the pages, and the faults that they hold."""

    def file_of(path):
        file = folder / unquote(path.partition("?")[0]).lstrip("/")
        return file / "index.html" if file.is_dir() else file

    def own(path, references):
        urls = (urldefrag(urljoin(ROOT + path, reference)).url for reference in set(references))
        return {url.removeprefix(ROOT) for url in urls if url.startswith(ROOT + "/")}

    seen, waiting, faults, pages = {"/"}, ["/"], set(), {}
    while waiting:
        if not (file := file_of(path := waiting.pop())).exists():
            faults.add(("broken_internal_link", path))
        elif file.suffix == ".html":
            page = pages[path] = Document(file.read_text("utf-8"))
            waiting += (found := own(path, page.links) - seen)
            seen |= found
            faults |= {
                ("broken_image", i) for i in own(path, page.images) if not file_of(i).exists()
            }
            holds = {
                "missing_title": not page.texts["title"],
                "missing_h1": not page.texts["h1"],
                "missing_description": "description" not in page.metas,
                "viewport_missing": "viewport" not in page.metas,
                "missing_alt": page.lacks_alt,
            }
            faults |= {(check, path) for check, is_so in holds.items() if is_so}
    for path, page in pages.items():
        for url, fragment in (urldefrag(urljoin(ROOT + path, each)) for each in set(page.links)):
            target = pages.get(url.removeprefix(ROOT))
            if target and not {fragment, unquote(fragment)} & target.ids:
                faults.add(("broken_fragment", path))
    return seen, faults


@pytest.mark.parametrize("name", DOCUMENTATION)
def test_an_audit_reaches_every_linked_page_and_finds_exactly_the_faults(orbit, name):
    folder = DOCUMENTATION[name]
    require(find_nginx() and folder.is_dir(), f"nginx and Debian's {name} documentation")
    paths, faults = read_files(folder)

    with nginx({name: folder}) as addresses:
        report = orbit.audit(addresses[name], "--concurrency", 16)

    assert len(paths) > 500
    assert (report["complete"], report.paths) == (True, paths)
    assert report.found_by(*COMPARED) == faults
    assert {check for check, _ in report.found} - COMPARED == READ_AGAINST_THE_PAGES[name]


def test_a_fresh_wordpress_has_only_its_own_few_faults(orbit):
    require(wordpress.is_installed(), "Debian's WordPress, with PHP and MariaDB")

    with wordpress.wordpress() as address:
        report = orbit.audit(address)

    listed = {"/", "/hello-world/", "/sample-page/", "/category/uncategorized/", "/author/admin/"}
    assert (
        report.paths_with("missing_description") == report.paths_with("placeholder_text") == listed
    )
    assert report.paths_with("orphan_page") == {"/author/admin/"}
    # PHP's own server neither compresses nor sends validators.
    assert {check for check, _ in report.found} == {
        *(
            "missing_description",
            "placeholder_text",
            "orphan_page",
            "no_compression",
            "weak_caching",
        )
    }
