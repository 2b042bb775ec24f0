"""What several commands share."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from orbit.core.home import Home
    from orbit.team.access import Access
    from orbit.team.sites import Site

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
SiteName = Annotated[
    str | None,
    typer.Option("--site", help="The site's name, address or id. Not needed with one site."),
]
ReportFile = Annotated[
    Path | None,
    typer.Option("--report", dir_okay=False, help="Write a report to send, as one HTML file."),
]
CsvFolder = Annotated[
    Path | None,
    typer.Option("--csv", file_okay=False, help="Write pages.csv, faults.csv and links.csv here."),
]
Headers = Annotated[
    list[str] | None,
    typer.Option("--header", metavar="'NAME: VALUE'", help="Sent only to the site's own origin."),
]


def operator() -> "Access":
    """The command line acts as the operator, on the team that ORBIT_TEAM names."""
    from orbit.team.access import operator_of

    return operator_of(open_home())


def open_home() -> "Home":
    from orbit.core import home
    from orbit.core.settings import Settings

    # A command works the jobs that it starts, so it wakes no Lambda to race it for them.
    return replace(home.open_home(Settings.from_environment()), ring=lambda ring: None)


def one_site(me: "Access", name: str | None) -> "Site":
    from orbit.team.sites import find_site

    return find_site(me.store, me.team.id, name)
