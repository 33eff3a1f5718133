import pytest
from sklearn.ensemble import ExtraTreesClassifier

import wekabridge as wb
from tests.cohorts import awkward, cohort
from tests.estimators import small_ensembles


def test_smaller_bags_and_other_costs_need_no_new_members():
    data = cohort()
    with wb.shared_fits() as memo:
        for count in (30, 10, 20):
            wb.BalancedBagging(n_estimators=count).fit(data)
        assert (memo.misses, memo.hits) == (30, 30)
        wb.MetaCost(cost=2).fit(data)
        wb.MetaCost(cost=20).fit(data)
        assert memo.misses == 30 + 30 + 2


def test_sharing_changes_no_number():
    learners = [wb.J48(), wb.J48(min_leaf=9), wb.WekaClassifier("RandomTree")]
    models = [model for learner in learners for model in small_ensembles(learner)]
    models += [wb.BalancedBagging(ExtraTreesClassifier(n), 2) for n in (1, 2)]
    cases = [(model, data) for data in (awkward(0), awkward(1)) for model in models]
    expected = [model.fit(data).predict_proba(data) for model, data in cases]
    with wb.shared_fits() as memo:
        for (model, data), scores in zip(cases, expected, strict=True):
            assert (model.fit(data).predict_proba(data) == scores).all()
    assert memo.hits


@pytest.mark.parametrize(("max_rows", "hits"), [(1000, 0), (100_000, 1)])
def test_the_memo_forgets_the_oldest_past_its_bound(max_rows, hits):
    with wb.shared_fits(max_rows) as memo:
        wb.BalancedBagging().fit(cohort())
        wb.BalancedBagging(n_estimators=1).fit(cohort())
    assert memo.hits == hits
