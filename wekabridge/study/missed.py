"""Section V.3: the rows that every model always misses, and the groups among the events."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.evaluation.result import Result
from wekabridge.sampling.kmeans import k_means
from wekabridge.sampling.samplers import BARYCENTRES
from wekabridge.sampling.space import Space
from wekabridge.study.cohort import Cohort
from wekabridge.study.traits import Trait, traits
from wekabridge.support.types import Floats, Ints, Mask

#: The report's groups hold five rows on average, and two at least. A centre of one is a person.
_USUAL_SIZE = 5
_LEAST_SIZE = 2
_STARTS = 10
_LEVEL = 0.05
#: A group of five can hardly reach _LEVEL, and its traits describe it without proving anything.
_GROUP_LEVEL = 0.5
_FAINT = 0.1
_MOST_TRAITS = 3


@dataclass(frozen=True, eq=False)
class Group:
    """`traits` set it apart both from the events that are found and from the common class.

    `profile` is how it differs most from the other groups.
    """

    rows: Ints
    centre: list[str]
    traits: list[Trait]
    profile: list[Trait]


@dataclass(frozen=True, eq=False)
class Missed:
    """`rows` marks the rows that were always missed, and `counts` has them by class.

    The missed events are compared with the other events in `unlike_events`, and in
    `unlike_common` with the common rows that always got the same answer: there, a difference is
    a sign of risk that did not change the answer.
    """

    rows: Mask
    counts: tuple[int, int]
    unlike_events: list[Trait]
    unlike_common: list[Trait]
    groups: list[Group]

    @classmethod
    def of(cls, cohort: Cohort, answers: Ints, tested: Mask) -> Missed:
        """`answers` is out-of-fold decisions: runs by rows. Only the `tested` rows have any."""
        table = cohort.table
        common, events = ((table.y == side) & tested for side in cohort.sides)
        rows = (answers != table.y).all(axis=0) & (common | events)
        lost, found = rows & events, ~rows & events
        cleared = common & (answers == table.y).all(axis=0)
        enough = lost.sum() >= _LEAST_SIZE
        return cls(
            rows,
            (int((rows & common).sum()), int(lost.sum())),
            traits(table, lost, [found], _LEVEL) if enough else [],
            traits(table, lost, [cleared], _LEVEL) if enough else [],
            _groups(cohort, np.flatnonzero(lost), [found, common]) if enough else [],
        )


def missed_events(result: Result) -> list[list[str]]:
    """How the events that one model misses differ from those that it finds: a table's rows."""
    events = result.counted & (result.y == result.event_code)
    flagged, every = result.scores.argmax(axis=1) == result.event_code, np.arange(len(result.table))
    found = np.isin(every, result.rows[events & flagged])
    lost = np.isin(every, result.rows[events]) & ~found
    apart = traits(result.table, lost, [found], _LEVEL) if lost.sum() >= _LEAST_SIZE else []
    return [[f"{trait.attribute} {trait.words}", *trait.values] for trait in apart]


def _groups(cohort: Cohort, rows: Ints, others: list[Mask]) -> list[Group]:
    table = cohort.table
    centres, homes = _partition(cohort, rows)
    groups = []
    for c, centre in enumerate(centres):
        members = rows[homes == c]
        inside, beside = (np.isin(np.arange(len(table)), r) for r in (members, rows[homes != c]))
        cells = list(map(Attribute.shown, table.header.attributes, centre))
        apart = traits(table, inside, others, _GROUP_LEVEL)[:_MOST_TRAITS]
        profile = [trait for trait in traits(table, inside, [beside], math.inf) if trait.p < _FAINT]
        groups.append(Group(members, cells, apart, profile[:_MOST_TRAITS]))
    return sorted(groups, key=lambda group: -len(group.rows))


def _partition(cohort: Cohort, rows: Ints) -> tuple[Floats, Ints]:
    """The tightest of several k-means, with as many groups as leaves none too small."""
    table = cohort.table
    space, X, weights = (
        Space.of(table.header, table.X, table.weights),
        table.X[rows],
        table.weights[rows],
    )
    tried = []
    for count in range(1, min(BARYCENTRES, max(1, len(rows) // _USUAL_SIZE)) + 1):
        for seed in range(1, _STARTS + 1):
            centres = k_means(table.header, space, X, weights, count, seed)
            distances = space.distances(X, centres)
            homes = distances.argmin(axis=0)
            if np.bincount(homes, minlength=len(centres)).min() >= _LEAST_SIZE:
                tried.append((float(distances.min(axis=0) @ weights), centres, homes))
    return min(tried, key=lambda attempt: attempt[0])[1:]
