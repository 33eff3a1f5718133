from dataclasses import replace

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import OneSidedSelection

import wekabridge as wb
from tests.cohorts import awkward, cohort
from wekabridge.data.table import Table
from wekabridge.jvm.runtime import java_class
from wekabridge.learners.instances import java_table
from wekabridge.learners.sample import Sample
from wekabridge.sampling import neighbours
from wekabridge.sampling.kmeans import k_means
from wekabridge.sampling.space import Space
from wekabridge.schemes.resampled import SAMPLERS


def resample(data, sampler, ratio=None):
    return wb.Resampled(sampler=sampler, ratio=ratio).resample(Sample.of(Table.of(data)).labelled())


@pytest.mark.parametrize(
    ("sampler", "counts"),
    [("under", [40, 20, 30]), ("over", [180, 90, 90]), ("smote", [180, 90, 90])],
)
def test_samplers_reach_the_ratio(sampler, counts):
    chosen = resample(cohort((180, 20, 30), gaps=0.1), sampler, 2)
    assert chosen.class_counts.tolist() == counts
    assert (len(set(chosen.rows)) == len(chosen)) == (sampler != "over")


@pytest.mark.parametrize("ignored", [[], ["colour"], ["dose", "age", "noise"]])
def test_smote_stays_among_the_rare_rows(ignored):
    data = cohort().ignoring(ignored)
    chosen = resample(data, "smote")
    new, rare = chosen.X[chosen.origin < 0], data.X[data.y == 1]
    assert len(new) == 160
    assert ((new >= rare.min(axis=0) - 1e-9) & (new <= rare.max(axis=0) + 1e-9)).all()
    assert "colour" in ignored or set(new[:, -1]) <= {0, 1, 2}


def test_smote_does_not_depend_on_units():
    data = cohort()
    scaled = replace(data, matrix=data.matrix * [1024, 1, 1, 1, 1])
    np.testing.assert_allclose(
        resample(scaled, "smote").X / [1024, 1, 1, 1], resample(data, "smote").X
    )


def test_one_sided_selection_drops_only_common_rows():
    counts = resample(cohort(gaps=0.1), "one-sided").class_counts
    assert counts[0] < 180
    assert counts[1] == 20


def test_barycentres_are_added_where_the_learner_always_misses():
    data = cohort((300, 40), shift=12)
    hidden = np.flatnonzero(data.y == 1)[:8]
    data.matrix[hidden] = data.matrix[data.y == 0][:8]
    data.matrix[hidden, -1] = 1
    chosen = resample(data, "barycentres")
    new = chosen.take(chosen.origin < 0)
    assert new.class_counts.tolist() == [0, 6]
    assert new.X[:, 0].max() < 4


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_samplers_see_the_training_fold_only(sampler):
    memoriser = wb.Resampled(wb.WekaClassifier("IBk"), sampler)
    assert abs(wb.evaluate(memoriser, cohort((400, 80), shift=0), 3).auc - 0.5) < 0.1
    for data in (cohort((398, 2)), cohort((5, 1)), cohort((30, 0, 9)), awkward()):
        assert len(memoriser.fit(data).predict(data)) == len(data)


@pytest.mark.parametrize("seed", range(40))
def test_k_means_is_wekas(seed):
    data = (
        awkward(seed) if seed % 2 else cohort((9, 3), seed=seed).ignoring(["dose", "age", "noise"])
    )
    table = Table.of(data)
    instances = java_table(table).select(None, table.weights, None)
    instances.setClassIndex(-1)
    instances.deleteAttributeAt(instances.numAttributes() - 1)
    weka = java_class("weka.clusterers.SimpleKMeans")()
    weka.setOptions(["-O", "-N", "5", "-S", str(seed)])
    weka.buildClusterer(instances)
    space = Space.of(table.header, table.X, table.weights)
    centres = k_means(table.header, space, table.X, table.weights, 5, seed)
    assert centres.tolist() == [list(row.toDoubleArray()) for row in weka.getClusterCentroids()]


@pytest.mark.parametrize("ratio", [None, 0.5, 2])
@pytest.mark.parametrize("counts", [(60, 60), (50, 70), (80, 40, 20)])
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_no_sampler_drops_an_event(sampler, counts, ratio):
    data = cohort(counts).with_roles(event="ill")
    chosen = resample(data, sampler, ratio)
    assert set(np.flatnonzero(data.y == 1)) <= set(chosen.origin)
    assert chosen.class_counts.min() > 5


@pytest.mark.parametrize("seed", range(5))
def test_on_numbers_the_samplers_are_imbalanced_learns(seed):
    data = cohort((300, 40), seed=seed).ignoring("colour")
    low, width = data.X.min(axis=0), np.ptp(data.X, axis=0)
    theirs = SMOTE(random_state=1).fit_resample((data.X - low) / width, data.y)[0]
    np.testing.assert_allclose(resample(data, "smote").X, theirs * width + low, atol=1e-9)
    selection = OneSidedSelection(random_state=1)
    selection.fit_resample((data.X - low) / width, data.y)
    assert resample(data, "one-sided").rows.tolist() == sorted(selection.sample_indices_)


def test_smote_gives_the_commonest_label_of_the_neighbours():
    data = cohort((200, 40))
    events = np.flatnonzero(data.y == 1)
    data.matrix[events, 3] = np.arange(40) > 0
    chosen = resample(data, "smote")
    assert set(chosen.X[chosen.origin < 0, 3]) == {1}


def test_a_search_that_is_cut_in_two_finds_most_neighbours(monkeypatch):
    table = Table.of(cohort((3000, 1000)))
    space, rows = Space.of(table.header, table.X, table.weights), np.arange(4000)
    distances = space.distances(table.X, table.X) + np.diag(np.full(4000, np.inf))
    exact = neighbours.nearest_others(space, table.X, rows, 3)
    np.testing.assert_array_equal(exact, distances.argsort(kind="stable")[:, :3])
    monkeypatch.setattr(neighbours, "_MOST_PAIRS", 1_000_000)
    assert 0.9 < (neighbours.nearest_others(space, table.X, rows)[:, 0] == exact[:, 0]).mean() < 1
