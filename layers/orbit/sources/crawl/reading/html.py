"""From a response to a tree, and from the tree to a page's facts."""

import re
from itertools import accumulate

import webencodings
from selectolax.lexbor import LexborHTMLParser

from orbit.core.answers import Response
from orbit.sources.crawl.pages import Content, Page
from orbit.sources.crawl.reading.blemishes import read_hidden_text, read_wording
from orbit.sources.crawl.reading.document import Document, text_of
from orbit.sources.crawl.reading.forms import read_forms
from orbit.sources.crawl.reading.head import read_head
from orbit.sources.crawl.reading.images import read_images
from orbit.sources.crawl.reading.links import read_links
from orbit.sources.crawl.reading.resources import read_resources
from orbit.sources.crawl.reading.secrets import read_secrets
from orbit.sources.crawl.reading.structured import read_structured_data
from orbit.sources.crawl.reading.text import read_headings, read_text

MAX_NESTING = 5000

_CLOSED_AS_XML = re.compile(rb"<(script|style|title|textarea|iframe|a)(\s[^<>]*)?/>")
_BLOCK_TAG = re.compile(
    rb"<(/?)(?:div|[uod]l|section|article|aside|nav|main|header|footer|h[1-6]|blockquote|center"
    rb"|details|summary|dialog|fieldset|figure|figcaption|address|hgroup|menu|dir|pre|search)\b",
    re.IGNORECASE,
)


def nests_too_deep(html: bytes) -> bool:
    """Whether block tags nest past the limit, where parsing time grows with the square of depth."""
    if len(html) < len("<ul>") * MAX_NESTING:
        return False
    # Counting is far quicker than matching, and clears any page that closes most of its tags.
    chunks = (html[start : start + 16_384] for start in range(0, len(html), 16_384))
    unclosed = accumulate(chunk.count(b"<") - 2 * chunk.count(b"</") for chunk in chunks)
    if max(unclosed, default=0) <= MAX_NESTING:
        return False
    depths = accumulate(-1 if closes else 1 for closes in _BLOCK_TAG.findall(html))
    return max(depths, default=0) > MAX_NESTING


def parse(response: Response) -> LexborHTMLParser:
    """Decode by BOM, then header, then meta tag, and build the tree that a browser would."""
    body = response.body
    if response.media_type == "application/xhtml+xml":
        body = _CLOSED_AS_XML.sub(rb"<\1\2></\1>", body)
    if declared := webencodings.lookup(response.charset or ""):
        return LexborHTMLParser(webencodings.decode(body, declared)[0])
    return LexborHTMLParser(body, encoding=True)


def title_of(tree: LexborHTMLParser) -> str:
    title = tree.css_first("title:not(svg *)")
    return text_of(title) if title else ""


def read_page(page: Page, content: Content, tree: LexborHTMLParser, response: Response) -> None:
    """Fill in a page and its content. This uses the tree up."""
    page.is_html = True
    document = Document(page, content, tree, response)
    for read in (
        read_head,
        read_links,
        read_images,
        read_resources,
        read_forms,
        read_headings,
        read_secrets,
        read_hidden_text,
        # This takes the menus and scripts out of the tree, and those after it need the text.
        read_text,
        read_structured_data,
        read_wording,
    ):
        read(document)
    page.signs |= document.signs()
