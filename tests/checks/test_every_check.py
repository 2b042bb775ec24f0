"""Each check fires on its fault, stays quiet on its near misses, and sees its fault mended."""

import re
from pathlib import Path

import pytest

from orbit.board.faults import Fate, Fault
from orbit.core.settings import Settings
from orbit.detectors.cards import CARDS
from orbit.detectors.checks import CHECKS
from orbit.detectors.health import health_findings
from orbit.detectors.judgement import Judgement
from orbit.sources.crawl.once import crawl_once
from orbit.sources.crawl.plan import Plan
from tests.checks import cases_content, cases_indexing, cases_markup
from tests.support.cases import web
from tests.support.user import path_of

CASES = [*cases_indexing.CASES, *cases_content.CASES, *cases_markup.CASES]
FIRING = {case.check: case for case in reversed(CASES) if case.at}
FIRED_ELSEWHERE = {
    "temporary_redirect": "crawl/test_recrawl.py",
    "broken_external_link": "crawl/test_outside.py",
    "listed_url_broken": "crawl/test_options.py",
    "js_changes_signals": "crawl/test_render.py",
    "script_errors": "crawl/test_render.py",
    "poor_web_vitals": "crawl/test_vitals.py",
    "slow_response": "checks/test_hosts.py",
    "host_variants_live": "checks/test_hosts.py",
    "certificate_problem": "checks/test_hosts.py",
}
"""These need two crawls, a second host or a browser."""


@pytest.fixture
def built(request, case):
    site = request.getfixturevalue("hosts").serve(case.origin) if case.origin else None
    site = site or request.getfixturevalue("site")
    case.build(site)
    return site


@pytest.mark.parametrize(
    "case", CASES, ids=lambda case: f"{case.check}-{'fires' if case.at else 'quiet'}"
)
def test_a_check(orbit, built, case):
    report = orbit.audit(built.url)

    assert report.paths_with(case.check) == case.at, report.evidence(case.check)
    assert case.says in report.evidence(case.check)


def test_every_check_has_a_firing_and_a_quiet_case():
    assert {case.check for case in CASES if not case.at} == set(CHECKS)
    assert {*FIRING, *FIRED_ELSEWHERE} == set(CHECKS)
    for check, name in FIRED_ELSEWHERE.items():
        assert check in (Path(__file__).parents[1] / name).read_text("utf-8")


@pytest.mark.parametrize(
    "case", [c for c in FIRING.values() if c.check != "no_https"], ids=lambda case: case.check
)
def test_a_mended_fault_is_known_to_be_gone(orbit, built, case):
    faults = [f for f in orbit.audit(built.url)["faults"] if f["check"] == case.check]
    built.intercept = lambda path: None
    pages = [path for path in built.routes if not re.search(r"\.\w+$|%20", path)]
    built.routes.clear()
    web({path: {"links": pages} for path in pages}, sitemap=" ".join(pages))(built)
    built.routes["/"].headers.update(dict.fromkeys(cases_markup.SECURITY_HEADERS, "1"))
    plan = Plan(built.url, 1000, 5, [fault["url"] for fault in faults])
    trusted = {built.origin, *Settings.from_environment().trusted_origins}

    judgement = Judgement(crawl_once(plan, trusted, lambda done, total: None))

    [finding] = [f for f in health_findings(judgement) if f.subject == CHECKS[case.check].subject]
    check = case.check if CHECKS[case.check].cause else ""
    fates = {path_of(f["url"]): finding.recheck(Fault(f["url"], "", check=check)) for f in faults}
    assert set(fates.values()) <= {Fate.FIXED, Fate.REMOVED}, fates


def test_every_card_has_a_title_that_fits_and_every_cover_exists():
    for check in CHECKS.values():
        titles = (
            *check.titles,
            *(check.on_key_pages or ()),
            *(check.cause.value if check.cause else ()),
        )
        assert max(len(title.format(n="100,000")) for title in titles) <= 90, check.id
        assert set(check.covered_by) <= set(CHECKS) - {check.id}
    assert len(CARDS) < len(CHECKS) / 2
