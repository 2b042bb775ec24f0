"""The latest crawl at a glance: what was found, the key pages and the site's shape."""

from orbit.board.faults import Effort, Severity
from orbit.board.health import Health
from orbit.core.store import Model
from orbit.sources.vitals_figures import Vitals
from orbit.team.access import Access
from orbit.team.sites import Site


class Example(Model):
    url: str
    evidence: str


class Found(Model):
    """One check's faults, without those that another's explain."""

    check: str
    title: str
    severity: Severity
    effort: Effort
    why: str
    plan: list[str]
    total: int
    examples: list[Example]


class KeyPage(Model):
    url: str
    reason: str


class Section(Model):
    """A folder of the site's addresses."""

    path: str
    level: int
    start: int
    """How many pages lie to its left in the picture."""
    pages: int
    faulty: int
    """Its pages with a warning or worse."""


class Overview(Model):
    found: list[Found]
    key_pages: list[KeyPage]
    sections: list[Section]
    pages_by_clicks: list[int]
    """Indexable pages, by their clicks from the home page. The ninth counts all that are deeper."""
    vitals: list[Vitals]


def view_overview(access: Access, site: Site) -> Overview | None:
    health = access.store.get(Health, site.id)
    if not (health and health.overview_file):
        return None
    return Overview.model_validate_json(access.home.files.path(health.overview_file).read_bytes())
