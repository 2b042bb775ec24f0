"""A page's links, and the fragments that it answers to."""

import re
from collections import defaultdict
from functools import lru_cache
from urllib.parse import unquote

from ada_url import join_url
from selectolax.lexbor import LexborNode

from orbit.core.urls import has_place_for
from orbit.core.words import quoted
from orbit.sources.crawl.pages import Anchor
from orbit.sources.crawl.purposes import is_utility
from orbit.sources.crawl.reading.document import (
    Attributes,
    Document,
    has_aria_name,
    is_unseen,
    name_of,
)
from orbit.sources.crawl.signs import Sign

MAX_ID_CHARACTERS = 200_000
_MOST_LOOKED_UP = 50

_VAGUE = frozenset(
    {"", "here", "click here", "click", "more", "read more", "learn more", "this", "link"}
    | {"this link", "this page", "hier", "hier klicken", "mehr", "weiterlesen", "ici"}
    | {"cliquez ici", "en savoir plus", "aquí", "haz clic aquí", "leer más", "clicca qui"}
)
_PAGER = frozenset(
    {"next", "previous", "prev", "older", "newer", "next page", "previous page", "older posts"}
    | {"newer posts", "weiter", "zurück", "suivant", "précédent", "siguiente", "anterior"}
)
_ARROWS = " .…«»‹›←→<>"  # noqa: RUF001
_NUMBERING = re.compile(r"(?:/index)?(?:(?:[/_-](?:page|p))?[/_-]?\d{1,5})?(?:\.\w{3,4}|/)?$")
_PLAIN_ATTRIBUTES = frozenset({"href", "class", "id", "title", "rel", "target", "accesskey"})
_SCRIPTED_CLASS = re.compile(r"\bjs|modal|popup|toggle|tab\b|trigger|open|close")
_ROUTE = re.compile(r"(?i)[/!=?&]|:~:|%2f|%3d|^0$")
_LOCAL = re.compile(r"https?://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])[:/]")
_MAIL_ADDRESS = re.compile(r"[^@\s]@[^@\s.]+\.[^@\s]")
_GOES_TO = re.compile(r"""location(?:(?:\.href)?\s*=|\.assign\()\s*["']([^"']+)["']\s*(?:[;)]|$)""")


def read_links(document: Document) -> None:
    page = document.page
    reader = _Links(document)
    for tag in (*document.tags["a"], *document.tags["area"]):
        reader.read(tag)
    framed = (tag.attrs.sget("src") for tag in (*document.tags["frame"], *document.tags["iframe"]))
    linked = [anchor.url for anchor in document.content.anchors]
    links = dict.fromkeys([*page.links, *linked, *map(document.resolve, filter(None, framed))])
    page.links = [url for url in links if url and url != page.url]
    reader.finish()
    _read_scripted_links(document)
    for tag in document.tags["link"] if page.neighbours else ():
        is_next = tag.attrs.sget("rel").lower() == "next"
        if is_next and (url := document.resolve(tag.attrs.sget("href"))) not in (page.url, *links):
            document.note(Sign.UNLINKED_NEXT_PAGE, url or "")


class _Links:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._urls: dict[str, str | None] = {}
        self._ids: set[str | None] = {node.id for node in document.tree.css("[id]")}
        self._fragments: defaultdict[str, set[str]] = defaultdict(set)
        self._described: set[str] = set()
        self._vague: list[tuple[LexborNode, Anchor]] = []

    def read(self, tag: LexborNode) -> None:
        """Runs for every link of a site, so all that is rare is left to the other methods."""
        link = tag.attributes
        if "name" in link:
            self._ids.add(link["name"])
        if not (href := link.get("href")):
            return
        reference, _, fragment = href.partition("#")
        if reference not in self._urls:
            self._urls[reference] = self._document.resolve(reference)
        if (url := self._urls[reference]) is None:
            self._read_unfollowed(href.strip(), link)
            return
        if (
            fragment
            and url.startswith(self._document.root)
            and fragment not in self._fragments[url]
        ):
            self._read_fragment(url, fragment, link)
        if not reference:
            return
        anchor = Anchor(url, name_of(tag), link.get("rel") or "")
        self._document.content.anchors.append(anchor)
        words = anchor.text.lower().strip(_ARROWS) if len(anchor.text) < 20 else "many words"
        if words.removeprefix("page ").isdigit() or words in _PAGER or (anchor.text and not words):
            self._read_pager(url)
        if words in _VAGUE:
            self._vague.append((tag, anchor))
        else:
            self._described.add(url)
        if anchor.rel:
            self._read_rel(anchor)

    def finish(self) -> None:
        document, page = self._document, self._document.page
        ids = "\n".join(sorted(filter(None, self._ids)))
        page.ids = ids if len(ids) <= MAX_ID_CHARACTERS else None
        unanswered = (
            name for name in self._fragments[page.url] if not has_place_for(self._ids, name)
        )
        self._fragments[page.url] = {
            name
            for name in sorted(unanswered)[:_MOST_LOOKED_UP]
            if not _may_be_looked_up(name, document.response.body)
        }
        page.fragments = {
            url: "\n".join(sorted(names)) for url, names in self._fragments.items() if names
        }
        for tag, anchor in self._vague:
            is_own = anchor.url.startswith(document.root) and anchor.url != page.url
            if is_own and anchor.url not in self._described and _is_really_vague(tag, anchor):
                document.note(
                    Sign.VAGUE_LINK, f"{quoted(anchor.text or 'no text')} to {anchor.url}"
                )
        if any(map(_LOCAL.match, page.links)):
            for anchor in document.content.anchors:
                # A tutorial that spells the address out means it.
                if _LOCAL.match(anchor.url) and not re.search(r"localhost|\.0\.0\.", anchor.text):
                    document.note(Sign.LOCAL_LINK, anchor.url)

    def _read_fragment(self, url: str, fragment: str, link: Attributes) -> None:
        is_plain = _PLAIN_ATTRIBUTES.issuperset(link) and not _is_scripted(link.get("class") or "")
        if is_plain and not _ROUTE.search(fragment):
            self._fragments[url].add(fragment.strip())
        elif url == self._document.page.url:
            self._ids.add(fragment)

    def _read_pager(self, url: str) -> None:
        """The next page of a list lies beside or below it. A blog's next post does not."""
        page = self._document.page
        shorter, longer = sorted((_stem(page.url), _stem(url)), key=len)
        is_below = longer.startswith(f"{shorter}/") and f"{shorter}/" != self._document.root
        if (shorter == longer or is_below) and url not in page.neighbours[-50:]:
            page.neighbours.append(url)

    def _read_rel(self, anchor: Anchor) -> None:
        document, rel = self._document, anchor.rel.lower().split()
        if "next" in rel or "prev" in rel:
            self._read_pager(anchor.url)
        is_own = anchor.url.startswith(document.root) and anchor.url != document.page.url
        is_meant = "ugc" in rel or "sponsored" in rel
        if "nofollow" in rel and is_own and not is_meant and not is_utility(anchor.url):
            document.note(Sign.NOFOLLOW_LINK, anchor.url)

    def _read_unfollowed(self, href: str, link: Attributes) -> None:
        # Anything more may be for a script that mends the address, as against spam.
        if any(name.startswith(("on", "data-")) for name in link):
            return
        scheme, _, rest = href.partition(":")
        target = unquote(rest.partition("?")[0]).strip()
        match scheme.lower():
            case "mailto" if target and not _MAIL_ADDRESS.search(target):
                self._document.note(Sign.BAD_CONTACT_LINK, quoted(href))
            case "tel" if sum(map(str.isalnum, target)) < 3 or not any(map(str.isdigit, target)):
                self._document.note(Sign.BAD_CONTACT_LINK, quoted(href))
            case "javascript":
                _note_if_unlinked(self._document, rest)
            case web if (web in ("http", "https") or href.startswith("//")) and "{" not in href:
                try:
                    join_url(self._document.resolve.base, href)
                except ValueError:
                    self._document.note(Sign.MALFORMED_LINK, quoted(href))


def _stem(url: str) -> str:
    return _NUMBERING.sub("", url.partition("?")[0][-200:]).rstrip("/")


@lru_cache(maxsize=1000)
def _is_scripted(classes: str) -> bool:
    return bool(_SCRIPTED_CLASS.search(classes))


def _may_be_looked_up(name: str, html: bytes) -> bool:
    """By a script, as for a tab: the page quotes the name, and not merely as a class."""
    spellings = (f"{mark}{name}{mark}".encode() for mark in "\"'")
    return any(html.count(each) > html.count(b"class=" + each) for each in spellings)


def _is_really_vague(tag: LexborNode, anchor: Anchor) -> bool:
    # An image with no alt is `missing_alt`, and an arrow is understood where it stands.
    has_excuse = tag.css_first("img:not([alt])") or (anchor.text and not anchor.text[0].isalpha())
    return not (has_excuse or has_aria_name(tag.attributes) or is_unseen(tag))


def _read_scripted_links(document: Document) -> None:
    for _, attributes in document.marked:
        if route := "href" not in attributes and attributes.get("routerlink"):
            _note_if_unlinked(document, f"location='{route}'")
        elif click := attributes.get("onclick"):
            _note_if_unlinked(document, click)


def _note_if_unlinked(document: Document, script: str) -> None:
    page = document.page
    url = (match := _GOES_TO.search(script)) and document.resolve(match[1])
    is_own = url and url.startswith(document.root) and not is_utility(url)
    if url and is_own and url not in (page.url, *page.links):
        document.note(Sign.SCRIPTED_LINK, url)
