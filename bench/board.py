"""The commands that keep a board, at a usual size and at ten times that."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.generated_site import write_site
from bench.timing import medians, print_table, whole_process
from tests.support.real_parts import nginx

SIZES = (10_000, 100_000)
MAX_PAGES = 200_000
BARE_TYPER = "import typer"


def costs_at(pages):
    with TemporaryDirectory() as site, TemporaryDirectory() as home:
        write_site(Path(site), pages)
        options = {"env": {**os.environ, "ORBIT_HOME": home}, "stdout": subprocess.DEVNULL}

        def orbit(*arguments):
            return whole_process([sys.executable, "-m", "orbit", *arguments], **options)

        log, report = Path(home, "access.log"), Path(home, "report.html")
        with nginx({"site": site}, log) as addresses:
            orbit("site", "add", addresses["site"])
            orbit("site", "set", f"max_pages={MAX_PAGES}", "external_links=false")
            costs = {
                "`audit --json`": orbit(
                    "audit", addresses["site"], "--max-pages", MAX_PAGES, "--json"
                ),
                "`run crawl`": orbit("run", "crawl"),
                "`run sweep`": orbit("run", "sweep"),
            }
            log.write_text("")
            costs["`run crawl`, again"] = orbit("run", "crawl")
            statuses = Counter(line.split()[8] for line in log.read_text().splitlines())
            print(f"The second crawl of {pages:,} pages got {dict(statuses)}.\n")
            orbit("run", "sweep")
        return costs | {
            "`signals`": orbit("signals"),
            "`health --report`": orbit("health", "--report", report),
            "`compare`": orbit("compare"),
            "`page`": orbit("page", "/5.html"),
        }


def start_up_seconds(*command):
    return whole_process([sys.executable, *command], stdout=subprocess.DEVNULL).seconds


if __name__ == "__main__":
    usual, large = map(costs_at, SIZES)
    print_table(
        ["Command", *(f"{size:,} pages" for size in SIZES), "Time ratio"],
        (
            [
                name,
                *(
                    f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"
                    for cost in (usual[name], large[name])
                ),
                f"{large[name].seconds / usual[name].seconds:.1f}",
            ]
            for name in usual
        ),
    )
    bare, ours = medians(
        9,
        lambda: start_up_seconds("-c", BARE_TYPER),
        lambda: start_up_seconds("-m", "orbit", "--help"),
    )
    print(f"`orbit --help` takes {ours / bare:.1f} times a bare Python with Typer.")
