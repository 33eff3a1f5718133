from dataclasses import replace

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import cohort
from wekabridge.schemes.resampled import SAMPLERS


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_real_rows_keep_their_ids_and_synthetic_rows_have_none(cli, tmp_path, sampler):
    data = cohort(unlabelled=3, gaps=0.05, shift=0.5)
    ids = wb.Attribute("id", "string", tuple(map(str, range(len(data)))))
    matrix = np.column_stack([np.arange(len(data)), data.matrix])
    data = replace(data, columns=(ids, *data.columns), matrix=matrix, class_index=-1)
    wb.write_arff(data, tmp_path / "in.arff")

    ran = cli("resample", tmp_path / "in.arff", "--sampler", sampler, "--out", tmp_path / "o.arff")
    out = wb.read_arff(tmp_path / "o.arff")
    real = ~np.isnan(out.matrix[:, 0])
    sources = [int(out.columns[0].values[int(code)]) for code in out.matrix[real, 0]]
    assert ran.status == 0
    assert len(out) != len(data)
    assert {0, 1, 2} <= set(sources)
    np.testing.assert_array_equal(out.matrix[real, 1:], data.matrix[sources, 1:])
    assert (~real).any() == (sampler in ("smote", "barycentres"))
    assert (out.y[~real] == 1).all()


def test_the_input_is_never_overwritten(cli, tmp_path):
    path = tmp_path / "in.arff"
    wb.write_arff(cohort(), path)
    ran = cli("resample", path, "--sampler", "under", "--out", path)
    assert (ran.status, len(wb.read_arff(path))) == (2, 200)
