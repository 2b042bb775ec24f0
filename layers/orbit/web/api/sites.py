from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field, StringConstraints

from orbit.board.portfolio import Glance, portfolio
from orbit.core.jobs import Job
from orbit.core.listing import Slice, slice_of
from orbit.core.store import Model
from orbit.team import crawl_keys, manage
from orbit.team.fields import Id, Input, Revision
from orbit.team.routines import DEFAULT_TASKS, start_tasks
from orbit.team.sites import SiteSettings, SiteView
from orbit.upkeep.jobs import site_activity
from orbit.upkeep.removal import remove_site
from orbit.web.access import Me, TheSite
from orbit.web.live import Events, events
from orbit.web.queries import Listing

router = APIRouter(tags=["Sites"])


class Sites(Model):
    total: int
    sites: list[SiteView]


class NewSite(Input):
    url: Annotated[str, StringConstraints(max_length=2048)]


class SiteChange(SiteSettings):
    revision: Revision = None


class Run(Input):
    jobs: list[Id] = Field(default=list(DEFAULT_TASKS), min_length=1, max_length=10)


class Started(Model):
    job_ids: list[str]

    @classmethod
    def of(cls, jobs: list[Job]) -> "Started":
        return cls(job_ids=[job.id for job in jobs])


@router.get("/portfolio")
def show_portfolio(me: Me, query: Listing) -> Slice[Glance]:
    return slice_of(Glance, portfolio(me), query)


@router.get("/sites")
def list_sites(me: Me) -> Sites:
    sites = me.sites()
    return Sites(total=len(sites), sites=[site.view() for site in sites])


@router.post("/sites", status_code=201)
def add_site(me: Me, new: NewSite) -> SiteView:
    """Add a site, and start its first run."""
    site = manage.add_site(me, new.url, SiteSettings())
    start_tasks(me, site, DEFAULT_TASKS)
    return site.view()


@router.get("/sites/{site_id}")
def show_site(site: TheSite) -> SiteView:
    return site.view()


@router.patch("/sites/{site_id}")
def change_site(me: Me, site: TheSite, settings: SiteChange) -> SiteView:
    """Change the settings that are given, and no others."""
    return manage.change_site(me, site.id, settings, settings.revision).view()


@router.delete("/sites/{site_id}", status_code=204)
def delete_site(me: Me, site: TheSite) -> None:
    remove_site(me, site)


@router.post("/sites/{site_id}/runs", status_code=202)
def run_now(me: Me, site: TheSite, run: Run) -> Started:
    return Started.of(start_tasks(me, site, run.jobs))


@router.get("/sites/{site_id}/events", response_class=Events)
def site_events(request: Request, me: Me, site: TheSite, after: str = "") -> Events:
    """The job that the site's board is waiting for, with its progress, or null."""
    return events(request, site_activity(me, site), after)


@router.post("/sites/{site_id}/key-pages")
def pin_page(me: Me, site: TheSite, pin: manage.Pin) -> SiteView:
    return manage.pin_page(me, site, pin).view()


@router.put("/sites/{site_id}/login", status_code=204)
def set_login(me: Me, site: TheSite, login: crawl_keys.Login) -> None:
    """Give the crawler a password or headers. No route shows them again."""
    crawl_keys.set_login(me, site, login)


@router.delete("/sites/{site_id}/login", status_code=204)
def remove_login(me: Me, site: TheSite) -> None:
    crawl_keys.set_login(me, site, None)
