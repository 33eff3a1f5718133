from dataclasses import replace

import numpy as np
import pytest

from tests.cohorts import cohort
from wekabridge import Attribute, InputError, Notice
from wekabridge.data.align import inputs_like, table_like
from wekabridge.data.table import Header, Table


def with_column(data, j, column, cells):
    matrix = data.matrix.copy()
    matrix[:, j] = cells
    return replace(data, columns=(*data.columns[:j], column, *data.columns[j + 1 :]), matrix=matrix)


def test_columns_and_labels_match_by_name():
    data = cohort(gaps=0.1)
    table = Table.of(data)
    for j in (3, 4):
        column = data.columns[j]
        flipped = replace(column, values=column.values[::-1])
        data = with_column(data, j, flipped, len(column.values) - 1 - data.matrix[:, j])
    aligned = table_like(
        table.header,
        table.roles,
        replace(data, columns=data.columns[::-1], matrix=data.matrix[:, ::-1]),
    )
    np.testing.assert_array_equal(aligned.X, table.X)
    np.testing.assert_array_equal(aligned.y, table.y)


def test_an_unseen_label_is_missing_and_counted():
    data = cohort()
    pink = Attribute("colour", "nominal", ("red", "green", "pink"))
    blue = data.X[:, 3] == 2
    with pytest.warns(Notice, match=f"'pink', in {blue.sum()} of 200 rows"):
        X = inputs_like(Table.of(data).header, with_column(data, 3, pink, data.X[:, 3]))
    assert (np.isnan(X[:, 3]) == blue).all()


def test_numbers_match_labels_that_spell_them():
    data = cohort()
    header = Header((Attribute("colour", "nominal", ("2", "1", "0")),), data.target)
    numeric = with_column(data, 3, Attribute("colour"), data.X[:, 3])
    assert (inputs_like(header, numeric)[:, 0] == 2 - data.X[:, 3]).all()


def test_an_absent_or_retyped_column_is_refused():
    data = cohort()
    header = Table.of(data).header
    with pytest.raises(InputError, match=r"no column 'dose' \(did you mean 'Dose'"):
        inputs_like(header, with_column(data, 0, Attribute("Dose"), 0))
    with pytest.raises(InputError, match="'dose' is nominal, but the model learned it as numeric"):
        inputs_like(header, with_column(data, 0, Attribute("dose", "nominal", ("low",)), 0))
