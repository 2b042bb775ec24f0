"""A site's health: the row that each sweep writes, with the names of its rollups."""

from datetime import datetime
from typing import ClassVar

from orbit.board.faults import Severity
from orbit.board.signals import BoardRecord
from orbit.core.files import folder_of
from orbit.core.store import Model
from orbit.core.topology import Room
from orbit.team.access import Access
from orbit.team.sites import Site


class Measured(Model):
    """One crawl."""

    id: str = ""
    """Empty for one that cannot be compared, as an older Orbit kept too little of it."""
    at: datetime
    pages: int
    faults: int
    score: int | None = None
    is_partial: bool = False
    not_run: list[str] = []


class CheckResult(Model):
    check: str
    title: str
    severity: Severity
    faults: int | None
    """None where the check could not run."""
    why_not_run: str | None = None


class HealthView(Model):
    history: list[Measured]
    """The last is the crawl that the rest describes."""
    checks: list[CheckResult]
    statuses: dict[str, int]
    caveats: list[str]


class Health(BoardRecord, HealthView):
    kind: ClassVar[str] = "health"

    pages_file: str
    links_file: str | None = None
    overview_file: str | None = None


def rollups_folder(site_id: str) -> str:
    return f"{folder_of(Room.BOARD, site_id)}/rollups"


def view_health(access: Access, site: Site) -> HealthView | None:
    health = access.store.get(Health, site.id)
    return health and HealthView(**vars(health))
