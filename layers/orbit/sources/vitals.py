"""Core Web Vitals: what Chrome's users met, from CrUX, and a lab test by PageSpeed Insights."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from orbit.core.errors import OrbitError
from orbit.core.guard import sounds_public
from orbit.core.http import run_to_end
from orbit.core.settings import Settings
from orbit.core.urls import host_of, origin_of
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.vitals_figures import Vitals

MAX_URLS = 25
"""Well within CrUX's 150 requests a minute."""
MAX_LAB_TESTS = 5
FIELD_SECONDS = 15
LAB_SECONDS = 75
LONGEST_SECONDS = 2 * FIELD_SECONDS + LAB_SECONDS

_FIELD_METRICS = {
    "lcp_ms": "largest_contentful_paint",
    "inp_ms": "interaction_to_next_paint",
    "cls": "cumulative_layout_shift",
}
_REMEDIES_KEPT = 3


@dataclass(frozen=True)
class VitalsService:
    key: str = field(repr=False)
    crux_url: str
    pagespeed_url: str


class VitalsUnavailable(OrbitError):
    pass


def vitals_service(settings: Settings, stored_key: str | None = None) -> VitalsService | None:
    key = stored_key or settings.google_api_key
    return VitalsService(key, settings.crux_url, settings.pagespeed_url) if key else None


def add_vitals(crawl: Crawl, service: VitalsService) -> None:
    """Google is not told the addresses of a private site, of which it could know nothing."""
    if not sounds_public(host_of(crawl.home_url)):
        return
    urls = [url for url in crawl.key_pages if url in crawl.pages and crawl.pages[url].is_html]
    try:
        crawl.survey.vitals = _measure(service, urls)
    except VitalsUnavailable as trouble:
        crawl.survey.vitals_trouble = f"Core Web Vitals were not read. {trouble}"


def _measure(service: VitalsService, urls: Sequence[str]) -> list[Vitals]:
    """The whole site's, then each page's. The first page and the poor ones also get a lab test."""

    async def measure() -> list[Vitals]:
        whole = Vitals(origin_of(urls[0]) + "/", is_whole_site=True)
        pages = [Vitals(url) for url in urls[:MAX_URLS]]
        async with _session(service) as session:
            await _add_field_data(session, service, whole)
            await asyncio.gather(*(_add_field_data(session, service, each) for each in pages))
            tested = [pages[0], *(each for each in pages[1:] if each.poor)][:MAX_LAB_TESTS]
            await asyncio.gather(*(_add_lab_data(session, service, each) for each in tested))
        return [whole, *pages]

    return run_to_end(measure())


def try_key(service: VitalsService) -> None:
    async def ask() -> None:
        async with _session(service) as session:
            await _add_field_data(session, service, Vitals("https://example.com/"))

    run_to_end(ask())


def _session(service: VitalsService) -> aiohttp.ClientSession:
    # In a header, the key reaches no log and no error.
    return aiohttp.ClientSession(headers={"X-Goog-Api-Key": service.key})


async def _add_field_data(
    session: aiohttp.ClientSession, service: VitalsService, vitals: Vitals
) -> None:
    subject = {"origin": origin_of(vitals.url)} if vitals.is_whole_site else {"url": vitals.url}
    asked = {**subject, "formFactor": "PHONE", "metrics": list(_FIELD_METRICS.values())}
    url = f"{service.crux_url.rstrip('/')}/v1/records:queryRecord"
    answer = await _ask(session, "POST", url, FIELD_SECONDS, json=asked)
    for name, metric in _FIELD_METRICS.items():
        with suppress(KeyError, TypeError, ValueError):
            setattr(vitals, name, float(answer["record"]["metrics"][metric]["percentiles"]["p75"]))


async def _add_lab_data(
    session: aiohttp.ClientSession, service: VitalsService, vitals: Vitals
) -> None:
    """A lab test often fails on its own account, and no verdict rests on it."""
    url = f"{service.pagespeed_url.rstrip('/')}/pagespeedonline/v5/runPagespeed"
    asked = {"url": vitals.url, "strategy": "MOBILE", "category": "PERFORMANCE"}
    with suppress(VitalsUnavailable, KeyError, TypeError):
        result = (await _ask(session, "GET", url, LAB_SECONDS, params=asked))["lighthouseResult"]
        vitals.lab_score = round(100 * result["categories"]["performance"]["score"])
        audits = sorted(result["audits"].values(), key=_saving_ms, reverse=True)
        titles = (str(audit["title"])[:100] for audit in audits if _saving_ms(audit))
        vitals.remedies = [*titles][:_REMEDIES_KEPT]


def _saving_ms(audit: Mapping[str, Any]) -> float:
    savings = audit.get("metricSavings") or {}
    return 0 if audit.get("score") in (1, None) else savings.get("LCP", 0) + savings.get("TBT", 0)


async def _ask(
    session: aiohttp.ClientSession, method: str, url: str, seconds: int, **request: Any
) -> Any:
    """Google answers 404 where it has no data, and 400 for an address that it will not look up."""
    try:
        timeout = aiohttp.ClientTimeout(total=seconds)
        async with session.request(
            method, url, timeout=timeout, allow_redirects=False, **request
        ) as reply:
            answer = await reply.json()
            status, error = reply.status, answer.get("error") or {}
    except (aiohttp.ClientError, TimeoutError, ValueError, AttributeError):
        raise VitalsUnavailable(
            "Google's Chrome UX Report gave no usable answer. Try again later."
        ) from None
    if status in (401, 403) or "API key" in str(error):
        raise VitalsUnavailable(
            "Google refused the key. Turn on the Chrome UX Report API and the PageSpeed Insights "
            "API for it, then run `orbit connect vitals`."
        )
    if status not in (200, 400, 404):
        raise VitalsUnavailable(f"Google's Chrome UX Report answered {status}. Try again later.")
    return answer
