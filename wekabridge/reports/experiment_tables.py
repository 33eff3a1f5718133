"""An experiment's results as rows: in full for CSV, in short for reading. Headings come first."""

import math
from collections.abc import Iterator
from typing import Any

from wekabridge.evaluation.experiment import Entry, Experiment
from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.standings import Pair, Standings
from wekabridge.support.text import decimals, p_value

TableRows = Iterator[list[Any]]


def result_rows(experiment: Experiment, standings: list[Standings]) -> TableRows:
    yield [*_key_names(experiment), "event", "rare_class", *MEASURES, "rank", "p", "p_holm"]
    for one in standings:
        for place, pair in zip(one.places, one.against_leader, strict=True):
            measured = place.measured
            tested = (pair.test.p, pair.adjusted_p) if pair else (None, None)
            means = map(measured.mean, MEASURES)
            yield [
                *_keys(one.source, place.entry),
                *[experiment.conditions[one.source].event] * 2,
                *means,
                place.rank,
                *tested,
            ]


def fold_rows(experiment: Experiment) -> TableRows:
    yield [*_key_names(experiment), "seed", "fold", "test_rows", *MEASURES]
    for (source, entry), measured in experiment.measured.items():
        for j, (repeat, fold, _, tested) in enumerate(measured.folds):
            values = (measured.by_fold[name][j] for name in MEASURES)
            yield [
                *_keys(source, entry),
                experiment.design.seed + repeat,
                fold + 1,
                tested,
                *values,
            ]


def pair_rows(standings: list[Standings]) -> TableRows:
    yield [
        "data",
        "measure",
        "first",
        "second",
        "folds",
        "difference",
        "low",
        "high",
        "p",
        "p_holm",
    ]
    for one in standings:
        for pair in one.pairs:
            test, labels = pair.test, (pair.first.label, pair.second.label)
            found = test.pairs, test.difference, test.low, test.high, test.p, pair.adjusted_p
            yield [one.source, one.measure, *labels, *found]


def failure_rows(experiment: Experiment) -> TableRows:
    yield ["data", "scheme", "cause"]
    for (source, entry), failure in experiment.failures.items():
        cause = failure.message.removeprefix(f"{source}: ")
        yield [source, entry.label if entry else None, cause]


def short_rows(one: Standings) -> TableRows:
    shown = list(dict.fromkeys([one.measure, "g_mean", "auc", "recall", "specificity"]))
    yield [
        "Scheme",
        "Rank",
        *(MEASURES[name].title for name in shown),
        "Behind by fold (95%)",
        "p",
        "Holm p",
    ]
    for place, pair in zip(one.places, one.against_leader, strict=True):
        means = (decimals(place.measured.mean(name)) for name in shown)
        yield [place.entry.label, f"{place.rank:g}", *means, *_verdict(pair)]


def _verdict(pair: Pair | None) -> list[str]:
    if pair is None:
        return ["", "", ""]
    test = pair.test
    limits = "" if math.isnan(test.low) else f" ({test.low:.3f} to {test.high:.3f})"
    return [decimals(test.difference) + limits, p_value(test.p), p_value(pair.adjusted_p)]


def _key_names(experiment: Experiment) -> list[str]:
    ours = ("data", "scheme", "seed", "fold", "event", "rank", "p", *MEASURES)
    varied = experiment.entries[0].settings
    return ["data", "scheme", *(f"{name} (varied)" if name in ours else name for name in varied)]


def _keys(source: str, entry: Entry) -> list[str]:
    return [source, entry.scheme if entry.settings else entry.label, *entry.settings.values()]
