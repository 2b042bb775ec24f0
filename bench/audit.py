"""`orbit audit` beside advertools, whole process, on Debian's documentation under nginx.

python -m bench.audit PEER_VENV
"""

import json
import os
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from bench.generated_site import write_site
from bench.timing import print_table, whole_process
from tests.support.real_parts import DOCUMENTATION, nginx

CONCURRENCY = 16
ORBIT_RUNS = 3
UNTUNED = Path("/usr/share/doc/sqlite3")
"""Debian's sqlite3-doc. Never profile Orbit on it."""
GENERATED_PAGES = 3000

# The documents link to other hosts and ports, so the peer is held to the site's own origin.
PEER = f"""
import re, sys, advertools
advertools.crawl(
    sys.argv[1], sys.argv[2], follow_links=True,
    allowed_domains=["127.0.0.1"], include_url_regex="^" + re.escape(sys.argv[1]),
    custom_settings={{
        "CONCURRENT_REQUESTS": {CONCURRENCY}, "CONCURRENT_REQUESTS_PER_DOMAIN": {CONCURRENCY},
        "DOWNLOAD_DELAY": 0, "LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False,
    }},
)
"""


def run_orbit(address, folder):
    report = folder / "orbit.json"
    command = [sys.executable, "-m", "orbit", "audit", address, "--concurrency", CONCURRENCY]
    with report.open("w") as out:
        cost = whole_process([*command, "--json"], stdout=out)
    return cost, len(json.loads(report.read_text())["pages"])


def run_peer(address, folder, peer_bin):
    report = folder / "peer.jl"
    environment = {**os.environ, "PATH": f"{peer_bin}{os.pathsep}{os.environ['PATH']}"}
    cost = whole_process([peer_bin / "python", "-c", PEER, address, report], env=environment)
    with report.open("rb") as lines:
        return cost, sum(1 for _ in lines)


def compare(name, address, peer_bin):
    with TemporaryDirectory() as scratch:
        runs = sorted(run_orbit(address, Path(scratch)) for _ in range(ORBIT_RUNS))
        ours, our_pages = runs[ORBIT_RUNS // 2]
        theirs, their_pages = run_peer(address, Path(scratch), peer_bin)
    if abs(our_pages - their_pages) > our_pages / 100:
        raise SystemExit(f"{name}: {our_pages} URLs against {their_pages} is not the same crawl.")
    return name, our_pages, their_pages, ours, theirs


def print_comparisons(sites, peer_bin):
    with nginx(sites) as addresses:
        results = [compare(*site, peer_bin) for site in addresses.items()]
    print_table(
        ["Site", "URLs, Orbit / advertools", "Seconds", "Orbit is faster by", "Memory ratio"],
        (
            [
                name,
                f"{our_pages:,} / {their_pages:,}",
                f"{ours.seconds:.2f} / {theirs.seconds:.1f}",
                f"{theirs.seconds / ours.seconds:.1f}×",
                f"{ours.megabytes / theirs.megabytes:.2f}",
            ]
            for name, our_pages, their_pages, ours, theirs in results
        ),
    )
    mean = geometric_mean(theirs.seconds / ours.seconds for *_, ours, theirs in results)
    print(f"The geometric mean is {mean:.1f}×.\n")


if __name__ == "__main__":
    peer = Path(sys.argv[1], "bin").absolute()
    print_comparisons(DOCUMENTATION, peer)
    with TemporaryDirectory() as generated:
        write_site(Path(generated), GENERATED_PAGES)
        print_comparisons({"sqlite": UNTUNED, "generated": generated}, peer)
