"""A site's health as one HTML file, which needs nothing else to be read, printed or mailed."""

from datetime import datetime
from importlib.resources import files

from markupsafe import Markup

from orbit.board.health import HealthView, view_health
from orbit.board.overview import Overview, view_overview
from orbit.core.errors import NotFound
from orbit.team.access import Access
from orbit.team.sites import Site
from orbit.web.templating import new_environment


def report(
    name: str, url: str, health: HealthView, overview: Overview, at: datetime, author: str = ""
) -> str:
    return (
        new_environment()
        .get_template("report.html")
        .render(
            site={"name": name, "url": url},
            health=health,
            overview=overview,
            day=f"{at.day} {at:%B %Y}",
            author=author,
            styles=Markup((files("orbit.web") / "static/orbit.css").read_text("utf-8")),
        )
    )


def report_of_site(access: Access, site: Site) -> str:
    health, overview = view_health(access, site), view_overview(access, site)
    if not (health and overview):
        raise NotFound("There is nothing to report yet. Crawl the site first.")
    at = site.local_time(health.history[-1].at)
    return report(site.name, site.url, health, overview, at, access.team.name)
