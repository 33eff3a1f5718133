"""Telling identifiers, codes and the person or case of each row from the columns to learn from."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.groups import groups_of, intraclass_correlation, within_group_variance
from wekabridge.data.matrix import (
    count_cells,
    each_column,
    extremes,
    is_mostly_zero,
    nonzero_shares,
)
from wekabridge.support.types import Floats, Ints, Mask, Matrix

Kind = Literal["identifier", "person", "code", "other"]

# Names are matched in lower case, with one space between their words.
_PEOPLE = "patient|paciente|subject|sujet|participant|person|individual|respondent|proband|case"
_PEOPLE += "|customer|client|user"
_HOLDERS = "pat|pt|subj|cust|member|employee|student|donor|borrower|account|policy|record|nhs"
_HOLDERS += "|encounter|admission|stay|episode"
_KIN = "child|mother|woman|family|fam|household|hh|animal|player|hadm|icustay|sub|usubj|rand"
_NUMBER = "no|nr|nbr|num|number|code|key|ref"
_PERSON_ID = re.compile(
    rf"((unique|study|anon) ?)?(({_PEOPLE}|{_HOLDERS}|{_KIN}) ?)?(id|identifier)"
    rf"|id ?(de )?({_PEOPLE}|{_HOLDERS})|mrn|seqn"
)
#: These may also name a category, such as a school subject, or cases against controls.
_PERHAPS_PERSON = re.compile(
    rf"(({_NUMBER}) ?)?({_PEOPLE})|({_PEOPLE}|{_HOLDERS}|id) ?({_NUMBER}|name)"
)
#: These need many values: in a survey, pid is the party that one identifies with.
_SHORT_ID = re.compile(r"[puer] ?id|nr|nbr")
_ROW_NUMBER = re.compile(rf"row ?(names?|index|id|{_NUMBER})|unnamed 0|(s|sl|sr|seq|serial) ?no")
_CODE = re.compile(
    r"id .*|.* id|[puer]id|(.* )?(code|zip|zipcode|postcode|uuid|guid)"
    r"|(store|shop|site|cent(er|re)|hospital|clinic|school|region|product|item)id"
)
_NUMBERED = re.compile(r"(.* )?(no|nr|nbr|number|key|index|idx)|row|column 1|1")
_MEASUREMENT = re.compile(r"\b(rank|age|dose|score|weight|height|count|amount|income|price)s?\b")

#: An identifier may be repeated or missing in a few rows.
_NEARLY_ALL = 0.9
#: Chance would give a measurement half as many ties as neighbours. This many settle it.
_ENOUGH_NEIGHBOURS = 20
_MANY_PEOPLE = 10
#: Words with more rows than this each are sooner categories than the names of people.
_MOST_VISITS = 50
#: For a column whose name says nothing to be the group: how many groups, how large on average,
#: how much alike their classes must be, and how much of the other columns' variance may be left.
_LEAST_GROUPS = 20
_GROUP_SIZES = (1.5, 20)
_CLASS_CORRELATION = 0.3
_VARIANCE_LEFT = 0.6
_FIRST_ROWS = 1000
COLUMNS_COMPARED = 30


class Candidate:
    """A column, and what its name and its values suggest.

    One that stands `alone` beside the class is meant as the input, unless its name says otherwise.
    """

    def __init__(self, attribute: Attribute, cells: Floats, first: bool, alone: bool) -> None:
        self.attribute = attribute
        self.cells = cells
        self._first = first
        self._alone = alone
        self._name = _words(attribute.name)

    @cached_property
    def values(self) -> Floats:
        """The distinct values, in rising order."""
        return np.unique(self.cells[~np.isnan(self.cells)])

    @cached_property
    def kind(self) -> Kind:
        """An identifier has a value for each row; a person's, and a code, recur."""
        count, distinct = int(np.count_nonzero(~np.isnan(self.cells))), len(self.values)
        if _ROW_NUMBER.fullmatch(self._name) and distinct >= max(3, min(count, _LEAST_GROUPS)):
            return "identifier"
        if distinct < 3 or (self._numeric and not is_whole(self.values)):
            return "other"
        if distinct < count and self._names_a_person():
            return "person"
        if _CODE.fullmatch(self._name) or _PERSON_ID.fullmatch(self._name):
            unique = distinct == count or distinct > max(count / 2, _MANY_PEOPLE)
            return "identifier" if unique else "code"
        nearly_unique = distinct >= _NEARLY_ALL * count and count >= _MANY_PEOPLE
        return "identifier" if nearly_unique and self._numbers_the_rows(count) else "other"

    def follows_individuals(self, events: Mask, others: Sequence[Floats]) -> bool:
        """Whether the rows of a value look like visits of one person, whatever the column's name.

        They agree on the class, and in the other columns they are far more alike than the rows of
        neighbouring values are, which sets a person's number apart from a measurement.
        """
        distinct = len(self.values)
        if distinct < _LEAST_GROUPS or not (
            _GROUP_SIZES[0] <= len(self.cells) / distinct <= _GROUP_SIZES[1]
        ):
            return False
        if self._numeric and not self._could_be_numbering():
            return False
        groups = groups_of(self.cells)
        if intraclass_correlation(events.astype(float), groups) < _CLASS_CORRELATION:
            return False
        left = [share for cells in others if not np.isnan(share := _variance_left(cells, groups))]
        return bool(left) and float(np.mean(left)) <= _VARIANCE_LEFT

    @property
    def could_be_a_count(self) -> bool:
        """Of a word such as "patient" or "code", whose name then says nothing of its role."""
        return self._numeric and len(self.values) < max(
            _LEAST_GROUPS, len(self.cells) / _MOST_VISITS
        )

    @property
    def _numeric(self) -> bool:
        return self.attribute.type == "numeric"

    def _names_a_person(self) -> bool:
        if _PERSON_ID.fullmatch(self._name):
            return True
        distinct = len(self.values)
        if _SHORT_ID.fullmatch(self._name):
            return distinct >= _MANY_PEOPLE
        numbered = all(re.search(r"\d", label) for label in self.attribute.values[:_MANY_PEOPLE])
        named = distinct >= max(_MANY_PEOPLE, len(self.cells) / _MOST_VISITS)
        enough = distinct >= _MANY_PEOPLE / 2 if numbered else named
        return enough and bool(_PERHAPS_PERSON.fullmatch(self._name))

    def _numbers_the_rows(self, count: int) -> bool:
        if not self._numeric:
            return count >= _ENOUGH_NEIGHBOURS
        if _MEASUREMENT.search(self._name):
            return False
        if _NUMBERED.fullmatch(self._name) or _PERHAPS_PERSON.fullmatch(self._name):
            return len(self.values) == count or self._crowded_without_ties(count)
        if self._alone:
            return False
        rising = count > _ENOUGH_NEIGHBOURS and bool((np.diff(self.cells) > 0).all())
        return (self._first and rising) or self._crowded_without_ties(count)

    def _crowded_without_ties(self, count: int) -> bool:
        """This holds for row numbers in any order, and for a random part of them."""
        steps = np.diff(self.values)
        neighbours, ties = np.count_nonzero(steps == steps.min()), count - len(self.values)
        return bool(neighbours >= _ENOUGH_NEIGHBOURS * max(1, ties))

    def _could_be_numbering(self) -> bool:
        dense = np.ptp(self.values) < 2 * len(self.values)
        in_order = bool((np.diff(self.cells) >= 0).all())
        named = _MEASUREMENT.search(self._name)
        return is_whole(self.values) and bool(dense or in_order) and not named


def candidates(
    columns: Sequence[Attribute], matrix: Matrix, skipped: Collection[str]
) -> list[Candidate]:
    """Row names, and the columns of texts or whole numbers that are fine enough to identify."""
    fractions = count_cells(matrix[:_FIRST_ROWS], lambda cells: np.floor(cells) < cells, axis=0)
    (low, high), among_counts = extremes(matrix), is_mostly_zero(matrix)
    fine = (fractions == 0) & (high - low >= 2)
    if among_counts:
        fine &= nonzero_shares(matrix) > 0.5
    positions = [
        j
        for j, column in enumerate(columns)
        if column.name not in skipped
        if (fine[j] and column.type not in ("date", "text", "relational"))
        or (j == 0 and _ROW_NUMBER.fullmatch(_words(column.name)))
    ]
    found = [
        Candidate(columns[j], cells, first=j == 0, alone=len(columns) == 2)
        for j, cells in zip(positions, each_column(matrix, positions), strict=False)
    ]
    return [one for one in found if not (among_counts and one.could_be_a_count)]


def likely_group(
    found: Sequence[Candidate], events: Mask, inputs: dict[str, Floats]
) -> Candidate | None:
    """The coarsest identifier of people or cases: a patient holds several admissions."""
    people = [one for one in found if one.kind == "person"] or [
        one
        for one in found
        if one.kind != "identifier"
        and one.follows_individuals(events, _besides(inputs, one.attribute.name))
    ]
    many = [one for one in people if len(one.values) >= _MANY_PEOPLE]
    return min(many or people, key=lambda one: len(one.values), default=None)


def is_whole(numbers: Floats) -> bool:
    return not (np.floor(numbers) < numbers).any()


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)|[\W_]+", " ", name).strip().lower()


def _besides(inputs: dict[str, Floats], name: str) -> list[Floats]:
    return [cells for other, cells in inputs.items() if other != name]


def _variance_left(cells: Floats, groups: Ints) -> float:
    """The variance within groups over that between neighbouring groups, up to 1."""
    known = np.isfinite(cells)
    cells, groups = cells[known], groups[known]
    one_each = cells[np.unique(groups, return_index=True)[1]]
    if len(one_each) < 2 or not np.ptp(cells):
        return np.nan
    within, between = within_group_variance(cells, groups), (np.diff(one_each) ** 2).mean() / 2
    return float(within / between) if within < between else 1.0
