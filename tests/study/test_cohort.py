import shutil
from dataclasses import replace

import pytest

from tests.cohorts import cohort
from wekabridge.data.attribute import Attribute
from wekabridge.data.sources import locate, read_data, write_data
from wekabridge.study.cohort import Cohort


def of(source):
    return Cohort.of(read_data(source), str(source))


def test_the_bundled_cohorts_are_not_indana():
    assert of("indana-synthetic").kind == "SYNTHETIC data, not INDANA"
    assert of("indana-synthetic").recipes.cost_scale == 1
    assert of("smart").kind == "real public data, not INDANA"
    assert of("smart").recipes.cost_scale == pytest.approx(2642 / 212 / 19.83)


def test_a_copy_of_the_stand_in_is_still_synthetic(tmp_path):
    shutil.copy(locate("indana-synthetic"), tmp_path / "indana.arff")
    write_data(read_data("indana-synthetic").take(slice(None, None, -1)), tmp_path / "indana.csv")
    assert of(tmp_path / "indana.arff").origin == of(tmp_path / "indana.csv").origin == "synthetic"


def test_a_name_does_not_make_a_file_synthetic(tmp_path):
    write_data(replace(cohort(), relation="synthetic valves"), tmp_path / "synthetic_valves.arff")
    assert of(tmp_path / "synthetic_valves.arff").kind == "your own file"


def test_a_file_is_never_said_to_be_indana(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_data(cohort((2122, 107)), "indana.arff")
    found = of(tmp_path / "indana.arff")
    assert (found.name, found.kind) == ("indana.arff", "your own file")
    assert "nothing here can tell whether it is INDANA" in found.caveat
    shutil.copy("indana.arff", "smart")
    assert of("smart").kind == "your own file"


def test_a_declared_class_without_rows_is_no_third_class():
    data = cohort((20, 80))
    target = Attribute("outcome", "nominal", ("ill", "well", "unused"))
    found = Cohort.of(replace(data, columns=(*data.columns[:-1], target)), __file__)
    assert (found.labels, found.counts) == (["well", "ill"], (80, 20))
