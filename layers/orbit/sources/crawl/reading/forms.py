"""Where a page's forms send, and whether their controls have names."""

from selectolax.lexbor import LexborNode

from orbit.core.words import quoted
from orbit.sources.crawl.reading.document import (
    Document,
    has_aria_name,
    is_unseen,
    is_within,
    name_of,
)
from orbit.sources.crawl.reading.resources import is_insecure, upgrades_requests
from orbit.sources.crawl.signs import Sign

_NAMED_BY_THE_BROWSER = ("hidden", "submit", "reset", "button", "image")
_FILLED_BY_A_SCRIPT = ("x-text", "v-text", "v-html", "ng-bind", "data-i18n", "data-bind")


def read_forms(document: Document) -> None:
    is_secure = document.page.url.startswith("https://")
    for form in document.tags["form"]:
        url = document.resolve(form.attrs.sget("action"))
        is_at_stake = is_secure or form.css_first("input[type=password i]")
        if url and is_at_stake and is_insecure(url) and not upgrades_requests(document):
            document.note(Sign.INSECURE_FORM, url)
    labelled = {tag.attrs.sget("for") for tag in document.tags["label"]} - {""}
    for name in ("input", "select", "textarea", "button"):
        for tag in document.tags[name]:
            if tag.id not in labelled and not _has_name(tag) and not is_unseen(tag):
                opening = (tag.html or "").partition(">")[0]
                document.note(Sign.UNNAMED_CONTROL, quoted(f"{opening}>", 80))


def _has_name(tag: LexborNode) -> bool:
    control = tag.attributes
    is_out_of_reach = control.get("tabindex") == "-1" or "disabled" in control
    if is_out_of_reach or has_aria_name(control) or is_within(tag, "label"):
        return True
    if tag.tag == "button":
        return bool(name_of(tag)) or any(mark in (tag.html or "") for mark in _FILLED_BY_A_SCRIPT)
    kind = (control.get("type") or "").lower()
    return kind in _NAMED_BY_THE_BROWSER or any("placeholder" in name for name in control)
