"""A page's headings and main text, and whether there is anything there."""

import re
from calendar import day_abbr, day_name, month_abbr, month_name
from itertools import pairwise
from zlib import crc32

from selectolax.lexbor import LexborNode

from orbit.core.words import quoted
from orbit.sources.crawl.likeness import sketch_of
from orbit.sources.crawl.pages import FEW_WORDS, Pair
from orbit.sources.crawl.reading.document import Document, short
from orbit.sources.crawl.reading.notices import not_found_notice
from orbit.sources.crawl.reading.shells import is_shell
from orbit.sources.crawl.signs import Sign

MANY_ELEMENTS = 10_000
_LINKS_OF_A_LIST = 3
_FEWEST_WORDS_OF_PROSE = 20
_MOST_WORDS_OF_A_CALENDAR = 200

_NOT_MAIN_TAGS = ("script", "style", "noscript", "template", "nav", "aside", "footer")
_NOT_MAIN_ROLES = ("navigation", "complementary", "contentinfo", "search")
_LIST_ENTRIES = "h2 a[href], h3 a[href], li a[href], article a[href]"
_MORE_THAN_TEXT = (
    "img, video, audio, iframe, embed, object, canvas, input, textarea, select, address,"
    "a[href^='mailto:'], a[href^='tel:']"
)
_CONTACT = re.compile(r"(?i)contact|kontakt|contatt|contato|get in touch|find us")
_DATE_NAMES = frozenset(
    name.lower().encode() for name in (*month_name, *month_abbr, *day_name, *day_abbr) if name
)
# Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer: a character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED_CHARACTER = re.compile(f"([{_UNSPACED}])")
_UNSPACED_LEAD_BYTES = bytes([0xE0, 0xE1, *range(0xE3, 0xEE)])


def read_headings(document: Document) -> None:
    headings = [*map(_heading, document.tags["heading"])]
    document.content.headings = headings
    document.page.has_h1 = any(heading.name == "h1" and heading.value for heading in headings)
    if any(_skips(*pair) for pair in pairwise(headings)):
        # Menus and footers keep outlines of their own.
        own = [*map(_heading, document.in_main("heading"))]
        for above, below in (pair for pair in pairwise(own) if _skips(*pair)):
            step = f"<{below.name}> {quoted(below.value, 60)} after an <{above.name}>"
            document.note(Sign.SKIPPED_HEADING, step)


def read_text(document: Document) -> None:
    page = document.page
    if document.response.size_bytes > MANY_ELEMENTS * len("<b>word</b>"):
        _count_elements(document)
    main = _without_frame(document)
    spread = main.text(separator=" ").replace("\xa0", " ") if main else ""
    tokens = spread.encode().split()
    encoded = b" ".join(tokens)
    document.content.text = text = encoded.decode()
    if not text.isascii() and any(lead in encoded for lead in _UNSPACED_LEAD_BYTES):
        tokens = _UNSPACED_CHARACTER.sub(r" \1 ", text).encode().split()
    page.words, page.sketch = len(tokens), sketch_of(tokens, encoded)
    page.text_hash = crc32(encoded)
    page.wording_hash = crc32(_wording(page.title, tokens, encoded))
    if main and page.words < 2 * FEW_WORDS:
        _read_short_page(document, main)


def _heading(tag: LexborNode) -> Pair:
    """Its text, or else what its picture says."""
    text = tag.text()
    for unread in tag.css("style, script") if "{" in text or "(" in text else ():
        text = text.replace(unread.text(), "")
    if not (text := short(text.replace("\u200b", "").replace("\ufeff", ""))):
        pictures = (each.attrs for each in tag.css("img, svg"))
        text = short(" ".join(each.sget("alt") or each.sget("aria-label") for each in pictures))
    return Pair(tag.tag or "", text)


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
    landmark, body = document.landmark, document.tree.body
    if landmark and (landmark.css_first("p, li, td, img") or landmark.text(strip=True)):
        return landmark
    # A theme may leave its landmark empty, and put the text beside it.
    if landmark and not (body and _has_prose(body)):
        return landmark
    document.note(Sign.NO_MAIN_LANDMARK)
    return body


def _has_prose(node: LexborNode) -> bool:
    return len(node.text(separator=" ").split()) >= _FEWEST_WORDS_OF_PROSE


def _read_short_page(document: Document, main: LexborNode) -> None:
    page, text = document.page, document.content.text
    if notice := not_found_notice(page.title, document.content.headings, text):
        document.note(Sign.NOTHING_HERE, f"it says {quoted(notice)}")
        return
    page.script_only = (page.words or 0) < FEW_WORDS and is_shell(document, main)
    is_a_list = len(main.css("a[href]")) >= _LINKS_OF_A_LIST or main.css_first(_LIST_ENTRIES)
    is_for_contact = any(_CONTACT.match(each.value) for each in document.content.headings)
    is_elsewhere = document.tags["frame"] or any(map(_has_prose, document.tags["aside"]))
    if is_a_list or is_for_contact or is_elsewhere or main.css_first(_MORE_THAN_TEXT):
        document.note(Sign.MORE_THAN_TEXT)
    elif not (text or page.script_only or page.has_h1 or main.css_first("a[href], svg, [style]")):
        document.note(Sign.NOTHING_HERE, "it has no main text")


def _wording(title: str, tokens: list[bytes], text: bytes) -> bytes:
    """Without numbers and, on a page as short as an empty calendar's, the names in dates."""
    if len(tokens) < _MOST_WORDS_OF_A_CALENDAR:
        words = (*title.encode().split(), *tokens)
        text = b"".join(word for word in words if word.strip(b",.").lower() not in _DATE_NAMES)
        return text.translate(None, b"0123456789")
    return (title.encode() + text).translate(None, b"0123456789 ")
