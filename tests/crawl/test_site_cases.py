"""Tiny sites, each with what a crawl must and must not report."""

import base64
import gzip
import json
from pathlib import Path

import pytest

from tests.support.website import Reply

CASES = json.loads((Path(__file__).parents[1] / "data/site-cases.json").read_text("utf-8"))


def body_of(response, origin):
    if "body_base64" in response:
        return base64.b64decode(response["body_base64"])
    body = response.get("body", "").replace("{origin}", origin)
    body = body.encode(response.get("encode", "utf-8"))
    return gzip.compress(body) if response.get("gzip") else body


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_crawl_reports_what_the_case_says(orbit, site, case):
    site.routes.clear()
    for path, response in case["responses"].items():
        body = body_of(response, site.origin)
        site.routes[path] = Reply(body, response["status"], response.get("headers", {}))

    report = orbit.audit(site.origin + case["start"])

    for wanted in case["must_find"]:
        assert wanted["path"] in report.paths_with(wanted["check"])
    for unwanted in case["must_not_find"]:
        paths = report.paths_with(unwanted["check"])
        assert not (paths & {unwanted["path"]} if "path" in unwanted else paths), unwanted
    assert set(case["must_crawl"]) <= report.paths
    assert not set(case["must_not_fetch"]) & set(site.hits)
