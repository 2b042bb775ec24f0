"""A job in progress. Leases, retries and the run log are written here, once, for every handler."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from threading import Event, Lock, Thread
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from orbit.core import queue
from orbit.core.errors import Busy, Misconfigured, OrbitError
from orbit.core.holds import wait_out_hold
from orbit.core.home import Context, home_of
from orbit.core.jobs import Lease, Outcome, Progress, Ring
from orbit.core.logs import Metric, log, log_crash
from orbit.core.rows import Conflict, retry_conflicts
from orbit.core.store import Change, delete, put, unchanged

RENEWALS_PER_LEASE = 10
# Enough to finish the requests in flight, save a place and give up the lease.
WIND_DOWN_MILLISECONDS = 60_000

Body = TypeVar("Body", bound=BaseModel)


class Skipped(Exception):
    """Raised by a job that has a reason not to run."""


class Unfinished(Exception):
    """Raised by a job that saved its place; the queue will run its rest."""


class LeaseLost(Exception):
    """The job was taken back, so this worker may no longer write."""


class Work:
    def __init__(self, context: Context, taken: queue.Taken) -> None:
        self.home = home_of(context)
        self.job, self._lease = taken
        self.on_finish: list[Change] = []
        """Changes to make in the write that finishes the job, and so exactly once."""
        self._context = context
        self._progress: Progress | None = None
        # Renewing changes the token, so it must not overlap a write that shows the token.
        self._token = Lock()

    @property
    def out_of_time(self) -> bool:
        return not self.has_time_for(0)

    def has_time_for(self, seconds: int) -> bool:
        left = self._context.get_remaining_time_in_millis()
        return left >= WIND_DOWN_MILLISECONDS + 1000 * seconds

    def report(self, done: int, total: int) -> None:
        """Note progress, which others see from the next renewal of the lease."""
        self._progress = Progress(done=done, total=total)

    def commit(self, *changes: Change) -> None:
        """Write, provided that this worker still holds the job."""
        wait_out_hold(self.home.store, self.job.owner)
        self._write(unchanged(self._lease), *changes)
        queue.ring_written(self.home, changes)

    def end(self, changes: list[Change]) -> None:
        wait_out_hold(self.home.store, self.job.owner)
        retry_conflicts(lambda: self._write(delete(self._lease), *changes))

    def renew(self) -> None:
        self._lease.expires_at, self._lease.progress = queue.lease_end(self.home), self._progress
        self._write(put(self._lease))

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        ended = Event()

        def heartbeat() -> None:
            with suppress(LeaseLost):
                while not ended.wait(self.home.settings.lease_seconds / RENEWALS_PER_LEASE):
                    # A missed renewal is harmless; lasting trouble reaches the job's own writes.
                    with suppress(OrbitError):
                        self.renew()

        beating = Thread(target=heartbeat, daemon=True)
        beating.start()
        try:
            yield
        finally:
            ended.set()
            beating.join()

    def _write(self, *changes: Change) -> None:
        with self._token:
            try:
                self.home.store.write(*changes)
            except Conflict:
                stored = self.home.store.get(Lease, self._lease.owner, self._lease.thread_key)
                if stored is None or stored.version != self._lease.version:
                    raise LeaseLost from None
                raise


@dataclass(frozen=True)
class JobHandler(Generic[Body]):
    """An SQS handler, made of a function that does a job and returns a summary of what it did."""

    body: type[Body]
    do: Callable[[Body, Work], str]

    def __call__(self, event: dict[str, Any], context: Context) -> None:
        for message in event["Records"]:
            _answer(_read_ring(message["body"]), context, self._read_and_do)

    def _read_and_do(self, work: Work) -> str:
        return self.do(self.body.model_validate_json(work.job.body), work)


def job_handler(body: type[Body]) -> Callable[[Callable[[Body, Work], str]], JobHandler[Body]]:
    return partial(JobHandler, body)


def _read_ring(body: str) -> Ring:
    """A handler fails only for a message that it cannot read, so only those are dead letters."""
    try:
        return Ring.model_validate_json(body)
    except ValidationError:
        raise OrbitError("This message is not a ring.") from None


def _answer(ring: Ring, context: Context, do: Callable[[Work], str]) -> None:
    try:
        if taken := queue.take(home_of(context), ring):
            _run(Work(context, taken), do)
    except (LeaseLost, Busy) as trouble:
        log.warning(
            "Left to the next tick: %s", type(trouble).__name__, extra={"job_id": ring.job_id}
        )


def _run(work: Work, do: Callable[[Work], str]) -> None:
    job, started = work.job, time.monotonic()
    counted_as: Metric | None = None
    try:
        with work.kept_alive():
            ending = [*queue.finish(job, Outcome.DONE, do(work)), *work.on_finish]
        state, counted_as = "done", Metric.JOBS_DONE
    except Unfinished:
        state, ending = "paused", queue.pause(job)
    except LeaseLost:
        raise
    except Skipped as skipped:
        state, ending = "skipped", queue.finish(job, Outcome.SKIPPED, str(skipped))
    except OrbitError as error:
        ending = queue.fail(job, str(error), retryable=error.retryable)
        state = f"failed ({type(error).__name__})"
        counted_as = Metric.JOBS_CRASHED if isinstance(error, Misconfigured) else Metric.JOBS_FAILED
    except Exception as error:
        log_crash(error, job.id)
        reason = f"A fault in Orbit ({type(error).__name__}). The log says where."
        ending = queue.fail(job, reason, retryable=True)
        state, counted_as = "crashed", Metric.JOBS_CRASHED
    work.end(ending)
    log.info("Job %s", state, extra={"job_id": job.id, "job": job.name, "owner": job.owner})
    counts = {counted_as: 1} if counted_as else {}
    work.home.meter({Metric.JOB_SECONDS: time.monotonic() - started, **counts}, job.id)
    # `tick` rings a paused job's rest: AWS cuts off a function that keeps ringing itself.
    if state != "paused":
        queue.ring_written(work.home, ending)
