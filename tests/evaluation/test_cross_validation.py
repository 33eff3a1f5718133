import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import wekabridge as wb
from tests.cohorts import awkward, cohort
from wekabridge.jvm.runtime import wrapper_module


@pytest.mark.parametrize(("folds", "seed"), [(10, 1), (7, -3), (240, 2)])
def test_measures_are_those_of_the_wrappers_own_cross_validation(tmp_path, folds, seed):
    wb.write_arff(awkward(), tmp_path / "data.arff")
    instances = wrapper_module("weka.core.converters").load_any_file(str(tmp_path / "data.arff"))
    instances.class_is_last()
    classifiers = wrapper_module("weka.classifiers")
    weka = classifiers.Evaluation(instances)
    random = wrapper_module("weka.core.classes").Random(seed)
    weka.crossvalidate_model(
        classifiers.Classifier("weka.classifiers.trees.J48"), instances, folds, random
    )

    result = wb.evaluate(wb.J48(), awkward(), folds, seed)
    np.testing.assert_array_equal(result.confusion, weka.confusion_matrix)
    for measure in ("recall", "precision", "f_measure"):
        assert getattr(result, measure).tolist() == [getattr(weka, measure)(c) for c in range(3)]
    # The one difference: Weka's AUC counts a row with no class as a non-event. We leave it out.
    event, score, known = result.y == 2, result.scores[:, 2], result.y >= 0
    as_weka = roc_auc_score(event, score, sample_weight=result.weights)
    right = roc_auc_score(event, score, sample_weight=result.weights * known)
    assert weka.area_under_roc(2) == pytest.approx(as_weka, abs=1e-12)
    assert result.auc == pytest.approx(right, abs=1e-12)
    assert result.g_mean == pytest.approx(np.cbrt(result.recall.prod()))


def test_a_test_set_is_scored_by_the_model_of_all_the_training_rows():
    train, test = cohort(), cohort((50, 30), seed=1)
    result = wb.evaluate(wb.BalancedBagging(), train, test=test)
    scores = wb.BalancedBagging().fit(train).predict_proba(test)
    assert (result.scores == scores).all()
    assert result.auc == pytest.approx(roc_auc_score(test.y, scores[:, 1]))


def test_a_model_with_one_answer_gets_a_notice_and_no_precision():
    with pytest.warns(wb.Notice, match="only ever predicts one class, 'well'"):
        result = wb.evaluate("ZeroR", cohort())
    assert result.to_dict()["precision"] == [0.9, None]
    assert result.g_mean == 0


def test_an_empty_class_does_not_zero_the_g_mean():
    result = wb.evaluate(wb.BalancedBagging(), cohort((100, 0, 25)))
    assert result.g_mean == pytest.approx(np.sqrt(result.recall[0] * result.recall[2]))
    assert result.rare_class == "worse"
