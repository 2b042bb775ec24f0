"""Politeness: how many requests may be open at once, and when the next may start."""

import asyncio
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from orbit.core.clock import now

MAX_WAIT_SECONDS = 30
"""A site that asks for a longer wait than this ends the crawl."""

_FIRST_GAP_SECONDS = 0.1
_MAX_GAP_SECONDS = 2.0
_GAP_DECAY = 0.9
_LATENCY_SMOOTHING = 0.2
# A site is straining when it takes this many times its best and noticeably long, or very long.
_STRAIN_FACTOR = 3
_STRAIN_FLOOR_SECONDS = 0.5
_ALWAYS_STRAIN_SECONDS = 3


class Pace:
    """Halves the open requests when the site strains or refuses, and wins them back one by one."""

    def __init__(self, concurrency: int, rate: float | None = None) -> None:
        self._least_gap_seconds = 1 / rate if rate else 0
        self._ceiling = concurrency
        self._window = float(concurrency)
        self._gap_seconds = 0.0
        self._next_start = 0.0
        self._slowed_at = 0.0
        self._latency = 0.0
        self._best_latency = float("inf")

    @property
    def window(self) -> int:
        return int(self._window)

    async def turn(self) -> float:
        """Wait until a request may start, and say when that was."""
        while (wait := self._next_start - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        started = time.monotonic()
        self._next_start = started + max(self._gap_seconds, self._least_gap_seconds)
        return started

    def answered(self, started: float) -> None:
        seconds = time.monotonic() - started
        self._latency += (seconds - self._latency) * (_LATENCY_SMOOTHING if self._latency else 1)
        self._best_latency = min(self._best_latency, self._latency)
        self._gap_seconds *= _GAP_DECAY
        bearable = max(_STRAIN_FACTOR * self._best_latency, _STRAIN_FLOOR_SECONDS)
        if self._latency > min(bearable, _ALWAYS_STRAIN_SECONDS):
            self._slow_down(started)
        else:
            self._window = min(self._window + 1 / self._window, self._ceiling)

    def refused(self, started: float, wait_seconds: float) -> None:
        if self._slow_down(started):
            self._gap_seconds = min(
                max(2 * self._gap_seconds, _FIRST_GAP_SECONDS), _MAX_GAP_SECONDS
            )
        resume = time.monotonic() + max(wait_seconds, self._gap_seconds)
        self._next_start = max(self._next_start, resume)

    def _slow_down(self, started: float) -> bool:
        # Requests that began before the last slowdown say nothing about the new pace.
        if started < self._slowed_at:
            return False
        self._slowed_at = time.monotonic()
        self._window = max(self._window / 2, 1)
        return True


def retry_after_seconds(header: str) -> float:
    """Read a Retry-After, which is a number of seconds or a date. Nonsense asks for no wait."""
    with suppress(ValueError, TypeError, OverflowError):
        if header.strip().isdigit():
            return float(header)
        return max((parsedate_to_datetime(header) - now()).total_seconds(), 0)
    return 0
