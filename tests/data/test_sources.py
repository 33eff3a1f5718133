from hashlib import sha256

import numpy as np
import pytest

from scripts import build_cohorts, build_synthetic
from wekabridge.data.sources import COHORTS, locate, read_data, write_data
from wekabridge.support.errors import InputError

SIZES = {
    "smart": (2854, 26, 212),
    "framingham": (4338, 6, 397),
    "indana-synthetic": (2229, 17, 107),
}


@pytest.mark.parametrize("name", COHORTS)
def test_cohorts(name):
    data = read_data(name)
    assert (*data.X.shape, data.y.sum()) == SIZES[name]
    assert data.classes == ["NO_EVENT", "EVENT"]
    assert "General Public License" in data.comment
    np.testing.assert_array_equal(data.matrix, data.matrix.round(3))


@pytest.mark.filterwarnings("ignore:numpy.core:DeprecationWarning")  # SurvSet's pickles
@pytest.mark.parametrize("name", COHORTS)
def test_a_cohort_is_what_its_script_builds(name, tmp_path):
    data = build_synthetic.build() if "synthetic" in name else build_cohorts.build(name)
    write_data(data, tmp_path / "built.arff")
    assert (tmp_path / "built.arff").read_bytes() == locate(name).read_bytes()


def test_the_synthetic_cohort_is_marked_and_has_not_changed():
    text = locate("indana-synthetic").read_bytes()
    assert text.startswith(b"% SYNTHETIC DATA.")
    assert sha256(text).hexdigest()[:16] == "f82502679e83c79b"


def test_a_file_wins_over_a_bundled_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "smart").write_text("x,c\n1,a\n")
    (tmp_path / "framingham").mkdir()
    assert (len(read_data("smart")), len(read_data("framingham"))) == (1, 4338)


def test_class_and_ignored_columns():
    data = read_data("framingham", class_name="sex", ignore=["class", "bmi"])
    assert [column.name for column in data.attributes] == ["sbp", "dbp", "scl", "age"]
    assert data.classes == ["male", "female"]


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("framinghm", {}, "no file framinghm .did you mean 'framingham'"),
        (".", {}, "is a folder"),
        ("smart", {"class_name": "Sex"}, "smart: there is no column 'Sex' .did you mean 'sex'"),
        ("smart", {"ignore": ["class"]}, "it is the class column"),
    ],
)
def test_refusals(source, options, cause):
    with pytest.raises(InputError, match=cause):
        read_data(source, **options)


@pytest.mark.parametrize("name", ["d.xls", "d.xlsx.gz", "d", "d.gz"])
def test_an_unknown_suffix_is_refused(name, tmp_path):
    with pytest.raises(InputError, match="must end in"):
        write_data(read_data("framingham"), tmp_path / name)
    assert not list(tmp_path.iterdir())
