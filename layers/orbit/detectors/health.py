"""The health detector: its findings, and what it takes to believe that a fault has gone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from orbit.board.faults import Fate, Fault, Goal, Severity
from orbit.board.findings import Finding
from orbit.board.signals import Source
from orbit.detectors.cards import CARDS, Card
from orbit.detectors.check import About, Check
from orbit.detectors.judgement import Judgement
from orbit.sources.crawl.crawl import Crawl

Recheck = Callable[[Check, Fault], Fault | Fate]


def health_findings(judgement: Judgement) -> list[Finding]:
    own = judgement.own_faults
    return [
        _finding(
            card,
            judgement.crawl,
            [fault for check in card.checks if _joins(judgement, check) for fault in own[check]],
            partial(_fate, judgement),
        )
        for card in CARDS.values()
        if all(check in own for check in card.checks)
    ]


def confirmations(crawl: Crawl, subjects: Collection[str]) -> list[Finding]:
    """Where the cards' pages are now, from a fetch of only those."""
    return [_finding(CARDS[each], crawl, [], partial(_whereabouts, crawl)) for each in subjects]


def _finding(card: Card, crawl: Crawl, faults: list[Fault], recheck: Recheck) -> Finding:
    def earns_card(faults: Sequence[Fault]) -> bool:
        return any(
            card.check_of(fault).severity is not Severity.INFO or fault.url in crawl.key_pages
            for fault in faults
        )

    return Finding(
        subject=card.subject,
        family=card.checks[0].id,
        source=Source.CRAWL,
        goal=Goal.FOUNDATION,
        faults=faults,
        word=card.word,
        recheck=lambda fault: recheck(card.check_of(fault), fault),
        earns_card=earns_card,
    )


def _joins(judgement: Judgement, check: Check) -> bool:
    """An info-level check needs a key page to join a shared card, as it does to earn one."""
    urls = (fault.url for fault in judgement.own_faults[check])
    is_slight = check.cause and check.severity is Severity.INFO
    return not is_slight or any(url in judgement.crawl.key_pages for url in urls)


def _fate(judgement: Judgement, check: Check, fault: Fault) -> Fault | Fate:
    """What became of a fault that a whole crawl did not put on its card."""
    crawl = judgement.crawl
    page = crawl.pages.get(fault.url)
    if judgement.finds(check, fault.url):
        return Fate.FOLDED if judgement.is_on_another_card(check, fault) else fault
    if page and page.is_left_out:
        return Fate.REMOVED
    is_off = check.id in judgement.not_run and check.needs(crawl)
    if is_off and check.about is not About.TARGET:
        return Fate.UNKNOWN
    if check.about is About.PAGE:
        return _fate_of_page(crawl, check, fault)
    if check.about is About.SITE:
        is_known = check.can_tell(crawl, crawl.home)
        return Fate.FIXED if is_known and not (page and page.blocked) else Fate.UNKNOWN
    return _fate_of_target(crawl, check, fault)


def _fate_of_target(crawl: Crawl, check: Check, fault: Fault) -> Fate:
    page = crawl.pages.get(fault.url)
    if page and page.disallowed and check.about is About.OBSTACLE:
        return Fate.MISSING
    rests_on_links = check.about is About.OBSTACLE or not crawl.sources(fault.url)
    if rests_on_links and not _saw_all(crawl, fault.related):
        return Fate.UNKNOWN  # The way to it may lead through the pages that went unread.
    is_dropped = not crawl.is_named(fault.url) and (fault.related or crawl.survey.saw_all_sitemaps)
    is_known = page and crawl.was_seen(fault.url) and check.can_tell(crawl, page)
    return Fate.FIXED if is_dropped or is_known else Fate.UNKNOWN


def _fate_of_page(crawl: Crawl, check: Check, fault: Fault) -> Fate:
    if _is_hidden(crawl, fault.url):
        return Fate.UNKNOWN
    page = crawl.pages[fault.url]
    if not page.is_document:
        return Fate.REMOVED
    saw_enough = _saw_all(crawl, fault.related) and check.can_tell(crawl, page)
    return Fate.FIXED if saw_enough else Fate.UNKNOWN


def _whereabouts(crawl: Crawl, check: Check, fault: Fault) -> Fault | Fate:
    """Follow a page that moved, drop one that is dead, and keep one that could not be seen."""
    if check.about is not About.PAGE or fault.url not in crawl.pages:
        return fault  # Only the pages that a card shows are fetched; the rest wait for a crawl.
    if _is_hidden(crawl, fault.url):
        return Fate.UNKNOWN
    page = crawl.journey(fault.url).end
    if page is None or not page.is_document:
        return Fate.REMOVED
    if check.find_on_page:
        evidence = check.find_on_page(page)
        followed = replace(fault, url=page.url, evidence=evidence or "")
        return followed if evidence else _fate_of_page(crawl, check, fault)
    # The other checks need a whole crawl, so their fault stands unless its pages have left.
    if page.url != fault.url:
        return Fate.REMOVED
    has_left = [crawl.was_seen(url) and not crawl.pages[url].is_html for url in fault.related]
    return Fate.FIXED if check.is_between_pages and has_left and all(has_left) else fault


def _saw_all(crawl: Crawl, urls: list[str]) -> bool:
    """A page that the crawl's options leave out is no longer part of the site."""
    return all(
        crawl.was_seen(url) or (url in crawl.pages and crawl.pages[url].is_left_out) for url in urls
    )


def _is_hidden(crawl: Crawl, url: str) -> bool:
    """A temporary redirect, as to a sign-in form, says nothing of the page behind it."""
    return not crawl.was_seen(url) or crawl.journey(url).is_temporary
