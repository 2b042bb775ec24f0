"""Small grammars inside tags and headers: robots rules, Link headers, srcset, meta refresh."""

import re
from collections.abc import Iterator

_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_RULE_WITH_VALUE = re.compile(r"[\w-]+\s*:\s*[^\s,;]*")
_RULE_WORD = re.compile(r"[\w-]+")
_NO_SNIPPET = re.compile(r"max-snippet\s*:\s*0\b")
_SHORTHANDS = {"none": ("noindex", "nofollow"), "all": ("index", "follow")}
_LINK = re.compile(r'<([^<>]*)>((?:"[^"]*"|[^<"])*)')
_LINK_PARAMETER = re.compile(r';\s*([\w-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]*))')
_SRCSET_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|[^,]*)")
_REFRESH = re.compile(
    r"""\s*+(?:10|\d)(?:\.\d*)?[\s;,]++(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE
)


def robots_rules(content: str) -> set[str]:
    """The rules of a robots tag, with each shorthand spelled out."""
    content = content.lower()
    rules = set(_RULE_WORD.findall(_RULE_WITH_VALUE.sub("", content)))
    rules |= {"nosnippet"} if _NO_SNIPPET.search(content) else set()
    return rules.union(*(_SHORTHANDS.get(rule, ()) for rule in rules))


def header_rules(header: str) -> set[str]:
    """Read an X-Robots-Tag, in which "somebot:" confines the rules after it to that bot."""
    rules, is_for_google = set(), True
    for rule in header.lower().split(","):
        name, colon, rest = rule.partition(":")
        name = name.strip()
        if colon and name not in _RULES_WITH_VALUES and _RULE_WORD.fullmatch(name):
            is_for_google, rule = name in ("googlebot", "robots"), rest
        if is_for_google:
            rules |= robots_rules(rule)
    return rules


def header_links(header: str) -> Iterator[dict[str, str | None]]:
    """Each link of a Link header, as the attributes that a <link> tag would have."""
    for target, parameters in _LINK.findall(header):
        found = _LINK_PARAMETER.findall(parameters)
        yield {name.lower(): quoted or bare for name, quoted, bare in found} | {"href": target}


def srcset_urls(srcset: str) -> list[str]:
    """A URL runs to the next white space, so a comma inside one does not split it."""
    return [url.rstrip(",") for url in _SRCSET_CANDIDATE.findall(srcset)]


def refresh_target(content: str) -> str | None:
    """Where a refresh leads within ten seconds. A slower one is a timeout on a page of its own."""
    match = _REFRESH.match(content)
    return match[1].strip() or None if match else None
