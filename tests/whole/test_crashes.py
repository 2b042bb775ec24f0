"""Real processes that are killed, that race, and that run out of disk."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from orbit.sources.crawl.stored import Place
from orbit.team.access import operator_of
from orbit.team.routines import start_tasks
from tests.support.real_parts import require
from tests.support.user import wait_for

PAGES = 150
CARDS = {
    "missing_title": 30,
    "missing_description": 15,
    "missing_h1": 50,
    "broken_internal_link": 1,
}

KILLED_AT_A_CARD = """
import os, signal, sys
from orbit.cli.main import main
from orbit.core.sqlite import SqliteRows

write, cards_left = SqliteRows.write, int(sys.argv.pop())

def write_then_die(self, writes):
    global cards_left
    write(self, writes)
    cards_left -= any(each.key.sort.startswith("signal#") for each in writes)
    if not cards_left:
        os.kill(os.getpid(), signal.SIGKILL)

SqliteRows.write = write_then_die
main()
"""


@pytest.fixture
def site_id(orbit, site):
    site.home("/gone", *(f"/p{number}" for number in range(PAGES)))
    for number in range(PAGES):
        site.page(
            f"/p{number}",
            title=f"Page {number}" if number % 5 else "",
            description=None if number % 10 else "",
            h1="Heading" if number % 3 else "",
        )
    return orbit.add(site)


def board(orbit):
    cards = orbit.cards()
    assert len(cards) == len({card["family"] for card in cards})
    return {card["family"]: card["page_count"] for card in cards}


def start_slow_crawl(orbit, site, site_id):
    """Start a run, and give its process once it has saved a place."""
    site.intercept = lambda path: time.sleep(0.15)
    process = orbit.spawn("run")
    store = orbit.home.store
    wait_for(lambda: (place := store.get(Place, site_id)) and place.parts.names)
    return process


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_crawl_goes_on_from_its_saved_place(orbit, site, site_id, death):
    process = start_slow_crawl(orbit, site, site_id)
    process.send_signal(death)
    assert "Traceback" not in process.communicate()[1]
    interrupted = orbit.json("queue")["jobs"]
    assert [job["state"] for job in interrupted] == [
        "running" if death == signal.SIGKILL else "waiting",
        "waiting",
    ]
    site.intercept = lambda path: None

    jobs = orbit.json("run")["jobs"]

    assert [job["id"] for job in jobs] == [job["id"] for job in interrupted]
    assert jobs[0]["summary"] == f"Fetched {PAGES + 2} pages."
    assert board(orbit) == CARDS
    assert site.hits["/p0"] == 1


def test_a_crawl_that_goes_on_looks_afresh_at_the_pages_on_cards(orbit, site, site_id):
    orbit.run()
    process = start_slow_crawl(orbit, site, site_id)
    process.terminate()
    process.wait()
    site.intercept = lambda path: None
    site.page("/p0")

    orbit.run()

    assert board(orbit)["missing_title"] == CARDS["missing_title"] - 1


def test_runs_that_start_together_share_one_crawl(orbit, site_id):
    site = operator_of(orbit.home).site(site_id)

    with ThreadPoolExecutor(8) as pool:
        started = pool.map(
            lambda _: start_tasks(operator_of(orbit.home), site, ["crawl"]), range(8)
        )

    assert len({job.id for [job] in started}) == 1


def test_a_server_takes_up_what_a_killed_process_left(orbit, site, site_id):
    start_slow_crawl(orbit, site, site_id).kill()
    site.intercept = lambda path: None

    with orbit.serving():
        wait_for(lambda: orbit.json("queue")["total"] == 0)

    assert board(orbit) == CARDS


@pytest.mark.parametrize("cards_written", [1, 3, 4])
def test_a_killed_sweep_loses_and_doubles_no_card(orbit, site_id, cards_written):
    orbit.run("crawl")
    killed = orbit.spawn(
        "run", "sweep", cards_written, command=[sys.executable, "-c", KILLED_AT_A_CARD]
    )
    assert (killed.wait(), len(orbit.cards())) == (-signal.SIGKILL, cards_written)

    assert "4 new, 0 refreshed" in orbit.run("sweep")
    assert board(orbit) == CARDS


def test_a_worker_that_wakes_after_losing_its_lease_writes_nothing(orbit, site, site_id):
    sleeper = start_slow_crawl(orbit, site, site_id)
    store = orbit.home.store
    # Stopped between its writes: a process stopped inside one would hold the database's lock.
    with store.rows._db as db:
        db.execute("BEGIN IMMEDIATE")
        sleeper.send_signal(signal.SIGSTOP)
    site.intercept = lambda path: None
    orbit.run()
    before = (orbit.cards(), orbit.json("queue"))

    sleeper.send_signal(signal.SIGCONT)

    assert sleeper.wait() == 0
    assert (orbit.cards(), orbit.json("queue")) == before


def test_processes_on_one_folder_never_crawl_a_site_at_once(orbit, site, site_id):
    orbit("site", "set", "concurrency=1")
    site.intercept = lambda path: time.sleep(0.003)

    with orbit.serving(), orbit.serving():
        for _ in range(2):
            racers = [orbit.spawn("run", "--json") for _ in range(3)]
            results = [json.loads(racer.communicate()[0])["jobs"] for racer in racers]
            assert {job["state"] for jobs in results for job in jobs} == {"done"}

    assert site.most_open == 1
    assert board(orbit) == CARDS
    runs = Counter(run["job_id"] for run in orbit.json("queue")["latest_runs"])
    assert set(runs.values()) == {1}


def test_processes_that_race_to_make_the_folder_all_succeed(orbit):
    racers = [orbit.spawn("site", "add", f"https://shop{number}.example/") for number in range(6)]

    assert [racer.wait() for racer in racers] == [0] * 6
    assert orbit.json("site", "list")["total"] == 6


@pytest.mark.parametrize("command", [["queue", "stop-all"], ["site", "remove", "Shop"]])
def test_a_running_crawl_stops_when_the_gate_closes(orbit, site, site_id, tmp_path, command):
    process = start_slow_crawl(orbit, site, site_id)

    orbit(*command)

    assert process.wait() == 1
    assert len(site.hits) < PAGES
    assert bool(list(tmp_path.glob("home/files/*/*"))) == ("remove" not in command)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "home"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]
    is_root = sys.platform == "linux" and os.geteuid() == 0
    require(is_root and subprocess.run(mount).returncode == 0, "the right to mount a tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("free_kilobytes", [0, 40, 120, 260])
def test_a_full_disk_is_named_and_harms_nothing(small_disk, orbit, site, site_id, free_kilobytes):
    assert orbit.spawn("run").wait() == 0
    filler = small_disk / "filler"
    with suppress(OSError), filler.open("wb", buffering=0) as out:
        while True:
            out.write(b"x" * 4096)
    os.truncate(filler, filler.stat().st_size - free_kilobytes * 1024)

    process = orbit.spawn("run")
    printed = "".join(process.communicate(timeout=60))

    assert (process.returncode, "Traceback" in printed) == (1, False)
    assert "free space" in printed
    filler.unlink()
    assert board(orbit) == CARDS
    assert "0 new, 4 refreshed" in orbit.run()
    assert "is sound" in orbit("doctor", code=None).out
