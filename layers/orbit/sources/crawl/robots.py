"""robots.txt, read by Google's own parser (RFC 9309)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from robotstxt import RobotsMatcher

from orbit.core.answers import Failure, NoAnswer
from orbit.core.http import AGENT_NAME
from orbit.core.scope import Scope
from orbit.core.urls import resolve
from orbit.core.words import quoted
from orbit.sources.crawl.fetch import Fetcher, wall_of

MAX_ROBOTS_MEGABYTES = 10
# Google reads this much and ignores the rest.
_READ_BYTES = 500 * 1024
_FIELDS = ("user-agent", "allow", "disallow", "sitemap")
_SITEMAP_LINE = re.compile(r"^[ \t]*site-?map[ \t]*:[ \t]*([^\s#]+)", re.IGNORECASE | re.MULTILINE)


class Robots:
    def __init__(self, text: str, *, is_walled: bool = False, is_cut: bool = False) -> None:
        self._is_cut = is_cut
        self.is_walled = is_walled
        """Orbit was refused the file. That means no rules, but it may name sitemaps."""
        self._lines: list[str] = re.split(r"\r\n?|\n", text)
        self._text = "\n".join(self._lines)
        self._matcher = RobotsMatcher()
        self._has_one_rule_for_both = not re.search(f"(?i)googlebot|{AGENT_NAME}", text)

    def rule_against(self, url: str, agent: str = AGENT_NAME) -> str | None:
        """The line that bars a URL, if one does."""
        if not self._text or self._matcher.is_allowed(self._text, agent, url):
            return None
        return self._lines[int(self._matcher.matching_line) - 1].strip()

    def rules_against(self, url: str) -> tuple[str | None, str | None]:
        """The lines that bar Orbit and Googlebot."""
        ours = self.rule_against(url)
        return ours, ours if self._has_one_rule_for_both else self.rule_against(url, "Googlebot")

    def flaws(self) -> Iterator[str]:
        """What does not do what its author must have meant. Other bots' extensions are fine."""
        if self._text.lstrip()[:14].lower().startswith(("<!doctype", "<html")):
            yield "it is an HTML page"
            return
        if self._is_cut:
            yield "it is over 500 KB, and Google ignores the rest"
        has_group = False
        for number, line in enumerate(self._lines, 1):
            name, colon, value = (part.strip() for part in line.partition("#")[0].partition(":"))
            has_group |= name.lower().startswith("user")
            if name and (flaw := _flaw_of(name.lower(), colon, value, has_group=has_group)):
                yield f"line {number}, {quoted(line.strip(), 60)}, {flaw}"

    def sitemaps(self, origin: str) -> list[str]:
        urls = (resolve(origin, named) for named in _SITEMAP_LINE.findall(self._text))
        return [url for url in urls if url]


def _flaw_of(name: str, colon: str, value: str, *, has_group: bool) -> str | None:
    if not colon:
        return "has no colon"
    if name in ("noindex", "nofollow"):
        return "is a rule that Google does not take from robots.txt"
    if name not in _FIELDS:
        return "is misspelt" if get_close_matches(name[:20], _FIELDS, cutoff=0.8) else None
    if name.endswith("allow") and not has_group:
        return "comes before any User-agent line"
    is_no_path = name.endswith("allow") and value and not value.startswith(("/", "*"))
    return "matches nothing, as a path begins with /" if is_no_path else None


@dataclass(frozen=True)
class Unreadable:
    """The rules exist but could not be read, so nothing on that origin may be fetched."""

    problem: str
    failure: Failure | None = None
    blocked: bool = False
    status: int | None = None


async def fetch_robots(fetcher: Fetcher, origin: str, scope: Scope) -> Robots | Unreadable:
    try:
        response = await fetcher.get_file(
            f"{origin}/robots.txt", scope, max_megabytes=MAX_ROBOTS_MEGABYTES
        )
    except NoAnswer as failure:
        return Unreadable(f"{failure} when asked for robots.txt", failure.failure)
    if response.status == 429 or response.status >= 500:
        wall = wall_of(response)
        answer = wall or f"answers {response.status}"
        problem = f"{answer} (for robots.txt, which must be read first)"
        return Unreadable(problem, blocked=bool(wall), status=response.status)
    text = response.body[:_READ_BYTES].decode("utf-8-sig", errors="replace")
    return Robots(text, is_walled=bool(wall_of(response)), is_cut=len(response.body) > _READ_BYTES)
