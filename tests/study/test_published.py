from collections import Counter

import pytest

from wekabridge.study import published


def implied(column, rounding=0.0):
    """Precision and F follow from the recalls and the class counts."""
    recalls = [min(1, column.published(f"recall_{side}") + rounding) for side in (0, 1)]
    hits = [recall * count for recall, count in zip(recalls, published.COUNTS, strict=True)]
    values = {}
    for side in (0, 1):
        called = hits[side] + published.COUNTS[1 - side] - hits[1 - side]
        values[f"precision_{side}"] = hits[side] / called if called else 0
        values[f"f_{side}"] = 2 * hits[side] / (called + published.COUNTS[side])
    return values


def test_there_are_seventy_columns_with_names_of_their_own():
    tables = Counter(column.table for column in published.columns())
    assert tables == {1: 8, 2: 5, 3: 7, 4: 15, 5: 15, 7: 5, 8: 5, 10: 5, 11: 5}
    assert len({column.name for column in published.columns()}) == 70


def test_the_misprints_are_the_figures_that_contradict_their_column():
    # No count of 107 events gives this column's recall of 0.011, so it implies nothing.
    for column in (c for c in published.columns() if c.name != "table_3_cost_15"):
        for measure, value in implied(column).items():
            near = [implied(column, rounding)[measure] for rounding in (-0.0005, 0, 0.0005)]
            wrong = not min(near) - 0.03 <= column.printed[measure] <= max(near) + 0.03
            assert wrong == (measure in column.corrected), (column.name, measure)
            if wrong:
                assert column.published(measure) == pytest.approx(value, abs=0.002)


@pytest.mark.parametrize(("table", "totals"), [(6, (537, 28)), (9, (546, 24))])
def test_the_margins_add_up_to_the_printed_totals(table, totals):
    bands = published.bands(table)
    assert tuple(sum(band.errors[side] for band in bands) for side in (0, 1)) == totals
    assert [band.up_to for band in bands] == [1, *(band.above for band in bands[:-1])]
