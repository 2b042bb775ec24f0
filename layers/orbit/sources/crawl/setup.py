"""How a stored site is to be crawled: its settings and secrets, as a crawl takes them."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from orbit.core.errors import OrbitError
from orbit.core.home import Home
from orbit.core.urls import origin_of
from orbit.sources.crawl.once import crawl_once
from orbit.sources.crawl.plan import Plan
from orbit.sources.crawl.purposes import is_utility
from orbit.team.crawl_keys import login_of
from orbit.team.sites import Site


def plan_for(home: Home, site: Site, revisits: Collection[str]) -> Plan:
    return _plan(site, revisits, login_of(home, site))


def try_login(home: Home, site: Site, login: Mapping[str, str]) -> None:
    """Fetch the home page, and raise if that fails."""
    plan = replace(_plan(site, (), login), explores=False, render=False)
    crawl = crawl_once(plan, trusted_origins(home, site), lambda done, total: None)
    if crawl.home_url != site.url and is_utility(crawl.home_url.partition("?")[0]):
        raise OrbitError(f"With this login, the site still leads to {crawl.home_url}. Check it.")


def _plan(site: Site, revisits: Collection[str], login: Mapping[str, str]) -> Plan:
    settings = site.settings
    return Plan(
        site.url,
        settings.max_pages,
        settings.concurrency,
        revisits,
        include=settings.include,
        exclude=settings.exclude,
        only=site.addresses(settings.only_urls),
        user_agent=settings.user_agent,
        rate=settings.rate,
        login=login,
        external=settings.external_links,
        render=settings.render,
    )


def trusted_origins(home: Home, site: Site) -> frozenset[str]:
    return home.settings.trusted_origins.union([origin_of(site.url)] if site.trusted else [])
