"""A judgement as people read it: on the Health page, in a report and in spreadsheets."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from orbit.board.faults import Fault, Severity
from orbit.board.health import CheckResult, HealthView, Measured
from orbit.board.overview import Example, Found, KeyPage, Overview, Section
from orbit.board.pages import LEFT_OUT, PageDetail, PageFault
from orbit.core.urls import path_of
from orbit.detectors.check import Check
from orbit.detectors.judgement import Judgement
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page, Role

LINKS_KEPT = 100
EXAMPLES_KEPT = 10
SECTION_LEVELS = 3
SMALLEST_SECTION_SHARE = 0.01
MOST_CLICKS_TOLD_APART = 8


def health_of(judgement: Judgement, at: datetime, caveats: list[str]) -> HealthView:
    crawl = judgement.crawl
    counted = [page for page in _listed(judgement) if _status_class(page) not in ("", LEFT_OUT)]
    measured = Measured(
        at=at,
        pages=len(counted),
        faults=judgement.total,
        score=judgement.score,
        is_partial=crawl.doubt is not None,
        not_run=[*judgement.not_run],
    )
    checks = [
        CheckResult(
            check=check.id,
            title=check.title(len(faults)),
            severity=check.severity,
            faults=None if check.id in judgement.not_run else len(faults),
            why_not_run=judgement.not_run.get(check.id),
        )
        for check, faults in judgement.faults.items()
        if _is_worth_a_row(judgement, check)
    ]
    statuses = Counter(map(_status_class, counted))
    return HealthView(
        history=[measured], checks=checks, statuses=dict(sorted(statuses.items())), caveats=caveats
    )


def overview_of(judgement: Judgement) -> Overview:
    crawl = judgement.crawl
    own = {check: faults for check, faults in judgement.own_faults.items() if faults}
    serious = {
        fault.url
        for check, faults in own.items()
        for fault in (faults if check.severity.rank <= Severity.WARNING.rank else ())
    }
    clicks = (crawl.clicks_to(page.url) for page in crawl.listable)
    depths = Counter(min(each, MOST_CLICKS_TOLD_APART) for each in clicks if each is not None)
    pages = [page.url for page in crawl.fetched if page.is_document or page.url in serious]
    return Overview(
        found=[_found(check, faults) for check, faults in own.items()],
        key_pages=[KeyPage(url=url, reason=reason) for url, reason in crawl.key_pages.items()],
        sections=[*_sections(pages, serious, path_of(crawl.folder), 0, 0, len(pages))],
        pages_by_clicks=[depths[clicks] for clicks in range(max(depths, default=-1) + 1)],
        vitals=crawl.survey.vitals or [],
    )


def page_rows(judgement: Judgement) -> Iterator[PageDetail]:
    faults = defaultdict(list)
    for check, found in judgement.faults.items():
        for fault in found:
            faults[fault.url].append((check, fault))
    left_out = (page for page in judgement.crawl.pages.values() if page.is_left_out)
    pages = {page.url: page for page in (*_listed(judgement), *left_out)}.values()
    return (_row(judgement.crawl, page, faults.get(page.url, [])) for page in pages)


def _is_worth_a_row(judgement: Judgement, check: Check) -> bool:
    """A check has one row, or two when it has faults both on key pages and on others."""
    has_faults = bool(judgement.faults[check])
    return has_faults or not (check.is_for_key_pages or judgement.has_found(check))


def _listed(judgement: Judgement) -> list[Page]:
    """The site's pages, and whatever else has a fault: a file, a sitemap, an outside page."""
    crawl = judgement.crawl
    urls = [page.url for page in crawl.fetched] + [
        url for url in crawl.pinned if url in crawl.pages
    ]
    urls += [fault.url for faults in judgement.faults.values() for fault in faults]
    return [crawl.pages.get(url) or Page(url, Role.PROBE) for url in dict.fromkeys(urls)]


def _status_class(page: Page) -> str:
    """Empty for what is no page or file of the site."""
    if page.is_left_out:
        return LEFT_OUT
    if page.role in (Role.EXTERNAL, Role.PROBE) or page.disallowed:
        return ""
    return "unchecked" if page.problem or not page.status else f"{page.status // 100}xx"


def _found(check: Check, faults: list[Fault]) -> Found:
    return Found(
        check=check.id,
        title=check.title(len(faults)),
        severity=check.severity,
        effort=check.effort,
        why=f"{check.why} {check.unknown}".strip(),
        plan=list(check.plan),
        total=len(faults),
        examples=[Example(url=f.url, evidence=f.evidence) for f in faults[:EXAMPLES_KEPT]],
    )


def _sections(
    urls: list[str], serious: set[str], path: str, level: int, start: int, total: int
) -> Iterator[Section]:
    """A folder, then the folders inside it, the largest first."""
    if urls:
        faulty = sum(url in serious for url in urls)
        yield Section(path=path, level=level, start=start, pages=len(urls), faulty=faulty)
    folders = defaultdict(list)
    for url in urls if level < SECTION_LEVELS else ():
        name, slash, _ = path_of(url).partition("?")[0].removeprefix(path).partition("/")
        folders[name + slash if slash and name else ""].append(url)
    for name, inside in sorted(folders.items(), key=lambda folder: (-len(folder[1]), folder[0])):
        if name and len(inside) >= max(2, SMALLEST_SECTION_SHARE * total):
            yield from _sections(inside, serious, path + name, level + 1, start, total)
            start += len(inside)


def _row(crawl: Crawl, page: Page, faults: list[tuple[Check, Fault]]) -> PageDetail:
    sources = crawl.sources(page.url)
    return PageDetail(
        url=page.url,
        status=page.status,
        status_class=_status_class(page),
        title=page.title,
        indexable=page.is_indexable,
        inlinks=len(sources),
        outlinks=len(page.links),
        clicks=crawl.clicks_to(page.url),
        words=page.words,
        fault_count=len(faults),
        problem=page.problem,
        redirect=page.redirect,
        description=page.description,
        canonical=next(iter(page.canonicals), None),
        noindex=page.noindex,
        in_sitemap=page.in_sitemap,
        key_reason=crawl.key_pages.get(page.url),
        text_hash=page.text_hash,
        related=[*dict.fromkeys(url for _, fault in faults for url in fault.related)],
        linked_from=sources[:LINKS_KEPT],
        faults=[
            PageFault(check=check.id, severity=check.severity, evidence=fault.evidence)
            for check, fault in faults
        ],
    )
