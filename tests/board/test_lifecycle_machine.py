"""The board's promises, under any order of site changes, readings, crashes and people's moves."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import time_machine
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from orbit.board.cards import count_cards, list_cards, save_card
from orbit.board.faults import Effort, Fate, Fault, Goal, Severity
from orbit.board.findings import Finding, Reading, Wording
from orbit.board.lifecycle import move
from orbit.board.runs import apply_reading
from orbit.board.signals import Signal, Source, day_of, is_recent
from orbit.board.stages import CLAIMED, CLOSED_BY_PERSON, LIVE, Stage
from orbit.core.clock import now
from orbit.core.home import local_home
from orbit.core.settings import Settings

SITE = "site-a"
page_sets = st.sets(st.sampled_from("abcd"))


class Crash(Exception):
    pass


def urls(pages):
    return {fault.url for fault in pages.shown}


class LifecycleMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.travel = time_machine.travel(datetime(2027, 3, 1, tzinfo=UTC), tick=False)
        self.clock = self.travel.start()
        self.home = local_home(Settings(home=Path(self.folder.name)))
        self.readings = []

    def teardown(self):
        self.travel.stop()
        self.folder.cleanup()

    def cards(self):
        return {card.id: card for card in self.home.store.list(Signal, SITE)}

    def apply(self, reading, crash_after=None):
        writes = []

        def commit(*changes):
            if len(writes) == crash_after:
                raise Crash
            writes.append(self.home.store.write(*changes))

        job = SimpleNamespace(id=str(reading.taken_at))
        with suppress(Crash):
            apply_reading(SimpleNamespace(home=self.home, job=job, commit=commit), SITE, reading)

    @rule(
        faulty=page_sets,
        unseen=st.just(set()) | page_sets,
        conclusive=st.sampled_from([True, True, False]),
        crash_after=st.none() | st.integers(0, 2),
        days=st.sampled_from([0.1, 3, 100]),
    )
    def read(self, faulty, unseen, conclusive, crash_after, days):
        self.clock.shift(timedelta(days=days))
        found = faulty - unseen
        finding = Finding(
            subject="s",
            family="f",
            source=Source.CRAWL,
            goal=Goal.FOUNDATION,
            faults=[Fault(url, "seen") for url in found],
            word=lambda faults: Wording(
                f"{len(faults)} pages", f"Read on {now()}", "f", Severity.WARNING, Effort.SMALL
            ),
            recheck=lambda fault: Fate.UNKNOWN if fault.url in unseen else Fate.FIXED,
            earns_card=lambda faults: True,
        )
        reading = Reading("crawl", now(), [finding], conclusive)
        self.readings.append(reading)
        before = self.cards()
        self.apply(reading, crash_after)
        self.apply(reading)
        after = self.cards()
        cleared = set("abcd") - faulty - unseen if conclusive else set()
        for card in before.values():
            self.check_ownership(card, after[card.id])
        self.check_truth(before.values(), after.values(), found, cleared)

    def check_ownership(self, was, card):
        if was.stage in (*CLAIMED, *CLOSED_BY_PERSON):
            kept = {"stage", "title", "document", "severity", "pages", "closure"}
            assert card.model_dump(include=kept) == was.model_dump(include=kept)
        if card.stage in CLAIMED:
            assert card.looks_fixed == (not card.current.total)
        if card.stage in CLOSED_BY_PERSON:
            assert urls(card.current) <= urls(was.current)

    def check_truth(self, before, after, found, cleared):
        def on_board(cards):
            return {url for card in cards if card.stage in LIVE for url in urls(card.current)}

        def closed_over(card):
            is_held_off = now() - card.closure.at < timedelta(days=90)
            if card.stage is Stage.DISMISSED and is_held_off:
                return urls(card.pages) | urls(card.current)
            return urls(card.current)

        covered = {
            u for card in before if card.stage in CLOSED_BY_PERSON for u in closed_over(card)
        }
        live = on_board(after)
        assert found - covered <= live, "a fault that was found is on no card"
        assert on_board(before) - cleared <= live, "a fault left without evidence"
        assert not live & cleared, "a fault that has gone is still shown"
        assert live <= on_board(before) | (found - covered), "a closed or unseen fault was raised"
        assert sum(card.stage is Stage.OPEN for card in after) <= 1

    @precondition(lambda self: self.readings)
    @rule(pick=st.integers(0, 30))
    def replay(self, pick):
        """An older reading changes nothing, and any other nothing more the second time."""
        reading = self.readings[pick % len(self.readings)]
        before = self.cards()
        self.apply(reading)
        after = self.cards()
        if any(card.reading.taken_at["crawl"] > reading.taken_at for card in before.values()):
            assert after == before
        self.apply(reading)
        assert self.cards() == after

    @precondition(lambda self: self.cards())
    @rule(pick=st.integers(0, 30), stage=st.sampled_from([*LIVE, *CLOSED_BY_PERSON]))
    def move(self, pick, stage):
        ids = sorted(self.cards())
        card = self.cards()[ids[pick % len(ids)]]
        move(card, stage, by="a person", at=now())
        self.home.store.write(*save_card(self.home.store, card))
        assert (card.stage, card.closure is None) == (stage, stage in LIVE)

    @invariant()
    def lists_and_counts_match_the_cards(self):
        cards = self.cards().values()
        rows = list(list_cards(self.home.store, SITE, Stage))
        assert sorted((row.id, row.stage, row.title) for row in rows) == sorted(
            (card.id, card.stage, card.title) for card in cards
        )
        counts = count_cards(self.home.store, SITE)
        assert counts.looks_fixed == sum(card.looks_fixed for card in cards)
        assert counts.new == sum(
            card.stage in LIVE and is_recent(day_of(card.first_seen)) for card in cards
        )
        assert Counter({stage: counts.total([stage]) for stage in Stage}) == Counter(
            card.stage for card in cards
        )


TestLifecycle = LifecycleMachine.TestCase
TestLifecycle.settings = settings(max_examples=150, stateful_step_count=25)
