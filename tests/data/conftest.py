import numpy as np
import pytest

from wekabridge.data.sources import read_data
from wekabridge.jvm.runtime import java_class


def _cells(data):
    """Rows of plain values: numbers, texts and None."""
    return [
        [
            None if np.isnan(x) else x if c.type in ("numeric", "date") else c.values[int(x)]
            for c, x in zip(data.columns, row, strict=True)
        ]
        for row in data.matrix.tolist()
    ]


@pytest.fixture
def cells():
    return _cells


@pytest.fixture
def load(tmp_path):
    """Read a text as the file of this name."""

    def read(text, name="d.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_data(tmp_path / name, **options)

    return read


@pytest.fixture
def stock_weka():
    """The Instances that Weka's own reader makes of an ARFF text."""
    return lambda text: java_class("weka.core.Instances")(java_class("java.io.StringReader")(text))
