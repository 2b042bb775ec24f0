"""The nightly confirmation of the pages on open cards."""

from dataclasses import replace

from orbit.board.cards import read_cards
from orbit.board.findings import Reading
from orbit.board.runs import apply_reading
from orbit.board.signals import tell_effects
from orbit.board.stages import LIVE, Stage
from orbit.core.clock import now
from orbit.core.words import counted
from orbit.core.work import Skipped, Work
from orbit.detectors.cards import CARDS
from orbit.detectors.check import About
from orbit.detectors.health import confirmations
from orbit.sources.crawl.crawler import SiteUnreadable
from orbit.sources.crawl.once import crawl_once
from orbit.sources.crawl.setup import plan_for, trusted_origins
from orbit.sources.crawl.stand_in import stand_in_message
from orbit.sources.crawl.stored import LatestCrawl
from orbit.team.limits import MAX_PAGES
from orbit.team.sites import Site


def confirm_pages(work: Work, site: Site, card_id: str | None) -> str:
    """Confirm the open cards, or the one live card that a person asked about."""
    stages = LIVE if card_id else (Stage.OPEN,)
    cards = [
        card
        for card in read_cards(work.home.store, site.id, stages)
        if card_id in (None, card.id) and card.subject in CARDS
    ]
    on_pages = [
        (card.subject, fault)
        for card in cards
        for fault in card.current.shown
        if CARDS[card.subject].check_of(fault).about is About.PAGE
    ]
    urls = {url for _, fault in on_pages for url in (fault.url, *fault.related)}
    if not urls:
        return "No open card has pages to confirm."

    def on_progress(done: int, total: int) -> None:
        work.report(done, total)
        if work.out_of_time:
            raise Skipped("It was stopped before it had fetched the pages. Nothing was changed.")

    plan = replace(plan_for(work.home, site, sorted(urls)), max_pages=MAX_PAGES, explores=False)
    try:
        crawl = crawl_once(plan, trusted_origins(work.home, site), on_progress)
    except SiteUnreadable as unreadable:
        raise Skipped(f"{unreadable} No card was changed.") from None
    latest = work.home.store.get(LatestCrawl, site.id)
    if message := stand_in_message(crawl, latest.trusted_look() if latest else None):
        raise Skipped(f"{message} No card was changed.")
    reading = Reading(
        source="confirm",
        taken_at=site.local_time(now()),
        findings=confirmations(crawl, {subject: None for subject, _ in on_pages}),
        conclusive=crawl.doubt is None,
        stages=stages,
    )
    effects = tell_effects(apply_reading(work, site.id, reading))
    return " ".join(
        [f"Looked at {counted(len(urls), 'page')}. Cards: {effects}.", *crawl.caveats()]
    )
