"""What a page declares about itself, in its head tags and their headers."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser

from orbit.core.words import quoted
from orbit.sources.crawl.pages import Alternate, Pair
from orbit.sources.crawl.reading import directives
from orbit.sources.crawl.reading.document import (
    Attributes,
    Document,
    Resolver,
    is_within,
    short,
    text_of,
)
from orbit.sources.crawl.signs import Sign

_FULL_ADDRESS = re.compile(r"\s*https?://", re.IGNORECASE)
_RIGID = re.compile(
    r"user-scalable\s*=\s*(?:no|0)|maximum-scale\s*=\s*[01](?:\.\d*)?(?!\d)"
    r"|(?<![\w-])width\s*=\s*(?:[7-9]\d\d|\d{4})",
    re.IGNORECASE,
)
_ONLY_A_REDIRECT = re.compile(
    r"""\s*(?:\w+\.)?location(?:(?:\.href)?\s*=|\.(?:replace|assign)\()\s*"""
    r"""["']([^"']+)["'][\s);]*"""
)


def read_head(document: Document) -> None:
    _read_titles(document)
    _read_metas(document)
    _read_rules(document)
    _read_links(document)
    _read_redirect(document)
    _read_basics(document)


def _read_titles(document: Document) -> None:
    titles = [text_of(tag) for tag in document.tags["title"] if not is_within(tag, "svg", "math")]
    document.page.title = titles[0] if titles else ""
    for title in titles if len(set(titles)) > 1 else ():
        document.note(Sign.SEVERAL_TITLES, quoted(title))


def _read_metas(document: Document) -> None:
    descriptions = []
    for meta in (tag.attributes for tag in document.tags["meta"]):
        if "content" not in meta:
            continue
        name = meta.get("name") or meta.get("property") or meta.get("http-equiv") or ""
        name, value = name.strip().lower(), short(meta["content"] or "")
        document.content.metas.append(Pair(name, value))
        # A tag may bear both a name and a property.
        for each in (name, (meta.get("property") or "").lower()):
            document.metas[each] = document.metas.get(each) or value
        if name == "description" and meta.get("name") and value:
            descriptions.append(value)
    document.page.description = descriptions[0] if descriptions else ""
    for description in descriptions if len(set(descriptions)) > 1 else ():
        document.note(Sign.SEVERAL_DESCRIPTIONS, quoted(description, 60))


def _read_rules(document: Document) -> None:
    # A rule for Googlebot may overrule the general one on purpose, so each audience stands apart.
    said: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for header in document.response.header("X-Robots-Tag"):
        source = f"X-Robots-Tag: {short(header)}"
        said["robots"] |= dict.fromkeys(directives.header_rules(header), source)
    for meta in (tag.attrs for tag in document.tags["meta"]):
        if (name := meta.sget("name").strip().lower()) in ("robots", "googlebot"):
            value = short(meta.sget("content"))
            source = f'<meta name="{name}" content="{value}">'
            said[name] |= dict.fromkeys(directives.robots_rules(value), source)
    for rules in said.values():
        document.page.noindex = rules.get("noindex", document.page.noindex)
        for rule, source in rules.items():
            if rule == "nofollow":
                document.note(Sign.NOFOLLOW, source)
            elif rule in ("nosnippet", "noimageindex"):
                document.note(Sign.NO_SNIPPET, source)
        for rule in ("index", "follow"):
            if rule in rules and f"no{rule}" in rules:
                document.note(Sign.CLASHING_RULES, rules[rule])
                document.note(Sign.CLASHING_RULES, rules[f"no{rule}"])


def _read_links(document: Document) -> None:
    page = document.page
    for header in document.response.header("Link"):
        for link in directives.header_links(header):
            _read_link(document, link, Resolver(page.url))
    page.icon = document.root + "favicon.ico"
    tags = document.tags["link"]
    steering = [tag for tag in tags if _read_link(document, tag.attributes, document.resolve)]
    if any(is_within(tag, "body") for tag in steering):
        # Without scripts, a tracking pixel in a <noscript> ends the head early. Google runs them.
        tree = LexborHTMLParser(document.response.body, encoding=True, scripting=True)
        for tag in tree.css("body link[rel~=canonical i], body link[rel~=alternate i][hreflang]"):
            document.note(Sign.HEAD_TAG_IN_BODY, quoted(tag.html or ""))


def _read_link(document: Document, link: Attributes, resolve: Resolver) -> bool:
    """Say whether it is a canonical or an hreflang."""
    page = document.page
    rel, href = (link.get("rel") or "").lower().split(), (link.get("href") or "").strip()
    language = short(link.get("hreflang") or "")
    if "canonical" in rel and href:
        if (url := resolve(href)) is None:
            document.note(Sign.UNUSABLE_CANONICAL, quoted(href))
            return True
        page.canonicals.append(url)
        relative = Sign.RELATIVE_CANONICAL
    elif "alternate" in rel and language and _names_a_page(link) and (url := resolve(href)):
        page.alternates.append(Alternate(language, url))
        relative = Sign.RELATIVE_HREFLANG
    else:
        if href and ("next" in rel or "prev" in rel) and (url := resolve(href)):
            page.neighbours.append(url)
        elif href and any("icon" in word for word in rel):
            page.icon = resolve(href)
        return False
    if not _FULL_ADDRESS.match(href):
        document.note(relative, quoted(href))
    return True


def _names_a_page(link: Attributes) -> bool:
    """A feed may state its language too."""
    return bool((link.get("href") or "").strip()) and "html" in (link.get("type") or "html")


def _read_redirect(document: Document) -> None:
    ways: dict[str, str | None] = {}
    for tag in document.tags["meta"] if "refresh" in document.metas else ():
        if tag.attrs.sget("http-equiv").lower() == "refresh" and not is_within(tag, "noscript"):
            ways["a meta refresh"] = directives.refresh_target(tag.attrs.sget("content"))
    for header in document.response.header("Refresh"):
        ways["a Refresh header"] = directives.refresh_target(header)
    for tag, attributes in document.scripts:
        if "src" not in attributes and (match := _ONLY_A_REDIRECT.fullmatch(tag.text()[:2000])):
            ways["a script"] = match[1]
    for way, reference in ways.items():
        if (target := reference and document.resolve(reference)) and target != document.page.url:
            document.page.refreshes = True
            document.page.links.append(target)
            document.note(Sign.SENDS_ON, f"{target} by {way}")


def _read_basics(document: Document) -> None:
    metas = document.metas
    root = document.tree.root.attrs if document.tree.root else None
    document.page.language = short(root.sget("lang") or root.sget("xml:lang")) if root else ""
    if not document.page.language:
        document.note(Sign.NO_LANGUAGE)
    if not document.encoding:
        document.note(Sign.NO_CHARSET)
    if not metas.get("viewport"):
        document.note(Sign.NO_VIEWPORT)
    elif _RIGID.search(metas["viewport"]):
        document.note(Sign.RIGID_VIEWPORT, quoted(metas["viewport"]))
    if any(name.startswith("og:") for name in metas):
        for name in ("og:title", "og:image"):
            if not (metas.get(name) or metas.get(f"{name}:url") or metas.get(f"{name}:secure_url")):
                document.note(Sign.UNSET_OPEN_GRAPH, name)
