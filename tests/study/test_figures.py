import numpy as np
import pytest

from tests.cohorts import cohort
from wekabridge.study.cohort import Cohort
from wekabridge.study.figures import roc_curve
from wekabridge.study.rules import Rules
from wekabridge.study.trials import Design, run_trials

either_order = pytest.mark.parametrize("counts", [(100, 25), (25, 100)])


@either_order
def test_the_area_under_a_curve_is_wekas(counts):
    data = Cohort.of(cohort(counts, weighted=True, unlabelled=3), __file__)
    ((run,),) = run_trials(Design(folds=3).jobs(data, ["J48"], []), cache=None).values()
    false, true = roc_curve(run)
    assert np.trapezoid(true, false) == pytest.approx(run.result.auc)


@either_order
def test_the_router_raises_the_alarm_where_both_experts_do(counts):
    rules = Rules.of(Cohort.of(cohort(counts, shift=4), __file__))
    assert (rules.alarms[0, 0], rules.alarms[-1, -1]) == (1, 0)
    assert "BalancedBagging:" in rules.text or "ClusteredSampling:" in rules.text
