"""Adding and changing sites. A site and its schedules always change together."""

from pydantic import Field

from orbit.core.clock import now
from orbit.core.errors import OrbitError
from orbit.core.revisions import check_revision
from orbit.core.rows import retry_conflicts
from orbit.core.scope import Scope
from orbit.core.store import put
from orbit.core.urls import MAX_URL_LENGTH, page_url, parse_address
from orbit.core.words import quoted
from orbit.team.access import Access
from orbit.team.fields import Input, read_input
from orbit.team.roles import Role
from orbit.team.routines import reschedule
from orbit.team.sites import Site, SiteSettings, site_id


class Pin(Input):
    url: str = Field(max_length=MAX_URL_LENGTH)
    pinned: bool = True


class SiteExists(OrbitError):
    def __init__(self, site: Site) -> None:
        state = (
            "is still being removed. Try again soon"
            if site.deleting
            else f"is already here, as {site.name}"
        )
        super().__init__(f"{site.url} {state}.")
        self.site = site


def add_site(access: Access, address: str, settings: SiteSettings, *, sample: bool = False) -> Site:
    """Add a site, with its first run due at once. This fetches nothing."""
    access.need(Role.ADMIN)
    url, team = parse_address(address), access.team
    defaults = {"name": url.partition("://")[2].rstrip("/")[:100], "timezone": team.timezone}
    site = Site(
        owner=team.id,
        id=site_id(team.id, url),
        url=url,
        settings=SiteSettings.model_validate(defaults | settings.given()),
        added_at=now(),
        trusted=access.person is None,
        sample=sample,
    )

    def attempt() -> None:
        if existing := access.store.get(Site, team.id, site.id):
            raise SiteExists(existing)
        access.commit(
            "added a site", url, [put(site), *reschedule(access.store, site)], site_id=site.id
        )

    retry_conflicts(attempt)
    return site


def change_site(
    access: Access, site_id: str, settings: SiteSettings, revision: str | None = None
) -> Site:
    """Change the settings that were given, and no others."""

    def attempt() -> Site:
        site, after = access.site(site_id), settings.given()
        access.need(Role.EDITOR)
        check_revision("site", revision, vars(site.settings))
        _check_pages(site, [*after.get("key_pages", ()), *after.get("only_urls", ())])
        before = site.settings.model_dump(include=set(after))
        site.settings = site.settings.model_copy(update=after)
        changes = [put(site), *reschedule(access.store, site)]
        access.commit(
            "changed settings", site.name, changes, site_id=site.id, before=before, after=after
        )
        return site

    return retry_conflicts(attempt)


def pin_page(access: Access, site: Site, pin: Pin) -> Site:
    """Make a page a key page, or leave that to Orbit again."""
    _check_pages(site, [pin.url])
    [url] = site.addresses([pin.url])
    others = [entry for entry in site.settings.key_pages if page_url(site.url, entry) != url]
    settings = read_input(SiteSettings, {"key_pages": [*others, url] if pin.pinned else others})
    return change_site(access, site.id, settings, site.view().revision)


def _check_pages(site: Site, entries: list[str]) -> None:
    for entry in entries:
        if not Scope(site.url).holds(page_url(site.url, entry) or ""):
            raise OrbitError(f"{quoted(entry)} is no page of {site.url}. Nothing was changed.")
