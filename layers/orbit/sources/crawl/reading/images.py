"""The images that a page shows."""

import re

from selectolax.lexbor import LexborNode

from orbit.core.words import quoted
from orbit.sources.crawl.reading.directives import srcset_urls
from orbit.sources.crawl.reading.document import Attributes, Document, is_within, lineage, short
from orbit.sources.crawl.signs import Sign

LONGEST_ALT = 250
LEAD_IMAGE_PIXELS = 600
_TEXT_BEFORE_A_LEAD_IMAGE = 200

# A template that a script fills binds its alt under one of the other names.
_ALT = {"alt", ":alt", "v-bind:alt", "x-bind:alt", "[alt]", "[attr.alt]", "ng-attr-alt"}
_FILE_NAME = re.compile(
    r"\S+\.(?:jpe?g|png|gif|webp|avif|svg|bmp)|(?:img|dscn?|dcim|pxl)[ _-]?\d{3,}[\d_-]*",
    re.IGNORECASE,
)
_ONE_PIXEL = re.compile(r"(?<![\w-])(?:width|height)\s*:\s*[01](?:px)?\s*(?:;|$|!)")
_SIZING = re.compile(r"height|aspect|(?:^|\s)(?:h|size)-|absolute")


def read_images(document: Document) -> None:
    page = document.page
    sources, fixed = [], []
    for tag in document.tags["img"]:
        image = tag.attributes
        source = image.get("src") or ""
        sources += [source, *srcset_urls(image.get("srcset") or "")]
        if not (image.get("srcset") or (tag.parent and tag.parent.tag == "picture")):
            fixed.append(source)
        _read_markup(document, tag, image, short(source)[:200])
    for tag in document.tags["source"]:
        sources += srcset_urls(tag.attrs.sget("srcset"))
    page.images, page.fixed_images = (_urls(document, each) for each in (sources, fixed))
    for tag in document.tags["picture"]:
        first = tag.css_first("source[srcset]")
        # A lazy loader adds the <img> itself, and keeps its data in attributes of its own.
        if first and not tag.css_first("img") and "data-" not in (tag.html or ""):
            document.note(Sign.EMPTY_PICTURE, quoted(first.attrs.sget("srcset")))
    if (lead := next(document.in_main("img"), None)) and _is_lazy_lead(document, lead):
        document.note(Sign.LAZY_LEAD_IMAGE, quoted(lead.attrs.sget("src")))


def _urls(document: Document, sources: list[str]) -> list[str]:
    urls = dict.fromkeys(document.resolve(source) for source in sources if source.strip())
    return [url for url in urls if url and url != document.page.url]


def _read_markup(document: Document, tag: LexborNode, image: Attributes, source: str) -> None:
    alt = short(image.get("alt") or "")
    if _ALT.isdisjoint(image) and not _is_decorative(tag):
        document.page.images_without_alt.append(source)
    elif len(alt) > LONGEST_ALT or _FILE_NAME.fullmatch(alt):
        document.note(Sign.POOR_ALT, quoted(alt, 60))
    if image.get("width") and image.get("height"):
        return
    is_styled = _SIZING.search(f"{image.get('style')} {image.get('class')}")
    is_a_file = source and not source.startswith("data:") and ".svg" not in source
    if is_a_file and not is_styled and not is_within(tag, "noscript"):
        document.note(Sign.UNSIZED_IMAGE, quoted(source))


def _is_decorative(tag: LexborNode) -> bool:
    image = tag.attrs
    is_pixel = all(
        image.sget(side).removesuffix("px") in ("0", "1") for side in ("width", "height")
    )
    is_pixel |= len(_ONE_PIXEL.findall(image.sget("style"))) == 2
    if is_pixel or image.sget("role").strip().lower() in ("presentation", "none"):
        return True
    return any(
        node.tag == "noscript" or node.attributes.get("aria-hidden") == "true"
        for node in lineage(tag)
    )


def _is_lazy_lead(document: Document, tag: LexborNode) -> bool:
    """Whether a wide image waits to be scrolled to, though next to no text stands above it."""
    width = tag.attrs.sget("width")
    is_wide = width.isascii() and width.isdigit() and int(width[:6]) >= LEAD_IMAGE_PIXELS
    main = document.landmark or document.tree.body
    if not (main and is_wide and tag.attrs.sget("loading").lower() == "lazy"):
        return False
    characters = 0
    for node in main.traverse(include_text=True):
        characters += len((node.text_content or "").strip())
        if node.mem_id == tag.mem_id or characters > _TEXT_BEFORE_A_LEAD_IMAGE:
            break
    return characters <= _TEXT_BEFORE_A_LEAD_IMAGE
