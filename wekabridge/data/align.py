"""Matching new data to a model's header: columns and labels go by name, never by position."""

from dataclasses import replace

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.follow_up import FollowUp
from wekabridge.data.garbled import spellings
from wekabridge.data.groups import find_copies, groups_of
from wekabridge.data.matrix import columns_of, compact, each_column, with_columns
from wekabridge.data.roles import Roles
from wekabridge.data.table import Header, Table, class_codes, usable
from wekabridge.support.errors import InputError, notice, suggestion
from wekabridge.support.text import listed
from wekabridge.support.types import Floats, Matrix

#: In this many rows, a column of so few labels is bound to hold one that the model knows.
_MANY_ROWS = 20
_FEW_LABELS = 12


def inputs_like(header: Header, data: Dataset) -> Matrix:
    """The data's cells, in the header's column order and label codes.

    The cells of a text column stand for the data's own texts, which `header_for` gives.
    """
    positions = _positions(data, header.attributes)
    X, given = columns_of(data.matrix, positions), [data.columns[j] for j in positions]
    pairs = enumerate(zip(header.attributes, given, strict=True))
    unlike = [j for j, (wanted, own) in pairs if not _alike(wanted, own)]
    converted = (
        (j, _column_like(header.attributes[j], given[j], cells))
        for j, cells in zip(unlike, each_column(X, unlike), strict=False)
    )
    return with_columns(X, converted)


def header_for(header: Header, data: Dataset | None) -> Header:
    """The header, with the data's texts in its text columns, or with none."""
    if not header.texts:
        return header
    texts = {} if data is None else {column.name: column.values for column in data.columns}
    columns = (
        replace(column, values=texts.get(column.name, ())) if column.is_text else column
        for column in header.attributes
    )
    return replace(header, attributes=tuple(columns))


def table_like(header: Header, roles: Roles, data: Dataset) -> Table:
    """A test set: `inputs_like`, with the class, and with the roles of the training data."""
    if roles.follow_up and not data.options.follow_up:
        data = _followed(header, roles.event, roles.follow_up, data)
    (position,) = _positions(data, (header.target,))
    y = class_codes(_column_like(header.target, data.columns[position], data.cells(position)))
    if not usable(y, data.weights).any():
        raise InputError("no row of the test data has one of the training data's classes")
    X, groups = compact(inputs_like(header, data)), None
    if any(column.name == roles.group for column in data.columns):
        groups = groups_of(data.cells(str(roles.group)))
    elif not roles.like_weka:
        groups = find_copies(X, y, roles.event)
    roles = replace(roles, groups=groups, times=None)
    return Table(header_for(header, data), X, y, data.weights, roles)


def columns_to_read(
    header: Header, follow_up: FollowUp | None, *numeric: str | None
) -> list[Attribute]:
    """The `like` of a test set: a model's columns, any others that must be numbers, the class."""
    known = (*header.names, header.target.name)
    names = [name for name in (follow_up and follow_up.name, *numeric) if name not in known]
    return [*header.attributes, *(Attribute(name) for name in names if name), header.target]


def _followed(header: Header, event: int, follow_up: FollowUp, data: Dataset) -> Dataset:
    if follow_up.name not in (column.name for column in data.columns):
        raise InputError(
            f"the model predicts the event {follow_up}, and the data has no column "
            f"{follow_up.name!r}: rename its follow-up time or, for a saved model, give --follow-up"
        )
    _positions(data, (header.target,))
    data = data.with_class(header.target.name).with_roles(event=header.classes[event])
    return data.with_follow_up(*follow_up)


def _positions(data: Dataset, wanted: tuple[Attribute, ...]) -> list[int]:
    known = {column.name: j for j, column in enumerate(data.columns)}
    known = {s: j for name, j in known.items() for s in spellings(name)[1:]} | known
    names = [attribute.name for attribute in wanted]
    if absent := [name for name in names if name not in known]:
        others = f" (nor {len(absent) - 1} more)" if absent[1:] else ""
        hint = suggestion(absent[0], set(known).difference(names))
        raise InputError(
            f"the data has no column {absent[0]!r}{hint}, which the model needs{others}"
        )
    return [known[name] for name in names]


def _alike(wanted: Attribute, given: Attribute) -> bool:
    if wanted.is_text:
        return given.type in ("text", "string", "nominal")
    return (given.type, given.values) == (wanted.type, wanted.values)


def _column_like(wanted: Attribute, given: Attribute, cells: Floats) -> Floats:
    present = ~np.isnan(cells)
    if not present.any() or _alike(wanted, given):
        return cells
    if not wanted.nominal or given.type in ("date", "relational"):
        raise InputError(
            f"column {wanted.name!r} is {given.type}, but the model learned it as {wanted.type}"
        )
    distinct, inverse = np.unique(cells[present], return_inverse=True)
    labels = list(map(given.text, distinct))
    codes = {label: code for code, label in enumerate(wanted.values)}
    labels = [next((s for s in spellings(label) if s in codes), label) for label in labels]
    if len(codes) <= _FEW_LABELS >= len(labels):
        labels = [wanted.label_like(label) or label for label in labels]
    column = np.full(len(cells), np.nan)
    column[present] = np.array([codes.get(label, np.nan) for label in labels])[inverse]
    if np.isnan(column).all() and present.sum() >= _MANY_ROWS and len(codes) <= _FEW_LABELS:
        raise InputError(
            f"column {wanted.name!r} holds none of the labels that the model knows: it has "
            f"{listed(labels)}, and the model has {listed(wanted.values)}; rename them, or empty "
            "the column"
        )
    if unseen := [label for label in labels if label not in codes]:
        notice(
            f"column {wanted.name!r} has an unseen label, such as {unseen[0]!r}, in "
            f"{np.isnan(column[present]).sum()} of {len(cells)} rows: counted as missing"
        )
    return column
