"""What one crawl is asked to do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from orbit.core.urls import origin_of

EDITION = 1
"""Raise it when pages are read for more or otherwise, so that older readings are not reused."""


@dataclass(frozen=True)
class Plan:
    address: str
    max_pages: int
    concurrency: int
    revisits: Collection[str] = ()
    """URLs to fetch even if nothing links to them any more."""
    explores: bool = True
    """False fetches only the start page and the revisits."""
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    only: Sequence[str] = ()
    """If any are given, the pages to fetch in place of all that the site links to."""
    user_agent: str = ""
    rate: float | None = None
    """The most requests a second."""
    login: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Headers that let Orbit in."""
    external: bool = False
    render: bool = False

    @property
    def recipe(self) -> str:
        """Crawls with the same recipe read an unchanged page alike."""
        return repr((EDITION, self.user_agent, sorted(self.login), self.render))

    def headers_for(self, url: str) -> Mapping[str, str]:
        """The login goes to the address's own origin, and not even to its twin without TLS."""
        agent = {"User-Agent": self.user_agent} if self.user_agent else {}
        is_own = self.login and origin_of(url) == origin_of(self.address)
        return {**agent, **self.login} if is_own else agent
