"""Finding a column that gives the outcome away, as time to death does in the report's data."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.matrix import each_column, nonzero_shares, rows_of
from wekabridge.data.table import NO_CLASS, Header, Table, usable
from wekabridge.support.errors import notice
from wekabridge.support.types import Floats, Ints, Mask, Matrix

#: A rule gives the outcome away if its share of the rare rows exceeds its share of the rest by:
_GAP = 0.9
#: Less will do for missing values, and for a column that is named like a follow-up time.
_GAP_OF_MISSING = 0.7
_GAP_OF_TIMES = 0.5
#: Or whose values are spread like one: see `_looks_censored`.
_GAP_OF_CENSORED = 0.6
_MOST_UNEVEN = 0.25
_TIME = re.compile(
    r"^(fu|os|[a-z])?.?time$|(time|days?|months?|years?).?(to|until)(?![a-z])|follow.?up|surviv|death"
    r"|d[eé]lai|d[eé]c[eè]s"
)
#: Follow-up times overlap, but only events end early. So it is also enough that half of a class
#: which is really rare lies where this share of the rows are its own.
_PURE = 0.9
_REALLY_RARE = 0.25
#: With fewer rows of either kind, some range holds them all by chance.
_LEAST_ROWS = 10
#: The AUC with which an input tells censored rows from those that reach the horizon.
_TELLS_CENSORING = 0.75
_ENOUGH_CENSORED = 30
_MOST_ROWS = 2500
_SUSPICION = "may give the outcome away"


class _Rule(NamedTuple):
    """A test on one column, with the share of the rare rows and of the others that pass it."""

    words: str
    rare: float
    others: float
    enough: float


def notice_censoring(table: Table) -> None:
    """Weights for censoring assume that it strikes rows alike, whatever their inputs."""
    from scipy.stats import rankdata

    lost, stayed = table.y == NO_CLASS, (table.y != NO_CLASS) & (table.y != table.roles.event)
    for column, cells in _columns(table.header, table.X, lost, _TELLS_CENSORING - 0.5):
        known = ~np.isnan(cells) & (lost | stayed)
        counts = int(lost[known].sum()), int(stayed[known].sum())
        if min(counts) < _ENOUGH_CENSORED:
            continue
        values = cells[known]
        if column.nominal:
            codes = values.astype(np.intp)
            sizes = np.bincount(codes) + _ENOUGH_CENSORED
            values = (np.bincount(codes, lost[known] - lost[known].mean()) / sizes)[codes]
        auc = (rankdata(values)[lost[known]].mean() - (counts[0] + 1) / 2) / counts[1]
        if max(auc, 1 - auc) >= _TELLS_CENSORING:
            notice(
                f"the column {column.name!r} tells which rows were censored early, as a date of "
                "entry does, so a model mistakes short follow-up for risk: choose an earlier "
                f"horizon, or leave it out with --ignore {shlex.quote(column.name)}"
            )


def notice_leaks(table: Table) -> list[str]:
    """Give a notice for each column that all but tells the event alone, and return them."""
    known = usable(table.y, table.weights)
    rare = table.y == table.roles.event
    sides = [np.flatnonzero(known & side) for side in (rare, ~rare)]
    if min(map(len, sides)) < _LEAST_ROWS:
        return []
    prevalence = len(sides[0]) / known.sum()
    rows = np.concatenate([_some(side) for side in sides])
    event, label = rare[rows], table.header.classes[table.roles.event]
    groups = rows if table.roles.groups is None else table.roles.groups[rows]
    messages = []
    for attribute, cells in _columns(table.header, rows_of(table.X, rows), event, _GAP_OF_TIMES):
        rules = _rules(attribute, cells, event, groups, prevalence)
        if rule := next((rule for rule in rules if _tells(rule, prevalence, len(sides[0]))), None):
            messages.append(_message(attribute.name, label, rule))
            notice(messages[-1])
    return messages


def is_leak(message: str) -> bool:
    return _SUSPICION in message


def _columns(
    header: Header, X: Matrix, side: Mask, share: float
) -> Iterator[tuple[Attribute, Floats]]:
    """Those that could tell `side` from the other rows: on one, this share of it is not zero."""
    shares = np.maximum(*(nonzero_shares(rows_of(X, rows)) for rows in (side, ~side)))
    positions = np.setdiff1d(np.flatnonzero(shares >= share), header.texts).tolist()
    return zip((header.attributes[j] for j in positions), each_column(X, positions), strict=False)


def _some(rows: Ints) -> Ints:
    if len(rows) <= _MOST_ROWS:
        return rows
    return np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)


def _tells(rule: _Rule, prevalence: float, events: int) -> bool:
    own, foreign = rule.rare * prevalence, rule.others * (1 - prevalence)
    many = rule.rare >= max(0.5, _LEAST_ROWS / events)
    pure = many and own >= _PURE * (own + foreign) and prevalence <= _REALLY_RARE
    return pure or rule.rare - rule.others >= rule.enough


def _rules(
    attribute: Attribute, cells: Floats, event: Mask, groups: Ints, prevalence: float
) -> Iterator[_Rule]:
    missing = np.isnan(cells)
    if missing.any():
        yield _Rule("it is missing", *_shares(missing, event), _GAP_OF_MISSING)
        yield _Rule("it has a value", *_shares(~missing, event), _GAP_OF_MISSING)
    enough = _GAP_OF_CENSORED if _looks_censored(attribute, cells, event) else _GAP
    enough = _GAP_OF_TIMES if _TIME.search(attribute.name.lower()) else enough
    # The first price of a false alarm finds the widest gap, and the second the purest rule.
    for price in (1.0, _PURE / (1 - _PURE) * (1 - prevalence) / prevalence):
        worth = np.where(event, 1 / event.sum(), -price / (~event).sum())
        words, passed = (
            _best_labels(cells, worth, groups) if attribute.nominal else _best_range(cells, worth)
        )
        yield _Rule(words, *_shares(passed, event), enough)


def _looks_censored(attribute: Attribute, cells: Floats, event: Mask) -> bool:
    """Whether the column is spread like a time to the event or to the end of follow-up.

    People join a study at a steady rate, so the times of those without the event run evenly from
    zero to its length, and the events come sooner. A measurement is seldom spread like that.
    """
    events, others = (np.sort(cells[side & np.isfinite(cells)]) for side in (event, ~event))
    if attribute.type != "numeric" or min(len(events), len(np.unique(others))) < 3 * _LEAST_ROWS:
        return False
    if min(events[0], others[0]) < 0 or np.median(events) > np.median(others) / 2:
        return False
    even = np.minimum(others / (np.quantile(others, 0.99) or 1), 1)
    return bool(np.abs(even - np.linspace(0, 1, len(others))).max() <= _MOST_UNEVEN)


def _best_labels(cells: Floats, worth: Floats, groups: Ints) -> tuple[str, Mask]:
    """A group has no say in its own label's worth, or a name for each would look like a leak."""
    labels = np.nan_to_num(cells + 1).astype(np.intp)
    _, pairs = np.unique(labels + (labels.max() + 1) * groups.astype(np.intp), return_inverse=True)
    from_others = np.bincount(labels, worth)[labels] - np.bincount(pairs, worth)[pairs]
    return "it has certain values", from_others > 1e-12


def _best_range(cells: Floats, worth: Floats) -> tuple[str, Mask]:
    """The range of values, or all that is outside one, whose rows are worth most."""
    _, level = np.unique(cells, return_inverse=True)
    running = np.concatenate([[0], np.bincount(level, worth).cumsum()])
    rise = running - np.minimum.accumulate(running)
    fall = np.maximum.accumulate(running) - running
    inside = rise.max() >= running[-1] + fall.max()
    end = rise.argmax() if inside else fall.argmax()
    start = running[: end + 1].argmin() if inside else running[: end + 1].argmax()
    within = (level >= start) & (level < end)
    return f"it is {'within' if inside else 'outside'} one range", within == inside


def _shares(passed: Mask, event: Mask) -> tuple[float, float]:
    return float(passed[event].mean()), float(passed[~event].mean())


def _message(name: str, label: str, rule: _Rule) -> str:
    return (
        f"the column {name!r} {_SUSPICION}: {rule.words} in {rule.rare:.0%} of the "
        f"{label!r} rows and {rule.others:.0%} of the others. Unless it is known before the "
        f"outcome, leave it out with --ignore {shlex.quote(name)}"
    )
