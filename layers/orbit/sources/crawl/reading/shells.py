"""Knows a page that its scripts have yet to fill from one that is merely short."""

import re

from selectolax.lexbor import LexborNode

from orbit.sources.crawl.reading.document import Document, is_within
from orbit.sources.crawl.reading.resources import TRACKER, is_run

_MOST_WORDS_OF_A_SHELL = 10
_MOST_WORDS_OF_A_PLEA = 30

_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root"
_PLEA = re.compile(
    r"(?i)^\W*(?:loading|please wait|wird geladen|chargement|cargando)\b|loading ?(?:\.\.\.|…)"
    r"|(?:enable|turn on|requires?|needs?) javascript"
    r"|javascript (?:is )?(?:required|disabled|enabled)"
)
_WRITES = re.compile(
    r"innerHTML|innerText|textContent|document\.write|[rR]ender|[mM]ount|location|\bimport\b"
)
_ADDS = re.compile(r"append|insert|replaceChildren|\.html\(")


def is_shell(document: Document, main: LexborNode) -> bool:
    scripts = [
        (script.get("src"), tag.text()) for tag, script in document.scripts if is_run(script)
    ]
    onload = document.tree.body and document.tree.body.attrs.sget("onload")
    scripts += [(None, onload)] if onload else []
    if not scripts:
        return False
    words = _own_words(main)
    has_heading = any(
        not is_within(tag, "header") and tag.text(strip=True) for tag in main.css("h1")
    )
    if _PLEA.search(" ".join(words)) and len(words) <= _MOST_WORDS_OF_A_PLEA and not has_heading:
        return True
    if len(words) > _MOST_WORDS_OF_A_SHELL:
        return False
    if any(map(_is_hollow, document.tree.css(_MOUNT_POINTS))):
        return True
    has_content = has_heading or main.css_first("img, video, iframe, input, textarea")
    has_room = not main.text(strip=True) or any(map(_is_hollow, main.css("div[id]")))
    return has_room and not has_content and any(_may_build(*script) for script in scripts)


def _own_words(main: LexborNode) -> list[str]:
    """Those outside its header and its links."""
    texts = (node for node in main.traverse(include_text=True) if node.is_text_node)
    own = (node for node in texts if not is_within(node.parent, "a", "header"))
    return " ".join(node.text_content or "" for node in own).split()


def _is_hollow(node: LexborNode) -> bool:
    return not node.text(strip=True) and not node.css_first("a, img[alt]:not([alt=''])")


def _may_build(source: str | None, code: str) -> bool:
    if source:
        return not TRACKER.search(source)
    return bool(_WRITES.search(code) or (_ADDS.search(code) and not TRACKER.search(code)))
