"""A parsed page, as the readers share it."""

import re
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from string import punctuation
from urllib.parse import quote

import webencodings
from selectolax.lexbor import LexborHTMLParser, LexborNode

from orbit.core.answers import Response
from orbit.core.urls import origin_of, page_url, resolve
from orbit.core.words import some_of
from orbit.sources.crawl.pages import Content, Page
from orbit.sources.crawl.signs import Sign

MAX_FIELD_LENGTH = 1000
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

# One walk finds all that is wanted. Naming the commonest of the rest is the quicker way to ask.
_TAGS = ":not(span,p,li,div,code,td,tr,em,dd,dt,ul,dl,strong,b,i,br,pre,th,path,svg,option,section)"
_MARKED = "[role], [style], [onclick], [routerlink]"

# A script fills in a template's gaps, and a browser may decode what Orbit could not.
_NOT_AS_WRITTEN = re.compile(r"\{\{|\$\{|\ufffd")
_LABEL = re.compile(r"(?i)charset\W+([\w:.-]+)")
_MOST_ANCESTORS = 200

Attributes = Mapping[str, str | None]


class Resolver:
    """Resolves one page's references. Pages of a site repeat theirs, so answers are shared."""

    def __init__(self, base: str, encoding: str = "utf-8") -> None:
        self.base = base
        self._encoding = encoding
        self._root = origin_of(base) + "/"
        self._folder = base[: base.partition("?")[0].rindex("/") + 1]

    def __call__(self, reference: str) -> str | None:
        reference = reference.partition("#")[0].strip()
        if "?" in reference and not reference.isascii() and "\ufffd" not in reference:
            # Browsers spell a query, though not a path, in the page's own encoding.
            path, _, query = reference.partition("?")
            spelled = quote(query, punctuation, self._encoding, "xmlcharrefreplace")
            reference = f"{path}?{spelled}"
        if reference.startswith(("/", "http://", "https://")):
            return _shared_url(self._root, reference)
        if reference[:1].isalnum() or reference.startswith("."):
            is_inline = reference.startswith("data:")
            return None if is_inline else _shared_url(self._folder, reference)
        return _shared_url(self.base, reference)


@lru_cache(maxsize=250_000)
def _shared_url(base: str, reference: str) -> str | None:
    url = page_url(base, reference)
    # Cloudflare rewrites these links in the browser; to a crawler they only look broken.
    is_known = url and "/cdn-cgi/" not in url and not _NOT_AS_WRITTEN.search(reference)
    return sys.intern(url) if url and is_known else None


class Document:
    def __init__(
        self, page: Page, content: Content, tree: LexborHTMLParser, response: Response
    ) -> None:
        self.page = page
        self.content = content
        self.tree = tree
        self.response = response
        self.root = origin_of(page.url) + "/"
        self.tags: defaultdict[str | None, list[LexborNode]] = defaultdict(list)
        for node in tree.css(_TAGS):
            name = node.tag
            self.tags["heading" if name in HEADINGS else name].append(node)
        self.marked = [(node, node.attributes) for node in tree.css(_MARKED)]
        """The elements with a role, a style or a click of their own."""
        self.scripts = [(node, node.attributes) for node in self.tags["script"]]
        self.metas: dict[str, str] = {}
        """The first value of each name, once the head has been read."""
        bases = (tag.attrs.sget("href") for tag in self.tags["base"] if "href" in tag.attrs)
        self.encoding = self._declared_encoding()
        """None where a browser must guess."""
        spelling = self.encoding if self.encoding and "utf" not in self.encoding else "utf-8"
        self.resolve = Resolver(resolve(page.url, next(bases, "")) or page.url, spelling)
        self.landmark = self._landmark()
        self._examples: defaultdict[Sign, dict[str, None]] = defaultdict(dict)

    def _declared_encoding(self) -> str | None:
        if self.response.body.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
            return "utf-8"
        metas = (tag.attrs for tag in self.tags["meta"])
        labels = (
            m.sget("charset") or "".join(_LABEL.findall(m.sget("content"))[:1]) for m in metas
        )
        known = (
            webencodings.lookup(label) for label in chain([self.response.charset or ""], labels)
        )
        return next((encoding.codec_info.name for encoding in known if encoding), None)

    def _landmark(self) -> LexborNode | None:
        # React streams a page's content in after its <main>, and a script moves it there.
        if any((tag.id or "").startswith("B:") for tag in self.tags["template"]):
            return None
        by_role = (node for node, attributes in self.marked if attributes.get("role") == "main")
        shown = [node for node in self.tags["main"] or by_role if "hidden" not in node.attrs]
        outermost = [node for node in shown if not is_within(node.parent, "main")]
        return outermost[0] if len(outermost) == 1 else None

    def note(self, sign: Sign, example: str = "") -> None:
        self._examples[sign][example] = None

    def has(self, sign: Sign) -> bool:
        return sign in self._examples

    def signs(self) -> dict[Sign, str]:
        # A template puts the same words on every page.
        return {sign: sys.intern(some_of([*seen])) for sign, seen in self._examples.items()}

    def in_main(self, *names: str) -> Iterator[LexborNode]:
        """The elements of these names that are part of the page's own content."""
        for node in (node for name in names for node in self.tags[name]):
            above = [*lineage(node)]
            is_inside = self.landmark is None or self.landmark.mem_id in (n.mem_id for n in above)
            if is_inside and all(
                n.tag not in ("nav", "aside", "footer", "noscript") for n in above
            ):
                yield node


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    for _ in range(_MOST_ANCESTORS):
        if node is None or not node.is_element_node:
            return
        yield node
        node = node.parent


def is_within(node: LexborNode | None, *names: str) -> bool:
    return any(above.tag in names for above in lineage(node))


def is_unseen(node: LexborNode) -> bool:
    """Whether its own markup keeps an element from a screen reader."""
    for above in lineage(node):
        attributes = above.attributes
        style = (attributes.get("style") or "").replace(" ", "").lower()
        is_hidden = (
            "hidden" in attributes or "display:none" in style or "visibility:hidden" in style
        )
        if is_hidden or above.tag == "noscript" or attributes.get("aria-hidden") == "true":
            return True
    return False


def has_aria_name(attributes: Attributes) -> bool:
    """A template that a script fills binds these under longer names, such as `:aria-label`."""
    return any("aria-label" in name or name.endswith("title") for name in attributes)


def text_of(node: LexborNode) -> str:
    return short(node.text())


def name_of(node: LexborNode) -> str:
    """Its text, or else what its images and labels say."""
    if text := text_of(node):
        return text
    inner = (each.attrs for each in node.css("[alt], [aria-label], [title]"))
    return short(" ".join(a.sget("alt") or a.sget("aria-label") or a.sget("title") for a in inner))


def short(text: str) -> str:
    return " ".join(text.split())[:MAX_FIELD_LENGTH]
