"""Every check's verdict on one crawl, and the health score that follows from them."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from orbit.board.faults import Fault, Severity
from orbit.detectors.check import About, Check
from orbit.detectors.checks import CHECKS
from orbit.sources.crawl.crawl import Crawl

FORMS = sorted(
    (form for check in CHECKS.values() for form in check.forms()),
    key=lambda form: form.severity.rank,
)
"""Every check, worst first. One that is critical on key pages is here twice."""

PENALTIES = {
    Severity.CRITICAL: 100,
    Severity.WARNING: 30,
    Severity.OPPORTUNITY: 8,
    Severity.INFO: 2,
}
SHARE_KEPT_WITH_A_CRITICAL_FAULT = 0.7


class Judgement:
    def __init__(self, crawl: Crawl, checks: Iterable[Check] = FORMS) -> None:
        self.crawl = crawl
        self.faults = {check: check.faults(crawl) for check in checks}
        self._urls: dict[str, set[str]] = {}

    @classmethod
    def from_the_door(cls, crawl: Crawl) -> "Judgement":
        return cls(crawl, (check for check in FORMS if check.sees_from_the_door))

    @cached_property
    def own_faults(self) -> dict[Check, list[Fault]]:
        """Those that no other check's fault explains."""
        return {
            check: [fault for fault in faults if not self._is_covered(check, fault)]
            for check, faults in self.faults.items()
        }

    @property
    def total(self) -> int:
        return sum(map(len, self.faults.values()))

    @cached_property
    def not_run(self) -> dict[str, str]:
        """Why each check that did not run did not."""
        return {check.id: why for check in self.faults if (why := check.why_not_run(self.crawl))}

    def caveats(self) -> list[str]:
        abstentions = (
            check.abstains(self.crawl) for check in self.faults if check.id in self.not_run
        )
        return [*self.crawl.caveats(), *filter(None, abstentions)]

    def finds(self, check: Check, url: str) -> bool:
        return url in self._urls_of(check.id)

    def is_on_another_card(self, check: Check, fault: Fault) -> bool:
        is_key = fault.url in self.crawl.key_pages
        has_changed_form = bool(check.on_key_pages) and is_key != check.is_for_key_pages
        return has_changed_form or self._is_covered(check, fault)

    def has_found(self, check: Check) -> bool:
        return any(faults for form, faults in self.faults.items() if form.id == check.id)

    @cached_property
    def score(self) -> int | None:
        """From 0 to 100; docs/health.md has the method. None where no page was read."""
        crawl = self.crawl
        if not crawl.documents:
            return None
        lost = Counter(dict.fromkeys((page.url for page in crawl.documents), 0))
        found = {check: faults for check, faults in self.own_faults.items() if faults}
        is_critical = any(check.severity is Severity.CRITICAL for check in found)
        kept = SHARE_KEPT_WITH_A_CRITICAL_FAULT if is_critical else 1.0
        for check, faults in found.items():
            if check.about is About.SITE:
                kept *= 1 - PENALTIES[check.severity] / 200
            else:
                lost.update(self._charges(faults, PENALTIES[check.severity]))
        mean = sum(100 - min(points, 100) for points in lost.values()) / len(lost)
        return min(round(mean * kept), 99 if found else 100)

    def _charges(self, faults: list[Fault], penalty: int) -> dict[str, int]:
        """A fault of a file or a dead address falls, at half its weight, on the pages naming it."""
        own, passed_on = [], set()
        for fault in faults:
            page, sources = self.crawl.pages.get(fault.url), self.crawl.sources(fault.url)
            if sources and not (page and page.is_document):
                passed_on.update(sources)
            else:
                own.append(fault.url)
        return dict.fromkeys(passed_on, penalty // 2) | dict.fromkeys(own, penalty)

    def _urls_of(self, name: str) -> set[str]:
        if name not in self._urls:
            forms = (faults for check, faults in self.faults.items() if check.id == name)
            self._urls[name] = {fault.url for faults in forms for fault in faults}
        return self._urls[name]

    def _is_covered(self, check: Check, fault: Fault) -> bool:
        for name in check.covered_by:
            if CHECKS[name].about is About.SITE:
                if self._urls_of(name):
                    return True
            elif fault.url in self._urls_of(name) and not check.is_for_key_pages:
                return True
        return False
