"""A page's headings and main text, and whether there is anything there."""

import re
from itertools import pairwise
from zlib import crc32

from selectolax.lexbor import LexborNode

from orbit.core.words import quoted
from orbit.sources.crawl.likeness import sketch_of
from orbit.sources.crawl.pages import FEW_WORDS, Pair
from orbit.sources.crawl.reading.document import Document, name_of
from orbit.sources.crawl.reading.notices import not_found_notice
from orbit.sources.crawl.reading.resources import TRACKER
from orbit.sources.crawl.signs import Sign

MANY_ELEMENTS = 10_000
_LINKS_OF_A_LIST = 3
# A shell shows no more than a word like "Loading…" until its scripts have run.
_SHELL_TEXT_LENGTH = 30

_NOT_MAIN_TAGS = ("script", "style", "noscript", "template", "nav", "aside", "footer")
_NOT_MAIN_ROLES = ("navigation", "complementary", "contentinfo", "search")
_MEDIA = ("img", "video", "audio", "iframe", "frame", "embed", "object", "canvas")
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root"
# Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer: a character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED_CHARACTER = re.compile(f"([{_UNSPACED}])")
_UNSPACED_LEAD_BYTES = bytes([0xE0, 0xE1, *range(0xE3, 0xEE)])


def read_headings(document: Document) -> None:
    headings = [Pair(tag.tag or "", name_of(tag)) for tag in document.tags["heading"]]
    document.content.headings = headings
    document.page.has_h1 = any(heading.name == "h1" and heading.value for heading in headings)
    if any(_skips(*pair) for pair in pairwise(headings)):
        # Menus and footers keep outlines of their own.
        own = [Pair(tag.tag or "", name_of(tag)) for tag in document.in_main("heading")]
        for above, below in (pair for pair in pairwise(own) if _skips(*pair)):
            step = f"<{below.name}> {quoted(below.value, 60)} after an <{above.name}>"
            document.note(Sign.SKIPPED_HEADING, step)


def read_text(document: Document) -> None:
    page = document.page
    if document.response.size_bytes > MANY_ELEMENTS * len("<b>word</b>"):
        _count_elements(document)
    main = _without_frame(document)
    words = main.text(separator=" ").split() if main else []
    document.content.text = text = " ".join(words)
    encoded = text.encode()
    if any(lead in encoded for lead in _UNSPACED_LEAD_BYTES):
        tokens = _UNSPACED_CHARACTER.sub(r" \1 ", text).encode().split()
    else:
        tokens = encoded.split()
    page.words, page.sketch = len(tokens), sketch_of(tokens, encoded)
    page.text_hash = crc32(encoded)
    page.wording_hash = crc32((page.title.encode() + encoded).translate(None, b"0123456789 "))
    if main and page.words < 2 * FEW_WORDS:
        _read_short_page(document, main)


def _skips(above: Pair, below: Pair) -> bool:
    return int(below.name[1]) > int(above.name[1]) + 1


def _count_elements(document: Document) -> None:
    if (count := len(document.tree.css("*"))) > MANY_ELEMENTS:
        document.note(Sign.MANY_ELEMENTS, f"{count:,}")


def _without_frame(document: Document) -> LexborNode | None:
    """Take out all that is not the page's own text, and give the element that holds the rest."""
    document.content.structured_data = [
        tag.text()
        for tag, script in document.scripts
        if (script.get("type") or "").strip().lower().startswith("application/ld+json")
    ]
    by_role = (
        node
        for node, marks in document.marked
        if marks.get("role") in _NOT_MAIN_ROLES and node.tag not in ("html", "body")
    )
    for node in (*(node for name in _NOT_MAIN_TAGS for node in document.tags[name]), *by_role):
        node.decompose(recursive=False)
    landmark = document.landmark
    # A theme may leave its landmark empty, and put the text beside it.
    if landmark and (landmark.css_first("p, li, td, img") or landmark.text(strip=True)):
        return landmark
    document.note(Sign.NO_MAIN_LANDMARK)
    beside = document.tree.body
    for header in beside.css("body > header") if beside and landmark else ():
        header.decompose(recursive=False)
    return beside


def _read_short_page(document: Document, main: LexborNode) -> None:
    page, text = document.page, document.content.text
    links = len(main.css("a[href]"))
    has_media = bool(main.css_first(", ".join(_MEDIA)) or document.tags["frame"])
    has_form = bool(main.css_first("input, textarea, select, a[href^='mailto:'], a[href^='tel:']"))
    builds = any(
        "json" not in (script.get("type") or "") and not TRACKER.search(f"{script} {tag.text()}")
        for tag, script in document.scripts
    )
    has_content = page.has_h1 or links or has_media or has_form
    is_bare = len(text) < _SHELL_TEXT_LENGTH and not has_content
    awaits_app = (page.words or 0) < FEW_WORDS and any(
        not node.text(strip=True) and not node.css_first("img, a")
        for node in document.tree.css(_MOUNT_POINTS)
    )
    page.script_only = builds and (is_bare or awaits_app)
    if page.script_only:
        return
    if notice := not_found_notice(page.title, document.content.headings, text):
        document.note(Sign.NOTHING_HERE, f"it says {quoted(notice)}")
    elif not (text or has_content or main.css_first("svg, [style]")):
        document.note(Sign.NOTHING_HERE, "it has no main text")
    is_a_list = links >= _LINKS_OF_A_LIST or main.css_first("h2 a[href], h3 a[href], li a[href]")
    if has_media or has_form or is_a_list:
        document.note(Sign.MORE_THAN_TEXT)
