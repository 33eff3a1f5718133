"""What an evaluation found, as numbers, text and JSON."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.subgroups import score_column, subgroups_of
from wekabridge.data.table import Header, Table, usable
from wekabridge.evaluation.against import Against
from wekabridge.evaluation.design import Task
from wekabridge.evaluation.intervals import Interval, TestRows
from wekabridge.evaluation.measures import MEASURES, Measure
from wekabridge.evaluation.outcomes import Outcomes
from wekabridge.learners.model import Prediction
from wekabridge.sampling.splits import TestSet
from wekabridge.support.errors import kept_notices, notice
from wekabridge.support.text import grid, notice_text
from wekabridge.support.types import Floats, Ints, Mask

UNTESTED = -1
_BY_SUBGROUP = ("auc", "recall", "specificity", "observed_over_expected")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `evaluate` or `assess` found. Printing it shows the main measures.

    Every measure is an attribute, such as `auc`, `g_mean` or `brier`, taken over the pooled
    predictions of all the folds. Most are about the event.

    Attributes
    ----------
    recall, precision, f_measure
        One value for each class, in the order of `classes`.
    intervals
        The 95% limits of each measure, by its name.
    confusion
        The confusion matrix, with the true classes in rows.
    classes, event, inputs
        The class labels, the event's label, and the columns that were learned from.
    scores, risks, y, weights, groups, fold
        One entry for each row of the data, in its order. A row that no fold tested has the fold
        -1 and scores of NaN. If a splitter tests a row again, further entries follow, and `rows`
        says which rows those are.
    subgroups, against
        With `by`, a Result for each subgroup. With `against`, the comparison.
    notices
        What was inferred from the data, and anything else that you should know.

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate("MinimumRisk", "framingham", folds=3)
    >>> result.confusion.sum(axis=1)
    array([3941.,  397.])
    >>> result.to_frame().loc["auc"].round(2).to_dict()
    {'value': 0.79, 'low': 0.77, 'high': 0.81}
    """

    scheme: str
    data: str
    method: str
    split: str
    header: Header
    event_code: int
    strays: tuple[int, ...]
    scores: Floats
    risks: Floats | None
    y: Ints
    weights: Floats
    groups: Ints | None
    rows: Ints
    fold: Ints
    training_rows: list[int]
    notices: list[str]
    table: Table
    tested_on: str
    by: str | None = None
    subgroups: dict[str, Result] = field(default_factory=dict)
    against: Against | None = None

    @classmethod
    def of(
        cls, task: Task, scheme: str, parts: Sequence[Prediction], notices: Sequence[str] = ()
    ) -> Result:
        """From a prediction for the test rows of each of the task's folds."""
        table, tests = task.tested, [fold.test for fold in task.folds]
        rows, entries = _entries(np.concatenate(tests), len(table))
        fold = np.full(len(rows), UNTESTED, dtype=np.int32)
        fold[entries] = np.repeat(np.arange(len(tests)), list(map(len, tests)))

        def in_order(by_fold: list[Floats]) -> Floats:
            ordered = np.full((len(rows), table.header.n_classes), np.nan)
            ordered[entries] = np.concatenate(by_fold)
            return ordered

        risks, roles = [part.risks for part in parts if part.risks is not None], table.roles
        repeats = rows if len(rows) > len(table) else None
        return cls(
            scheme,
            task.name,
            task.split.method,
            task.split.name,
            table.header,
            roles.event,
            roles.strays,
            in_order([part.scores for part in parts]),
            in_order(risks) if len(risks) == len(parts) else None,
            table.y[rows],
            table.weights[rows],
            repeats if roles.groups is None else roles.groups[rows],
            rows,
            fold,
            [len(each.train) for each in task.folds],
            list(dict.fromkeys([*task.notices, *notices])),
            table,
            task.split.title if isinstance(task.split, TestSet) else task.name,
        )

    def beside(self, data: Dataset, by: str | None, against: str | None) -> Result:
        """With subgroups, and a comparison with an existing score. `data` is what was tested."""
        with kept_notices() as notices:
            subgroups = {} if by is None else self._subgroups(data, by)
            rival = None
            if against is not None:
                values = score_column(data, against)[self.rows[self.counted]]
                rival = Against.of(against, values, self.outcomes)
        notices = [*self.notices, *notices]
        return replace(self, by=by, subgroups=subgroups, against=rival, notices=notices)

    def _subgroups(self, data: Dataset, by: str) -> dict[str, Result]:
        found = {}
        for label, rows in subgroups_of(data, by).items():
            part = replace(self, fold=np.where(rows[self.rows], self.fold, UNTESTED), notices=[])
            if part.counted.any():
                found[label] = part
                if not part.outcomes.events.any():
                    notice(f"the subgroup {by} = {label} has no event, so it has no recall or AUC")
        return found

    @property
    def outcome(self) -> str:
        """What is predicted."""
        follow_up = self.table.roles.follow_up
        return f"{self.header.target.name} = {self.event}" + f" {follow_up}" * bool(follow_up)

    @property
    def sizes(self) -> tuple[int, int]:
        """How many of the data's rows were measured, and how many of those are events."""
        rows = np.unique(self.rows[self.counted])
        return len(rows), int((self.table.y[rows] == self.event_code).sum())

    @property
    def classes(self) -> list[str]:
        return list(self.header.classes)

    @property
    def event(self) -> str:
        return self.header.classes[self.event_code]

    rare_class = event

    @property
    def inputs(self) -> list[str]:
        """The columns that were learned from."""
        return list(self.header.names)

    @cached_property
    def counted(self) -> Mask:
        """The entries that are measured: those with a class, a weight and a prediction."""
        return usable(self.y, self.weights) & (self.fold != UNTESTED)

    @cached_property
    def outcomes(self) -> Outcomes:
        return self._outcomes(self.counted)

    @property
    def confusion(self) -> Floats:
        return self.outcomes.weka["confusion"]

    @property
    def measures(self) -> list[Measure]:
        """Those that can be taken: some need risks."""
        return [measure for measure in MEASURES.values() if measure.suits(self.outcomes)]

    @cached_property
    def intervals(self) -> dict[str, Any]:
        return {measure.name: self._each(measure, measure.limits) for measure in self.measures}

    @cached_property
    def by_fold(self) -> dict[str, Floats]:
        """Each measure in each fold, for the event. A fold without one has few of them."""
        folds = [self._outcomes(self.counted & (self.fold == j)) for j in range(self.n_folds)]
        return {name: np.array([m.of(fold) for fold in folds]) for name, m in MEASURES.items()}

    @property
    def n_folds(self) -> int:
        return len(self.training_rows)

    @property
    def test_rows(self) -> Ints:
        """How many rows each fold tested."""
        return np.bincount(self.fold[self.fold != UNTESTED], minlength=self.n_folds)

    def __getattr__(self, name: str) -> Any:
        if name not in MEASURES:
            raise AttributeError(f"a Result has no attribute or measure {name!r}")
        values = self._each(MEASURES[name], MEASURES[name].of)
        return np.array(values) if MEASURES[name].by_class else values

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *MEASURES]

    def to_dict(self) -> dict[str, Any]:
        """The measures, ready for JSON: an undefined one is None."""
        names = ["scheme", "data", "method", "split", "classes", "event", "rare_class", "inputs"]
        names += ["confusion", *(measure.name for measure in self.measures), "intervals", "notices"]
        plain = {name: _plain(getattr(self, name)) for name in names}
        if (self.confusion % 1 == 0).all():
            plain["confusion"] = self.confusion.astype(int).tolist()
        plain["n_rows"], plain["n_events"] = self.sizes
        if follow_up := self.table.roles.follow_up:
            plain["follow_up"] = follow_up._asdict()
        if self.by is not None:
            plain["subgroups"] = {label: part.to_dict() for label, part in self.subgroups.items()}
        return plain | ({"against": _plain(self.against.to_dict())} if self.against else {})

    def to_frame(self) -> Any:
        """A pandas table: each measure of the event, with its 95% limits."""
        import pandas as pd

        rows = {m.name: (m.of(self.outcomes), *m.limits(self.outcomes)) for m in self.measures}
        return pd.DataFrame.from_dict(rows, "index", columns=["value", "low", "high"])

    def plot(self) -> Any:
        """A matplotlib figure of the curves: ROC, precision-recall and, with risks, two more."""
        from wekabridge.evaluation.curves import curves_figure

        return curves_figure(self.outcomes, self.against)

    def subgroup_rows(self) -> list[list[str]]:
        """A heading, then a row for each subgroup."""
        shown = [measure for measure in self.measures if measure.name in _BY_SUBGROUP]
        return [
            [str(self.by), "rows", "events", *(measure.title for measure in shown)],
            *(
                [label, *map(str, part.sizes), *map(part.shown, shown)]
                for label, part in self.subgroups.items()
            ),
        ]

    def _repr_html_(self) -> str:
        lines = [self.scheme, f"{self.data}: {self.method}", f"The event is {self.outcome}"]
        lines += (*map(str, filter(None, [self.against])), *map(notice_text, self.notices))
        table = self.to_frame().to_html(float_format="{:.3f}".format, na_rep="?")
        return "".join(f"<p>{escape(line)}</p>" for line in lines) + str(table)

    def shown(self, measure: Measure, c: int | None = None) -> str:
        """A value with its interval. An undefined one is "?", as in Weka."""
        return with_interval(measure.of(self.outcomes, c), measure.limits(self.outcomes, c))

    def __repr__(self) -> str:
        printed = [measure for measure in self.measures if measure.printed]
        by_class = [measure for measure in printed if measure.by_class]
        class_rows = [
            [label, *(self.shown(measure, c) for measure in by_class)]
            for c, label in enumerate(self.classes)
        ]
        counts = [
            [label, *(f"{round(cell, 2):.12g}" for cell in row)]
            for label, row in zip(self.classes, self.confusion, strict=True)
        ]
        title = f"{self.scheme}\n{self.data}: {self.method}; 95% intervals"
        blocks = [
            f"{title}\nThe event is {self.outcome}",
            grid(
                [
                    ["class", *(m.title.lower() if m.title[1:] else m.title for m in by_class)],
                    *class_rows,
                ],
                left=len(by_class) + 1,
            ),
            grid([[m.title, self.shown(m)] for m in printed if not m.by_class], left=2),
            grid([["true \\ predicted", *self.classes], *counts]),
            grid(self.subgroup_rows()) if self.subgroups else "",
            str(self.against or ""),
            "\n".join(map(notice_text, self.notices)),
        ]
        return "\n\n".join(filter(None, blocks))

    def _each(self, measure: Measure, find: Callable[..., Any]) -> Any:
        if not measure.by_class:
            return find(self.outcomes)
        return [find(self.outcomes, c) for c in range(self.header.n_classes)]

    @cached_property
    def _tested_classes(self) -> list[int]:
        present = np.flatnonzero(np.bincount(self.y[self.counted])).tolist()
        return [c for c in present if c not in self.strays] or present

    def _outcomes(self, entries: Mask) -> Outcomes:
        risks = None if self.risks is None else self.risks[entries]
        rows = TestRows(self.weights, self.groups).among(entries)
        prediction = Prediction(self.scores[entries], risks)
        return Outcomes(self.y[entries], prediction, rows, self.event_code, self._tested_classes)


def _entries(tested: Ints, count: int) -> tuple[Ints, Ints]:
    """The row of each entry of a result, and the entry of each prediction."""
    again = np.ones(len(tested), dtype=bool)
    again[np.unique(tested, return_index=True)[1]] = False
    rows = np.concatenate([np.arange(count), tested[again]])
    return rows, np.where(again, count + np.cumsum(again) - 1, tested)


def with_interval(value: float, limits: Interval) -> str:
    if math.isnan(value):
        return "?"
    if math.isnan(limits[0]):
        return f"{value:.3f}"
    return f"{value:.3f} ({limits[0]:.3f}{' to ' if limits[0] < 0 else '-'}{limits[1]:.3f})"


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, np.ndarray | list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    return value
