"""What the event is, what each column is for, and how the rows may be split.

All three are decided once, on the whole data and before any split. `RoleOptions` is what the user
says, `ColumnRoles` is the decision by name, and `Roles` is that decision for each row.
"""

from __future__ import annotations

import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from wekabridge.data.attribute import Attribute
from wekabridge.data.follow_up import FollowUp
from wekabridge.data.identifiers import COLUMNS_COMPARED, candidates, likely_group
from wekabridge.data.matrix import each_column
from wekabridge.support.types import Floats, Ints, Mask, Matrix


@dataclass(frozen=True)
class RoleOptions:
    """With `like_weka`, no role is inferred. `inputs` are learned from whatever they look like."""

    event: str | None = None
    group: str | None = None
    time: str | None = None
    like_weka: bool = False
    inputs: frozenset[str] = frozenset()
    follow_up: FollowUp | None = None


@dataclass(frozen=True, eq=False)
class ColumnRoles:
    """`codes` has the values of each numeric column that is learned from as labels.

    `notices` says, a line each, what was inferred and how to undo it.
    """

    group: str | None = None
    identifiers: frozenset[str] = frozenset()
    codes: dict[str, Floats] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    @classmethod
    def infer(
        cls,
        columns: Sequence[Attribute],
        matrix: Matrix,
        class_index: int,
        events: Mask,
        ignored: Collection[str],
        options: RoleOptions,
    ) -> ColumnRoles:
        """An ignored column can still be the group: ignoring an id does not undo the repeats."""
        if options.like_weka:
            return cls(options.group)
        settled = {columns[class_index].name, options.group or "", options.time or ""}
        settled |= {options.follow_up.name} if options.follow_up else set()
        found = candidates(columns, matrix, settled | options.inputs)
        inputs = {
            column.name: j
            for j, column in enumerate(columns)
            if column.learnable and column.name not in settled and column.name not in ignored
        }
        identifiers = {c.attribute.name for c in found if c.kind in ("identifier", "person")}
        first = [name for name in inputs if name not in identifiers][:COLUMNS_COMPARED]
        others = dict(zip(first, each_column(matrix, map(inputs.__getitem__, first)), strict=False))
        person = None if options.group else likely_group(found, events, others)
        group = person.attribute.name if person else options.group
        identifiers.discard(group or "")
        codes = {
            name: one.values
            for one in found
            if one.kind == "code" and one.attribute.type == "numeric"
            if (name := one.attribute.name) in inputs and name != group
        }
        notices = [_identifier_notice(name) for name in inputs if name in identifiers]
        notices += [_code_notice(name) for name in codes]
        if person:
            notices.append(_group_notice(person.attribute.name, len(person.values)))
        return cls(group, frozenset(identifiers), codes, tuple(notices))


@dataclass(frozen=True, eq=False)
class Roles:
    """The roles of a table's rows. They travel with every sample, so no bag or fold guesses again.

    `event` and `strays` are class codes. Rows with one number in `groups` stay on one side of
    every split: they share a value of the column `group`, or are copies. `times` holds the column
    `time`.
    """

    event: int
    strays: tuple[int, ...] = ()
    groups: Ints | None = None
    group: str | None = None
    times: Floats | None = None
    time: str | None = None
    like_weka: bool = False
    notices: tuple[str, ...] = ()
    follow_up: FollowUp | None = None

    def take(self, rows: Ints) -> Roles:
        return replace(
            self,
            groups=None if self.groups is None else self.groups[rows],
            times=None if self.times is None else self.times[rows],
        )


def _identifier_notice(name: str) -> str:
    return (
        f"the column {name!r} numbers or names the rows, so it is not learned from; to learn from "
        f"it, give it a type with --type {shlex.quote(name + '=TYPE')}, or use --like-weka"
    )


def _code_notice(name: str) -> str:
    return (
        f"the column {name!r} holds codes, so its numbers are taken as labels; to keep them as "
        f"numbers, use --type {shlex.quote(name + '=numeric')} or --like-weka"
    )


def _group_notice(name: str, count: int) -> str:
    return (
        f"the column {name!r} identifies {count:,} people or cases, some with several rows, so it "
        "is not learned from and the rows of each stay in one fold; --like-weka splits by row"
    )
