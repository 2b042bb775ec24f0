"""A very large site through the AWS home on moto, with invocations far shorter than Lambda's."""

import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.generated_site import write_site
from orbit.core.home import lambda_home
from orbit.core.jobs import State
from orbit.core.queue import unfinished_jobs
from orbit.core.work import WIND_DOWN_MILLISECONDS
from tests.support.real_parts import nginx
from tests.support.stage import deployed, synthesise
from tests.support.user import User

PAGES = 100_000
WORKING_SECONDS = 60


def crawl(stage, address):
    orbit, ends_at = User(), 0
    stage.time_left = lambda function: WIND_DOWN_MILLISECONDS + 1000 * (ends_at - time.monotonic())
    site_id = orbit.json("site", "add", address)["id"]
    orbit("site", "set", f"max_pages={2 * PAGES}", "external_links=false")
    while True:
        ends_at = time.monotonic() + WORKING_SECONDS
        stage.tick()
        while messages := stage.messages():
            for message in messages:
                # In Lambda, no function finds the files that another has cached.
                lambda_home.cache_clear()
                ends_at = time.monotonic() + WORKING_SECONDS
                stage.deliver(*message)
        if all(job.state is State.FAILED for job in unfinished_jobs(orbit.home.store, site_id)):
            return orbit.json("health")["history"][-1]


if __name__ == "__main__":
    with TemporaryDirectory() as site, TemporaryDirectory() as folder:
        write_site(Path(site), PAGES)
        with (
            nginx({"site": site}) as addresses,
            deployed(synthesise(Path(folder))) as stage,
            redirect_stdout(StringIO()),
        ):
            measured = crawl(stage, addresses["site"])
    print(
        f"{measured['pages']:,} URLs, {'cut short' if measured['is_partial'] else 'whole'}, in "
        f"{stage.invocations.count('measure')} invocations of {WORKING_SECONDS} working seconds "
        f"and {stage.invocations.count('detector')} sweep. Calls denied: {len(stage.denied)}."
    )
