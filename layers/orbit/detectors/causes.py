"""What several checks' faults have in common: one person mends them in one place."""

from enum import Enum

Titles = tuple[str, str]
"""For one URL, and for `{n}` of them."""


def _pages_with(what: str) -> Titles:
    return f"1 page has {what}", f"{{n}} pages have {what}"


class Cause(Enum):
    REDIRECTS = ("1 address takes a detour", "{n} addresses take detours")
    ROBOTS_RULES = _pages_with("robots rules that hold search engines back")
    ROBOTS_FILE = (
        "robots.txt needs a look at 1 address",
        "robots.txt needs a look at {n} addresses",
    )
    SITEMAP = ("The sitemap is wrong about 1 address", "The sitemap is wrong about {n} addresses")
    CANONICALS = _pages_with("a faulty or missing canonical")
    SNIPPETS = _pages_with("a title or description that shows badly in search")
    COPIES = _pages_with("much the same text as another")
    UNFINISHED = _pages_with("unfinished or broken text")
    LINK_MARKUP = _pages_with("links that are faulty or say too little")
    STRUCTURE = _pages_with("a weak place in the site's links")
    IMAGES = ("Images need work at 1 address", "Images need work at {n} addresses")
    HREFLANG = _pages_with("faulty hreflang links")
    STRUCTURED_DATA = _pages_with("structured data that is missing or misleads")
    TEMPLATE = _pages_with("gaps in the template's basic tags")
    HTTPS = ("HTTPS has gaps at 1 address", "HTTPS has gaps at {n} addresses")
    DELIVERY = ("1 address loads slower than it need", "{n} addresses load slower than they need")
    ACCESSIBILITY = _pages_with("obstacles for screen readers")
