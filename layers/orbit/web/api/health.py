from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from orbit.board import comparison, health, overview, pages
from orbit.core.files import attachment
from orbit.core.listing import Slice
from orbit.core.urls import host_of
from orbit.web.access import Me, TheSite
from orbit.web.queries import ComparisonListing, FaultsListing, LinksListing, PagesListing
from orbit.web.report import report_of_site

router = APIRouter(prefix="/sites/{site_id}", tags=["Health and pages"])


@router.get("/health")
def show_health(me: Me, site: TheSite) -> health.HealthView | None:
    """Null until the first sweep."""
    return health.view_health(me, site)


@router.get("/overview")
def show_overview(me: Me, site: TheSite) -> overview.Overview | None:
    """Each check's first faults, the key pages, the structure and the web vitals."""
    return overview.view_overview(me, site)


@router.get("/report", response_class=HTMLResponse)
def download_report(me: Me, site: TheSite) -> HTMLResponse:
    saved_as = attachment(f"{host_of(site.url)}-audit.html")
    return HTMLResponse(report_of_site(me, site), headers={"Content-Disposition": saved_as})


@router.get("/comparison")
def compare_crawls(me: Me, site: TheSite, query: ComparisonListing) -> comparison.Comparison:
    return comparison.compare(me, site, query)


@router.get("/faults")
def list_faults(me: Me, site: TheSite, query: FaultsListing) -> Slice[pages.FaultRow]:
    return pages.search_faults(me, site, query)


@router.get("/pages")
def list_pages(me: Me, site: TheSite, query: PagesListing) -> Slice[pages.PageRow]:
    return pages.search_pages(me, site, query)


@router.get("/page")
def show_page(me: Me, site: TheSite, url: str) -> pages.PageDetail:
    return pages.view_page(me, site, url)


@router.get("/page/links")
def list_links(me: Me, site: TheSite, query: LinksListing) -> Slice[pages.LinkRow]:
    return pages.search_links(me, site, query)
