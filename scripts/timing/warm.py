"""Timings inside one process, whose JVM has compiled the hot code."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from scripts import suite
from scripts.timing.inputs import generated
from wekabridge.data.sources import COHORTS, read_data
from wekabridge.data.table import Table
from wekabridge.evaluation.cross_validation import evaluate
from wekabridge.evaluation.validation import cross_validate_in_weka
from wekabridge.jvm import native
from wekabridge.learners.options import REFERENCE_PACKAGE
from wekabridge.schemes.registry import parse_scheme

Rows = Iterator[list[str]]
Work = Callable[[], object]
COMMITTEE = (
    "RandomCommittee -I 30 -num-slots {} -W weka.classifiers.meta.FilteredClassifier -- "
    '-F "weka.filters.supervised.instance.SpreadSubsample -M 1" -W weka.classifiers.trees.J48'
)
_NOT_TUNED_TO = ("ada", "satimage")
_WITH_A_REFERENCE = (
    "BalancedBagging",
    "MetaCost",
    "MarginBoost -W C45",
    "AdaCost -W C45",
    "CSB -W C45",
    "ClusteredSampling -W C45",
    "BalancedBagging -W J48",
    "BalancedBagging -W SMO",
    "ClusteredSampling",
    "MarginBoost",
    "AdaCost",
    "CSB -I 5",
    'Router -X 3 -B BalancedBagging -B ClusteredSampling -B "MarginBoost -I 3"',
)


def side_by_side(works: list[Work], seconds: float = 8) -> list[float]:
    """Median times. The works take turns for about `seconds`, after an uncounted round."""
    rounds: list[list[float]] = []
    while len(rounds) < 2 or sum(map(sum, rounds[1:])) < seconds:
        rounds.append([_seconds(work) for work in works])
    return [median(times) for times in zip(*rounds[1:], strict=True)]


def committee() -> Rows:
    """30 trees on balanced bags, against the nearest thing that Weka ships."""
    yield ["Data", "Ours", "Weka, 2 slots", "Ratio"]
    sets = {name: partial(suite.load, name) for name in (*COHORTS, *_NOT_TUNED_TO)}
    for name, load in (sets | {"100,000 x 18": partial(generated, 100_000, 0.02)}).items():
        data = load()
        works: list[Work] = [partial(evaluate, "BalancedBagging", data)]
        works.append(partial(cross_validate_in_weka, COMMITTEE.format(2), Table.of(data)))
        times = side_by_side(works, 12)
        yield [name, *(f"{t:.3g} s" for t in times), f"{times[-1] / times[0]:.1f}"]


def schemes() -> Rows:
    yield ["Scheme", "Ours", "Java reference", "Ratio"]
    data = read_data("indana-synthetic")
    for scheme in _WITH_A_REFERENCE:
        twin = parse_scheme(scheme).to_scheme(REFERENCE_PACKAGE)
        in_java = partial(cross_validate_in_weka, twin, Table.of(data))
        ours, java = side_by_side([partial(evaluate, scheme, data), in_java], 3)
        yield [f"`{scheme}`", f"{ours:.2f} s", f"{java:.2f} s", f"{java / ours:.1f}"]


def scikit_trees() -> Rows:
    from imblearn.ensemble import BalancedBaggingClassifier
    from sklearn.tree import DecisionTreeClassifier

    from wekabridge.api.estimators import BalancedBagging

    yield ["Rows", "Events", "Ours", "imbalanced-learn, 1 job", "2 jobs", "Ratio to its best"]
    for rows, rate in (
        (300, 0.1),
        (2229, 0.05),
        (20_000, 0.3),
        (100_000, 0.01),
        (1_000_000, 0.005),
    ):
        data = generated(rows, rate, nominal=0)
        tree, X, y = DecisionTreeClassifier(), data.X, data.y
        peers = [BalancedBaggingClassifier(tree, 30, n_jobs=n, random_state=1) for n in (1, 2)]
        models = [BalancedBagging(tree, 30), *peers]
        ours, *theirs = side_by_side([partial(model.fit, X, y) for model in models], 4)
        times = [f"{t:.3g} s" for t in (ours, *theirs)]
        yield [f"{rows:,}", f"{rate:.1%}", *times, f"{min(theirs) / ours:.1f}"]


def auto_router() -> Rows:
    from wekabridge.api.estimators import AutoRouter

    yield ["Rows of 25 columns", "Events", "Fit"]
    for rows, rate in ((2_500, 0.05), (2_500, 0.5), (100_000, 0.05), (1_000_000, 0.05)):
        fit = partial(AutoRouter().fit, generated(rows, rate, width=25))
        yield [f"{rows:,}", f"{rate:.0%}", f"{_warm_once(fit):.1f} s"]


def reasons() -> Rows:
    """Against shap's own explainer for any model, from the same reference rows."""
    import numpy as np
    import shap

    import wekabridge as wb

    data = read_data("smart")
    model = wb.AutoRouter().fit(data)
    assert model.fitted_.summary
    references = np.array(model.fitted_.summary.references, float)
    theirs = shap.PermutationExplainer(lambda X: model.predict_risk(X)[:, 1], references, seed=1)
    by_shap = partial(theirs, max_evals=2 * data.X.shape[1] + 1, silent=True)
    yield ["Explainer", "1,000 rows"]
    for name, explain in ("`wb.explain`", partial(wb.explain, model)), ("shap's", by_shap):
        explain(data.X[:2])
        start = time.perf_counter()
        explain(data.X[:1000])
        yield [name, f"{time.perf_counter() - start:.1f} s"]


def _warm_once(work: Work) -> float:
    """A long run warms itself, and its classes have just been used."""
    first = _seconds(work)
    return first if first > 5 else min(first, _seconds(work), _seconds(work))


def _seconds(work: Work) -> float:
    """Weka is not charged for handing its predictions to Python."""
    time.sleep(0.1)  # the JVM's compiler and collector go on after a run, on the same cores
    start = time.perf_counter()
    result = work()
    return result.seconds if isinstance(result, native.NativeRun) else time.perf_counter() - start
