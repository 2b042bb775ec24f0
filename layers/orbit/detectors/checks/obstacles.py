"""What kept the crawl from seeing the whole site."""

from collections.abc import Iterator

from orbit.board.faults import Effort, Fault, Severity
from orbit.detectors.check import RELATED_SHOWN, About, check
from orbit.detectors.targets import named_journeys, target_fault
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Role
from orbit.sources.crawl.traps import MAX_ECHOES_IN_A_ROW, MAX_SEGMENT_REPEATS, TrapKind

_TRAP_SIGNS = {
    TrapKind.REPEATING_PATH: f"a part of the path repeats {MAX_SEGMENT_REPEATS} times",
    TrapKind.CALENDAR: f"{MAX_ECHOES_IN_A_ROW} pages in a row differ only in dates or numbers",
    TrapKind.FACETS: "its parameters recombine into hundreds of addresses",
}


@check(
    about=About.OBSTACLE,
    severity=Severity.INFO,
    titles=("Orbit was kept out of 1 page", "Orbit was kept out of {n} pages"),
    why="A login, a bot wall or a rate limit answered, so these pages were not checked.",
    unknown="This says nothing about Google, which such walls usually let through.",
    plan=(
        "If the pages are public, allow the crawler OrbitBot in the firewall or CDN.",
        "If they are private, bar them in robots.txt or dismiss this card.",
    ),
)
def crawl_blocked(crawl: Crawl) -> Iterator[Fault]:
    for journey in named_journeys(crawl):
        if journey.end and journey.end.blocked and journey.end.role in (Role.PAGE, Role.REVISIT):
            yield target_fault(crawl, journey)


@check(
    about=About.OBSTACLE,
    severity=Severity.OPPORTUNITY,
    effort=Effort.MEDIUM,
    titles=(
        "Links lead to endless addresses in 1 place",
        "Links lead to endless addresses in {n} places",
    ),
    why="Crawlers spend their visit on addresses that hold nothing new, and reach real pages late.",
    unknown="Orbit stopped there, so it does not know how far the addresses go.",
    plan=(
        "Stop linking further where there is nothing more to show, or correct the relative link.",
        "Where the addresses must stay, bar them in robots.txt.",
    ),
)
def crawl_trap(crawl: Crawl) -> Iterator[Fault]:
    for trap in {trap.url: trap for trap in crawl.survey.traps}.values():
        sign = _TRAP_SIGNS[trap.kind]
        evidence = f"Orbit did not follow its link to {trap.first_skipped}: {sign}."
        yield Fault(trap.url, evidence, crawl.way_to(trap.url)[:RELATED_SHOWN])
