"""A data set or a model as we understand it: facts for JSON, and the same as text."""

from typing import Any

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.follow_up import FollowUp
from wekabridge.data.groups import find_copies
from wekabridge.data.leaks import notice_leaks
from wekabridge.data.matrix import count_cells, extremes, filled
from wekabridge.data.table import Table
from wekabridge.learners.fitted import Fitted
from wekabridge.support.errors import notice
from wekabridge.support.text import counted, grid, listed, notice_text

Facts = dict[str, Any]


def of_data(data: Dataset) -> Facts:
    """Notices are given of what is inferred, and of suspected leaks."""
    learned = dict(zip((a.name for a in data.attributes), data.attributes, strict=True))
    finite = filled(data.matrix, np.full(len(data.columns), np.nan), np.isinf)
    low, high = (
        [b if np.isfinite(b) else None for b in side.tolist()] for side in extremes(finite)
    )
    missing = (count_cells(data.matrix, np.isnan, axis=0) / max(1, len(data))).tolist()
    columns = [
        _column(learned.get(column.name, column), low[j], high[j])
        | {"role": data.role(column), "missing": missing[j]}
        for j, column in enumerate(data.columns)
    ]
    found = {"data": data.relation, "rows": len(data), "class": data.target.name}
    return found | {"event": data.event, "columns": columns} | _of_rows(data)


def of_model(fitted: Fitted) -> Facts:
    header, summary = fitted.header, fitted.summary
    unknown = [None] * len(header.attributes)
    bounds = (summary.low, summary.high) if summary else (unknown, unknown)
    return {
        "scheme": fitted.scheme,
        "class": header.target.name,
        "classes": list(header.classes),
        "event": fitted.event,
        "follow_up": fitted.follow_up and fitted.follow_up._asdict(),
        "rows": summary and sum(summary.class_rows),
        "class_counts": summary and dict(zip(header.classes, summary.class_rows, strict=True)),
        "columns": [_column(*each) for each in zip(header.attributes, *bounds, strict=True)],
        "model": fitted.model.describe(header).strip(),
    }


def data_text(found: Facts) -> str:
    rows = [
        [c["name"], c["type"], c["role"], _share(c["missing"]), _values(c)]
        for c in found["columns"]
    ]
    title = f"{found['data']}: {counted(found['rows'], 'row')}, {counted(len(rows), 'column')}"
    blocks = [title, grid([["column", "type", "role", "missing", "values"], *rows], left=5)]
    if found["class_counts"] is not None:
        groups = f" There are {counted(found['groups'], 'group')}." if found["groups"] else ""
        blocks += [
            _classes(found),
            f"Rows that are copies of another: {found['copies']:,}.{groups}",
        ]
    return "\n\n".join(filter(None, [*blocks, "\n".join(map(notice_text, found["notices"]))]))


def model_text(found: Facts) -> str:
    rows = [[column["name"], column["type"], _values(column)] for column in found["columns"]]
    training = f"Predicts {found['class']}: {listed(found['classes'])}"
    if found["class_counts"]:
        training = f"Trained on {counted(found['rows'], 'row')}\n{_classes(found)}"
    if found["follow_up"]:
        training += f"\nIt predicts the event {FollowUp(**found['follow_up'])}"
    columns = grid([["column", "type", "values in training"], *rows], left=3)
    return "\n\n".join([found["scheme"], training, columns, found["model"]])


def _of_rows(data: Dataset) -> Facts:
    if not data.target.nominal:
        for message in data.column_roles.notices:
            notice(message)
        notice(f"the column {data.target.name!r} holds no classes: choose another with --class")
        return {"class_counts": None, "groups": None, "copies": None, "leaks": []}
    table = Table.of(data)
    roles, counts = table.roles, np.bincount(table.y + 1, minlength=len(data.classes) + 1)[1:]
    for message in roles.notices:
        notice(message)
    copies = find_copies(table.X, table.y, roles.event)
    return {
        "class_counts": dict(zip(data.classes, counts.tolist(), strict=True)),
        "groups": len(np.unique(roles.groups))
        if roles.group and roles.groups is not None
        else None,
        "copies": 0 if copies is None else len(copies) - int(copies.max()) - 1,
        "leaks": notice_leaks(table),
    }


def _column(column: Attribute, low: float | None, high: float | None) -> Facts:
    found: Facts = {"name": column.name, "type": column.type}
    if column.nominal:
        return found | {"labels": list(column.values)}
    if not column.declares_values:
        return found | {"different": len(column.values)}
    plain = column.shown if column.type == "date" else float
    found["range"] = None if low is None or high is None else [plain(low), plain(high)]
    return found | {"unit": column.reading.unit} if column.reading.unit else found


def _values(column: Facts) -> str:
    if "labels" in column:
        return listed(column["labels"], 4)
    if "different" in column:
        return f"{column['different']:,} different" * bool(column["different"])
    ends = (
        end if isinstance(end, str) else Attribute("").shown(end) for end in column["range"] or ()
    )
    return f"{' to '.join(ends)} {column.get('unit', '')}"


def _share(share: float) -> str:
    return "" if not share else "under 0.1%" if share < 0.001 else f"{share:.1%}"


def _classes(found: Facts) -> str:
    total = sum(found["class_counts"].values()) or 1
    rows = [
        [label, f"{count:,}", f"{count / total:.1%}", "the event" * (label == found["event"])]
        for label, count in found["class_counts"].items()
    ]
    return grid([[found["class"], "rows", "share", ""], *rows])
