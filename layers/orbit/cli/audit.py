from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orbit.board.faults import Severity
from orbit.cli.options import AsJson, CsvFolder, Headers, ReportFile
from orbit.cli.output import print_json_with_lists, progress_bar, say
from orbit.core.errors import OrbitError
from orbit.core.words import counted
from orbit.team.limits import (
    DEFAULT_CONCURRENCY,
    DEFAULT_MAX_PAGES,
    MAX_CONCURRENCY,
    MAX_PAGES,
    MAX_RATE,
    MIN_RATE,
)

if TYPE_CHECKING:
    from orbit.detectors.judgement import Judgement

EXAMPLES_SHOWN = {
    Severity.CRITICAL: 5,
    Severity.WARNING: 5,
    Severity.OPPORTUNITY: 2,
    Severity.INFO: 1,
}


def audit(
    url: Annotated[
        str | None, typer.Argument(help="The site's address. A path limits the crawl to it.")
    ] = None,
    max_pages: Annotated[
        int, typer.Option(min=1, max=MAX_PAGES, help="Stop after this many pages.")
    ] = DEFAULT_MAX_PAGES,
    concurrency: Annotated[
        int, typer.Option(min=1, max=MAX_CONCURRENCY, help="The most requests at once.")
    ] = DEFAULT_CONCURRENCY,
    rate: Annotated[
        float | None, typer.Option(min=MIN_RATE, max=MAX_RATE, help="The most requests a second.")
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Follow only these paths, as robots.txt writes them."),
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Leave these paths out.")
    ] = None,
    urls: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Fetch just the pages in this text or CSV."),
    ] = None,
    auth: Annotated[
        str,
        typer.Option(metavar="USER:PASSWORD", envvar="ORBIT_SITE_AUTH", help="For basic auth."),
    ] = "",
    header: Headers = None,
    user_agent: Annotated[str, typer.Option(help="What Orbit calls itself.")] = "",
    external: Annotated[
        bool, typer.Option("--external", help="Also check links and files on other hosts.")
    ] = False,
    render: Annotated[
        bool, typer.Option("--render", help="Run each page's scripts, in Chromium.")
    ] = False,
    vitals: Annotated[
        bool, typer.Option("--vitals", help="Ask Google for the key pages' Core Web Vitals.")
    ] = False,
    report: ReportFile = None,
    csv: CsvFolder = None,
    fail_on: Annotated[
        Severity | None,
        typer.Option(case_sensitive=False, help="Exit with 1 on a fault this severe or worse."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Crawl a site once and report its faults. Keeps nothing."""
    from orbit.cli.exports import AuditExports
    from orbit.cli.url_list import read_url_list
    from orbit.core.settings import Settings
    from orbit.core.urls import origin_of, parse_address
    from orbit.detectors.audit import audit_site
    from orbit.sources.crawl.plan import Plan
    from orbit.sources.vitals import vitals_service
    from orbit.team.crawl_options import read_login, read_pattern, read_user_agent

    address = None if url is None else parse_address(url)
    if not (address or urls):
        raise OrbitError("Give the site's address, as in `orbit audit https://example.com/`.")
    only = read_url_list(urls, address or "") if urls else []
    user, _, password = auth.partition(":")
    plan = Plan(
        address or f"{origin_of(only[0])}/",
        max_pages,
        concurrency,
        include=[*map(read_pattern, include or ())],
        exclude=[*map(read_pattern, exclude or ())],
        only=only,
        user_agent=read_user_agent(user_agent),
        rate=rate,
        login=read_login(user, password, header or ()),
        external=external,
        render=render,
    )
    settings = Settings.from_environment()
    service = vitals_service(settings) if vitals else None
    if vitals and not service:
        raise OrbitError("--vitals needs a Google API key. Put one in ORBIT_GOOGLE_API_KEY.")
    trusted = settings.trusted_origins
    with ExitStack() as stack:
        exports = AuditExports(stack, report, csv)
        with progress_bar() as show:
            judgement = audit_site(plan, trusted, service, partial(show, "crawl"), exports.add_page)
        if as_json:
            _print_json(judgement)
        else:
            _tell(judgement)
        exports.finish(judgement)
    worst = (check.severity.rank for check, faults in judgement.faults.items() if faults)
    if fail_on and min(worst, default=len(Severity)) <= fail_on.rank:
        raise typer.Exit(1)


def _print_json(judgement: "Judgement") -> None:
    crawl = judgement.crawl
    pages = sorted(crawl.fetched, key=lambda page: page.url)
    head = {
        "complete": crawl.doubt is None,
        "score": judgement.score,
        "caveats": judgement.caveats(),
        "not_run": judgement.not_run,
        "key_pages": [*crawl.key_pages],
        "vitals": crawl.survey.vitals,
    }
    rows = ({"url": page.url, "status": page.status, "problem": page.problem} for page in pages)
    print_json_with_lists(head, pages=rows, faults=_faults(judgement))


def _faults(judgement: "Judgement") -> Iterator[dict[str, object]]:
    for check, faults in judgement.faults.items():
        severity = check.severity.value
        for fault in faults:
            yield {
                "check": check.id,
                "url": fault.url,
                "severity": severity,
                "evidence": fault.evidence,
            }


def _tell(judgement: "Judgement") -> None:
    """The worst comes last, where a terminal leaves it in view."""
    for check, faults in reversed(judgement.own_faults.items()):
        if not faults:
            continue
        shown = EXAMPLES_SHOWN[check.severity]
        say(f"{check.severity}: {check.title(len(faults))} ({check.id})", bold=True)
        for fault in faults[:shown]:
            say(f"  {fault.url}\n    {fault.evidence}")
        if len(faults) > shown:
            say(f"  … and {len(faults) - shown:,} more, which --json and --csv list.")
        say()
    found = counted(judgement.total, "fault")
    if explained := judgement.total - sum(map(len, judgement.own_faults.values())):
        found += f", of which those above explain {explained:,}"
    fetched = counted(len(judgement.crawl.fetched), "page")
    score = [] if judgement.score is None else [f"Health score: {judgement.score} of 100."]
    say(" ".join([f"Fetched {fetched} and found {found}.", *score, *judgement.caveats()]))
