"""Text that nobody meant visitors to get: placeholders, broken characters and hidden spam."""

import re
from itertools import islice

import webencodings

from orbit.core.words import counted, quoted
from orbit.sources.crawl.reading.document import Attributes, Document, lineage, short
from orbit.sources.crawl.signs import Sign

FEWEST_HIDDEN_WORDS = 50
_MOST_HIDDEN_READ = 20

_QUOTING_TAGS = ["code", "pre", "kbd", "samp", "tt", "blockquote", "q", "textarea"]

_PLACEHOLDERS = (
    "orem ipsum dolor sit amet",
    "This is your first post. Edit or delete it",
    "This is an example page. It",
)
_SPEAKS_OF_PLACEHOLDERS = re.compile(r"(?i)placeholder|dummy text|filler text|sample text|cicero")
_UNFILLED = re.compile(r"\{\{[^{}]{1,60}\}\}|%%\w{1,30}%%|\[object Object\]|^undefined(?= [|–-]|$)")

# UTF-8 that was read as Windows-1252: each lead byte, followed by its continuation bytes.
_NEXT = "[\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", errors="ignore") + "]"
# Portuguese has words that end in a capital Ã, and punctuation may follow those.
_MISREAD = re.compile(
    rf"â[€‚„]{_NEXT}|ðŸ{_NEXT}|(?<=[a-z])Ã{_NEXT}|(?:\bÃ|Ã(?![’—–…”“»«])){_NEXT}(?=[a-z])"  # noqa: RUF001
    rf"|(?:[ÐÑÎÏ]{_NEXT}){{3}}|(?:[ã-é]{_NEXT}{{2}}){{2}}|Â[£©®°]|ï¿½"
)
_LEADS = "âÂÃÎÏÐÑãäåæçèéïð"
_MAY_BE_MISREAD = re.compile(f"[{_LEADS}]{_NEXT}")
_LOST = re.compile(r"\w\ufffd|\ufffd[\w\ufffd]")
_SPEAKS_OF_ENCODINGS = re.compile(
    r"(?i)mojibake|utf-?8|unicode|charset|(?:character|text) encoding"
)

_OFF_SCREEN = re.compile(r"(?:left|top|text-indent):-\d{4}")
_HIDDEN = re.compile(r"display:none|visibility:hidden|(?:^|;)height:[01](?:px)?(?:;|$)")
_SPAM = re.compile(
    r"(?i)\b(?:viagra|cialis|levitra|tramadol|casinos?|payday loans?|porno?|escorts?|slot gacor"
    r"|judi|togel|bahis|deneme bonusu|replica (?:watches|rolex))\b"
)


def read_hidden_text(document: Document) -> None:
    styled = [(node, marks) for node, marks in document.marked if "style" in marks]
    hiding = {node.mem_id for node, marks in styled if _hides(marks, _HIDDEN, _OFF_SCREEN)}
    for tag in document.tags["a"] if hiding else ():
        href = tag.attrs.sget("href")
        url = document.resolve(href) if "//" in href and _SPAM.search(tag.text()) else None
        is_hidden = url and not hiding.isdisjoint(node.mem_id for node in lineage(tag))
        if (
            url
            and is_hidden
            and not url.startswith(document.root)
            and not _is_its_subject(document)
        ):
            document.note(Sign.HIDDEN_SPAM, f"{quoted(short(tag.text()), 40)} to {url}")
    # A menu, a tab or a note for screen readers has a name or a role to be found by.
    nameless = (node for node, marks in styled if len(marks) == 1 and _hides(marks, _OFF_SCREEN))
    for node in islice(nameless if hiding else (), _MOST_HIDDEN_READ):
        words = node.text(separator=" ").split()
        if len(words) >= FEWEST_HIDDEN_WORDS and not node.css_first("nav, ul, form, style"):
            sample = quoted(" ".join(words), 60)
            document.note(Sign.OFF_SCREEN_TEXT, f"{counted(len(words), 'word')} ({sample})")


def _hides(attributes: Attributes, *ways: re.Pattern[str]) -> bool:
    style = (attributes.get("style") or "").replace(" ", "").lower()
    return any(way.search(style) for way in ways)


def read_wording(document: Document) -> None:
    page, text = document.page, document.content.text
    for field in (page.title, page.description):
        gap = (_UNFILLED.search(field) or [""])[0]
        # A script may yet fill in its own kind of gap, and a manual may be about one.
        is_for_a_script = gap.startswith("{{") and document.scripts
        if gap and not is_for_a_script and gap not in _code_of(document):
            document.note(Sign.PLACEHOLDER, quoted(field))
    head = f"{page.title} {page.description}"
    if not (_is_suspect(head) or _is_suspect(text)):
        return
    prose = f"{head} {_prose_of(document)}"
    for mark in (mark for mark in _PLACEHOLDERS if mark in prose):
        place = prose.index(mark)
        is_quoted = re.search("[“\"‘'«„]", prose[max(place - 2, 0) : place])  # noqa: RUF001
        if not (is_quoted or _SPEAKS_OF_PLACEHOLDERS.search(prose)):
            document.note(Sign.PLACEHOLDER, _around(prose, place, before=0))
    # Where no encoding is named in time, a browser guesses better than Orbit does.
    first_label = re.search(rb"(?i)charset\W+([\w:.-]+)", document.response.body[:1024])
    labels = (document.response.charset or "", first_label[1].decode() if first_label else "")
    is_declared = any(map(webencodings.lookup, labels))
    match = _MISREAD.search(prose) or (_LOST.search(prose) if is_declared else None)
    if match and not _SPEAKS_OF_ENCODINGS.search(prose):
        document.note(Sign.GARBLED, _around(prose, match.start(), before=20))


def _is_suspect(text: str) -> bool:
    """A quick look, which clears nearly every page."""
    has_lead = not text.isascii() and any(lead in text for lead in _LEADS)
    is_marked = any(mark in text for mark in (*_PLACEHOLDERS, "\ufffd"))
    return is_marked or bool(has_lead and _MAY_BE_MISREAD.search(text))


def _is_its_subject(document: Document) -> bool:
    headings = " ".join(heading.value for heading in document.content.headings)
    return bool(_SPAM.search(f"{document.page.title} {document.page.description} {headings}"))


def _code_of(document: Document) -> str:
    return " ".join(node.text() for node in document.tree.css("code, pre"))


def _prose_of(document: Document) -> str:
    """The main text, without what it only quotes."""
    main = document.tree.body if document.has(Sign.NO_MAIN_LANDMARK) else document.landmark
    if main is None:
        return ""
    main.strip_tags(_QUOTING_TAGS)
    return " ".join(main.text(separator=" ").split())


def _around(text: str, place: int, *, before: int) -> str:
    start = text.rfind(" ", 0, max(place - before, 0)) + 1
    return quoted(text[max(start, place - 40) :], 60)
