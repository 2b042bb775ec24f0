"""What a crawl learned beside its pages."""

from dataclasses import dataclass, field

from orbit.core.answers import Validity
from orbit.sources.crawl.traps import Trap
from orbit.sources.vitals_figures import Vitals

MOST_FILES_NOTED = 20


@dataclass
class Survey:
    address: str
    edition: int = 0
    started_at: int = 0
    """As a Unix time."""
    cut_short: str | None = None
    """Why it ended early; it completes "the crawl was cut short: …"."""
    traps: list[Trap] = field(default_factory=list)
    checked_outside: bool = False
    rendered: bool = False
    certificate: Validity | None = None
    seconds_alone: dict[str, float] = field(default_factory=dict)
    """How long a few slow pages took when Orbit asked for nothing else."""

    robots_status: int | None = None
    """The server error that robots.txt gave, if it gave one."""
    read_robots: bool = False
    robots_flaws: str = ""
    barred_ai_crawlers: dict[str, str] = field(default_factory=dict)
    """The line that bars each from the home page."""

    has_sitemap: bool | None = None
    unread_sitemaps: list[str] = field(default_factory=list)
    """Sitemaps that the site names but Orbit could not read."""
    saw_all_sitemaps: bool = True
    """False also when robots.txt or the usual address gave no clear answer."""
    sitemap_flaws: dict[str, str] = field(default_factory=dict)
    """Each completes "the sitemap …", as do the next two."""
    foreign_entries: dict[str, str] = field(default_factory=dict)
    doubtful_dates: dict[str, str] = field(default_factory=dict)

    vitals: list[Vitals] | None = None
    """None where they were not asked for."""
    vitals_trouble: str | None = None
