import signal
import subprocess
import sys
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import wekabridge as wb
from scripts import suite
from scripts.timing.inputs import generated
from tests.cohorts import awkward, cohort
from tests.learners.c45 import random_tables
from wekabridge.data.attribute import Attribute
from wekabridge.data.table import Table
from wekabridge.learners.c45.learner import C45
from wekabridge.learners.sample import Sample
from wekabridge.sampling.bags import balanced_bags


def numbers(cells, y):
    columns = Attribute("x"), Attribute("class", "nominal", ("a", "b"))
    return wb.Dataset(columns, np.column_stack([cells, y]).astype(float), np.ones(len(y)))


def test_it_equals_j48_on_random_tables():
    found = {seed: random_tables.check(seed) for seed in range(500)}
    assert {seed: each for seed, each in found.items() if set(each[1]) - {"a half"}} == {}
    assert {flag for flags, _ in found.values() for flag in flags.split() if flag[0] == "-"} == {
        f"-{letter}" for letter in "CMUABSOJ"
    }


def test_that_check_sees_a_different_tree(monkeypatch):
    rules = C45._rules
    monkeypatch.setattr(
        C45,
        "_rules",
        lambda self, header: rules(self, header)._replace(raise_subtrees=False),
    )
    assert any("probabilities" in random_tables.check(seed)[1] for seed in range(200))


@pytest.mark.parametrize("name", [*suite.SUITE, "indana-synthetic"])
def test_it_equals_j48_on_real_sets_and_their_bags(name):
    sample = Sample.of(Table.of(suite.load(name)))
    for rows in (sample, *balanced_bags(sample, 3, 1)):
        assert set(random_tables.differences(rows, "", sample.X)) <= {"a half"}


def test_it_equals_j48_where_neighbouring_cuts_gain_almost_the_same():
    sample = Sample.of(Table.of(generated(60_000, 0.3, width=6, nominal=1)))
    assert random_tables.differences(sample, "-M 500", sample.X) == []


@pytest.mark.parametrize("flags", ["", "-B", "-C 0.7"])
def test_it_equals_j48_on_extreme_numbers_and_weights(flags):
    cells = np.repeat([-np.inf, -1e300, -0.0, 0.0078125, 1e22, np.inf], 4)
    data = numbers(cells, np.arange(24) // 4 % 2)
    data = replace(data, weights=np.where(cells == 1e22, 1e7, 1))
    sample = Sample.of(Table.of(data))
    assert random_tables.differences(sample, flags, sample.X) == []


@pytest.mark.parametrize(
    "scheme",
    [
        "BalancedBagging -I 5",
        "MetaCost -I 3",
        "Resampled -sampler smote",
        "MarginBoost -I 6",
        "CSB -I 6",
    ],
)
def test_no_scheme_changes_with_it_in_place_of_j48(scheme):
    data = awkward()
    ours, wekas = (wb.from_scheme(f"{scheme} -W {tree}").fit(data) for tree in ("C45", "J48"))
    assert ours.predict_scores(data) == pytest.approx(wekas.predict_scores(data), abs=1e-9)


def test_it_is_the_default_tree_and_j48_stays_wekas():
    for name in ("BalancedBagging", "MetaCost", "Resampled"):
        assert wb.to_scheme(wb.from_scheme(name)).endswith("-W C45")
    member = wb.from_scheme("BalancedBagging -I 1 -W J48").fit(cohort()).estimators_[0]
    assert member.model.kind == "weka"
    assert wb.C45().get_params() == wb.J48().get_params()


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("C45 -R", "no option '-R'.*use J48"),
        ("BalancedBagging -- -doNotMakeSplitPointActualValue", "use J48"),
        ("C45 -U -C 0.1", "-U does not prune"),
        ("C45 -U -S", "-U does not prune"),
        ("C45 -C 1", "above 0 and below 1"),
    ],
)
def test_options_that_it_refuses(scheme, message):
    with pytest.raises(wb.InputError, match=message):
        wb.from_scheme(scheme)


def test_a_tree_5000_levels_deep_grows_prunes_prints_and_is_stored(tmp_path):
    """Each cut can only take a run of one class off the end."""
    y = np.arange(26 * 5100) // 26 % 2
    data = numbers(np.arange(len(y)), y)
    model = wb.C45(no_mdl_correction=True).fit(data)
    wb.save_model(model, tmp_path / "deep.wbm")
    loaded = wb.load_model(tmp_path / "deep.wbm")
    assert (loaded.predict_proba(data.take(slice(0, None, 13))).argmax(axis=1) == y[::13]).all()
    assert loaded.predict_proba(np.array([[np.nan]]))[0] == pytest.approx([0.5, 0.5])
    assert "|   " * 5000 in str(loaded)


def test_a_batch_holds_one_copy_of_the_table_however_many_members():
    sample = Sample.of(Table.of(generated(20_000, 0.01)))
    learner = wb.C45(min_leaf=2000, n_jobs=1)
    learner.train(sample)
    peaks = []
    for members in (1, 12):
        tracemalloc.start()
        learner.train_many([sample] * members)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert sample.table.X.nbytes < peaks[1] < 1.02 * peaks[0]


@pytest.mark.parametrize("field", ["first", "column"])
@pytest.mark.parametrize("value", [-99, 10**6])
def test_a_damaged_tree_is_not_walked(field, value):
    data = cohort((100, 100))
    model = wb.C45().fit(data)
    model.fitted_.model.nodes[field][0] = value
    with pytest.raises(IndexError):
        model.predict(data)


def test_fitting_saving_loading_and_predicting_need_no_java(python, tmp_path):
    model, out = str(tmp_path / "m.wbm"), str(tmp_path / "scored.csv")
    ran = python(f"""
import sys, wekabridge as wb
from wekabridge.cli.main import main
assert not main(["train", "smart", "--scheme", "BalancedBagging", "--model", {model!r}])
assert not main(["predict", {model!r}, "smart", "--out", {out!r}])
assert "pruned tree" in str(wb.load_model({model!r}))
print("jpype" in sys.modules and sys.modules["jpype"].isJVMStarted())
""")
    assert ran.out.split()[-1] == "False", ran.err


def test_ctrl_c_ends_a_command_in_the_middle_of_a_tree(tmp_path):
    y = np.arange(26 * 20_000) // 26 % 2
    wb.write_data(numbers(np.arange(len(y)) * 0.5, y), tmp_path / "deep.arff")
    words = ["train", tmp_path / "deep.arff", "--like-weka", "--scheme", "C45 -J"]
    command = [sys.executable, "-m", "wekabridge", *words, "--model", tmp_path / "m.wbm"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as running:
        time.sleep(4)
        assert running.poll() is None
        running.send_signal(signal.SIGINT)
        assert running.wait(5) == -signal.SIGINT


def test_a_tree_does_not_depend_on_the_others_in_its_batch():
    sample = Sample.of(Table.of(wb.read_data("smart")))
    bags = balanced_bags(sample, 6, 1)
    for bag, tree in zip(bags, wb.C45().train_many(bags), strict=True):
        assert (wb.C45().train(bag).probabilities == tree.probabilities).all()


@pytest.mark.parametrize("column", [3, 4], ids=["input", "class"])
@pytest.mark.parametrize("cell", [-1, 3, np.inf])
def test_a_cell_that_is_no_label_is_refused_before_compiled_code_meets_it(column, cell):
    data = cohort()
    data.matrix[7, column] = cell
    with pytest.raises(wb.InputError, match=f"indices from 0, not {cell}"):
        wb.C45().fit(data)
