"""A crawl held in memory, which keeps nothing."""

from collections.abc import Callable, Collection
from contextlib import aclosing

from orbit.core.http import open_http, run_to_end
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.crawler import Crawler
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.plan import Plan

OnProgress = Callable[[int, int], None]


def crawl_once(
    plan: Plan,
    trusted_origins: Collection[str],
    on_progress: OnProgress,
    on_page: Callable[[Page], None] = lambda page: None,
) -> Crawl:
    """`on_page` is the one chance to see each page's content."""

    async def walk() -> Crawl:
        pages = []
        async with open_http(trusted_origins) as http:
            crawler = Crawler(http, plan)
            async with aclosing(crawler.batches()) as batches:
                async for batch in batches:
                    for page in batch:
                        on_page(page)
                        page.content = None
                    pages += batch
                    on_progress(crawler.done, crawler.total)
        return Crawl(crawler.survey, pages)

    return run_to_end(walk())
