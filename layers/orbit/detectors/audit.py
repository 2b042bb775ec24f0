"""A one-off crawl with every check, which keeps nothing."""

from collections.abc import Callable, Collection

from orbit.core.urls import origin_of
from orbit.detectors.checks import CHECKS
from orbit.detectors.judgement import FORMS, Judgement
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.crawler import SiteUnreadable
from orbit.sources.crawl.once import OnProgress, crawl_once
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.plan import Plan
from orbit.sources.vitals import VitalsService, add_vitals

# These say that the address is right, and that something stands in the way.
_OBSTACLES = {CHECKS[name] for name in ("crawl_blocked", "redirect_loop", "server_error")}


def audit_site(
    plan: Plan,
    trusted_origins: Collection[str],
    vitals: VitalsService | None,
    on_progress: OnProgress,
    on_page: Callable[[Page], None],
) -> Judgement:
    """Audit an address that the machine's operator gave, so it may be a private one."""
    try:
        crawl = crawl_once(plan, {origin_of(plan.address), *trusted_origins}, on_progress, on_page)
    except SiteUnreadable as unreadable:
        checks = (check for check in FORMS if check.sees_from_the_door or check in _OBSTACLES)
        judgement = Judgement(Crawl(unreadable.survey, unreadable.way_in), checks)
        if unreadable.refused_login or not judgement.total:
            raise
        return judgement
    if vitals:
        add_vitals(crawl, vitals)
    return Judgement(crawl)
