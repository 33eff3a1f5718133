"""Who is ahead, and whether the folds bear it out."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wekabridge.evaluation.across import Across
from wekabridge.evaluation.experiment import Entry, Experiment, Measured
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.significance import PairedTest, corrected_t_test, holm, ranks


@dataclass(frozen=True, eq=False)
class Standing:
    entry: Entry
    measured: Measured
    rank: float


@dataclass(frozen=True, eq=False)
class Pair:
    """`first` is ranked no lower than `second`."""

    first: Entry
    second: Entry
    test: PairedTest
    adjusted_p: float


@dataclass(frozen=True, eq=False)
class Standings:
    """The schemes that finished on one file, best first, and a test of every pair."""

    source: str
    measure: str
    places: list[Standing]
    pairs: list[Pair]

    @classmethod
    def of(cls, experiment: Experiment, source: str, measure: str) -> Standings:
        done = {e: m for e in experiment.entries if (m := experiment.measured.get((source, e)))}
        merit = MEASURES[measure].merit
        assert merit is not None
        by_fold = {entry: merit(measured.by_fold[measure]) for entry, measured in done.items()}
        ranked = ranks(merit(np.array([measured.mean(measure) for measured in done.values()])))
        places = sorted(map(Standing, done, done.values(), ranked.tolist()), key=lambda p: p.rank)
        couples = list(combinations([place.entry for place in places], 2))
        tests = [corrected_t_test(by_fold[a], by_fold[b], done[a].test_ratio) for a, b in couples]
        # The leader is known only afterwards, so even the tests against it count every pair.
        adjusted = holm([test.p for test in tests]).tolist()
        pairs = [Pair(*c, t, p) for c, t, p in zip(couples, tests, adjusted, strict=True)]
        return cls(source, measure, places, pairs)

    @property
    def against_leader(self) -> list[Pair | None]:
        """For each place, its test against the first."""
        return [None, *self.pairs[: len(self.places) - 1]]


def all_standings(experiment: Experiment, measure: str) -> list[Standings]:
    found = (Standings.of(experiment, source, measure) for source in experiment.sources)
    return [standings for standings in found if standings.places]


def across_files(experiment: Experiment, measure: str) -> Across | None:
    """Over the files on which every scheme finished, if there are several of both."""
    entries, merit = experiment.entries, MEASURES[measure].merit
    whole = [s for s in experiment.sources if all((s, e) in experiment.measured for e in entries)]
    if min(len(whole), len(entries)) < 2 or merit is None:
        return None
    values = np.array([[experiment.measured[s, e].mean(measure) for e in entries] for s in whole])
    return Across(MEASURES[measure].title, whole, [e.label for e in entries], values, merit)
