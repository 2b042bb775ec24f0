"""The secrets that a crawl needs: a site's login, and the team's key for Core Web Vitals."""

import json
import re
from typing import Annotated, ClassVar

from pydantic import Field, StringConstraints

from orbit.core.errors import OrbitError
from orbit.core.home import Home
from orbit.core.keys import Purpose
from orbit.core.rows import retry_conflicts
from orbit.core.store import Record, delete, put
from orbit.core.topology import Room
from orbit.team.access import Access
from orbit.team.crawl_options import read_login
from orbit.team.fields import Input
from orbit.team.roles import Role
from orbit.team.secrets import seal, unseal
from orbit.team.sites import Site

_Secret = Annotated[str, StringConstraints(max_length=10_000)]


class CrawlKey(Record):
    """A site's is its login, and a team's is its key. No export holds one."""

    room: ClassVar[Room] = Room.TEAM
    kind: ClassVar[str] = "crawl-key"

    sealed: str
    label: str
    """All that is ever shown of it."""


class Login(Input):
    user: _Secret = ""
    password: _Secret = ""
    secret_headers: _Secret = Field(default="", description="A line for each, as Name: value.")

    def as_headers(self) -> dict[str, str]:
        if headers := read_login(self.user, self.password, self.secret_headers.splitlines()):
            return headers
        raise OrbitError("Give a user name and password, or a header.")


def read_vitals_key(typed: str) -> str:
    if not re.fullmatch(r"[\w-]{10,200}", typed.strip(), re.ASCII):
        raise OrbitError(
            "That is no Google API key. Copy it whole from Google Cloud's Credentials."
        )
    return typed.strip()


def set_login(access: Access, site: Site, login: Login | None) -> None:
    access.need(Role.EDITOR)
    headers = login and login.as_headers()
    label = ", ".join(headers or ())
    _keep(access, site.id, "the site's login", json.dumps(headers) if headers else None, label)


def set_vitals_key(access: Access, key: str | None) -> None:
    access.need(Role.ADMIN)
    secret = None if key is None else read_vitals_key(key)
    _keep(access, access.team.id, "the key for web vitals", secret, f"…{(secret or '')[-4:]}")


def label_of(access: Access, owner: str) -> str | None:
    kept = access.store.get(CrawlKey, owner)
    return kept.label if kept else None


def login_of(home: Home, site: Site) -> dict[str, str]:
    return dict(json.loads(_secret_of(home, site.id, "orbit connect site") or "{}"))


def vitals_key_of(home: Home, team_id: str) -> str | None:
    return _secret_of(home, team_id, "orbit connect vitals")


def _secret_of(home: Home, owner: str, command: str) -> str | None:
    kept = home.store.get(CrawlKey, owner)
    try:
        return unseal(home, Purpose.CRAWL, kept.sealed) if kept else None
    except OrbitError as error:
        raise OrbitError(f"{error} `{command}` does that.") from error


def _keep(access: Access, owner: str, what: str, secret: str | None, label: str) -> None:
    site_id = None if owner == access.team.id else owner

    def attempt() -> None:
        old = access.store.get(CrawlKey, owner)
        if secret:
            sealed = seal(access.home, Purpose.CRAWL, secret)
            new = CrawlKey(
                owner=owner, version=old.version if old else None, sealed=sealed, label=label
            )
            access.commit(f"set {what}", label, [put(new)], site_id=site_id)
        elif old:
            access.commit(f"removed {what}", old.label, [delete(old)], site_id=site_id)

    retry_conflicts(attempt)
