"""Columns that the table implies: the parts of each date, and the numbers of each key."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.table import Header
from wekabridge.learners.model import Model
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import COUNT, EFFECT, PLAIN, problems, thinned
from wekabridge.schemes.auto_router.inputs import Preprocessing
from wekabridge.schemes.auto_router.keys import Encoding, Key, choose_keys, fit_keys
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Floats

_HOUR = 3_600_000
_DAYS_IN_A_YEAR = 365.2425
_PARTS_OF_A_DATE = ("hour", "weekday", "season", "day")
#: Keys are chosen on this many rows of each class, and then fitted on all.
_ROWS_TO_CHOOSE_KEYS = 50_000


@dataclass(eq=False, repr=False)
class Derived(Preprocessing):
    """After the table's columns come the parts of its `dates`. Then, for each list in `keys`, come
    the keys' effects, their sum if there are several, and the logarithms of their counts.
    """

    kind = "derived"
    dates: list[int]
    keys: list[list[Key]]

    def inputs(self, X: Floats) -> Floats:
        X = _with_parts_of_dates(X, self.dates)
        return _with_keys(X, [[key.inputs(X) for key in keys] for keys in self.keys])

    def describe(self, header: Header) -> str:
        names = _dated_header(header, self.dates).names
        keys = {" with ".join(names[j] for j in key.columns): 0 for ks in self.keys for key in ks}
        lines = "".join(f"\n    {name}" for name in keys)
        learned = f"\n\nEach label has its own effect, in{lines}" if keys else ""
        return self.model.describe(header) + learned


def derive(sample: Sample, model: Model) -> tuple[Derived, Header, Floats]:
    """The wrapper for `model`, and the training rows' columns. Those of keys are out-of-fold.

    `sample` is all the rows of its table. The header names each column by its kind.
    """
    dates = [j for j, column in enumerate(sample.header.attributes) if column.type == "date"]
    header, X = _dated_header(sample.header, dates), _with_parts_of_dates(sample.table.X, dates)

    def keys_for(problem: Sample) -> list[tuple[Key, Encoding]]:
        return fit_keys(problem, choose_keys(thinned(problem, _ROWS_TO_CHOOSE_KEYS)[0]))

    fitted = pmap(keys_for, problems(sample.with_inputs(header, X, sample.w)).samples)
    kinds = [
        kind
        for keys in fitted
        for kind in [EFFECT] * (len(keys) + (len(keys) > 1)) + [COUNT] * len(keys)
    ]
    plain = [replace(column, name=PLAIN) for column in header.attributes]
    return (
        Derived(model, dates, [[key for key, _ in keys] for keys in fitted]),
        replace(header, attributes=(*plain, *map(Attribute, kinds))),
        _with_keys(X, [[inputs for _, inputs in keys] for keys in fitted]),
    )


def _dated_header(header: Header, dates: list[int]) -> Header:
    parts = [Attribute(f"the {p} of {header.names[j]}") for j in dates for p in _PARTS_OF_A_DATE]
    return replace(header, attributes=(*header.attributes, *parts))


def _with_parts_of_dates(X: Floats, dates: list[int]) -> Floats:
    """A season is a twelfth of the year. Day 0, 1 January 1970, was a Thursday."""
    parts = []
    with np.errstate(invalid="ignore"):
        for j in dates:
            hours = X[:, j] // _HOUR
            days = hours // 24
            parts += [hours % 24, (days + 3) % 7, days / _DAYS_IN_A_YEAR % 1 * 12 // 1, days]
    return np.column_stack([X, *parts]) if parts else X


def _with_keys(X: Floats, by_class: list[list[Encoding]]) -> Floats:
    added: list[Floats] = []
    for pairs in by_class:
        effects = [effect for effect, _ in pairs]
        added += [*effects, np.sum(effects, axis=0)] if len(effects) > 1 else effects
        added += [np.log1p(counts) for _, counts in pairs]
    return np.column_stack([X, *added]) if added else X
