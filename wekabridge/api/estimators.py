"""Every scheme as a scikit-learn estimator.

The algorithms do not import scikit-learn, which takes longer than starting Java, so its interface
is added here. Each class has only its example: the description and the parameters are put before it
from the scheme's own declaration.
"""

import inspect
import textwrap
from dataclasses import fields

from wekabridge.api.base import Estimator
from wekabridge.learners.options import options_of
from wekabridge.schemes import registry


class AutoRouter(Estimator, registry.AutoRouter):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.AutoRouter(cost=10).fit(data)
    >>> risks = model.predict_risk(data)[:, 1]
    >>> print(f"mean risk {risks.mean():.2f}, event rate {data.y.mean():.2f}")
    mean risk 0.09, event rate 0.09
    """


class BalancedBagging(Estimator, registry.BalancedBagging):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.BalancedBagging(wb.J48(), n_estimators=10, ratio=0.775)
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.6, 0.8])
    """


class MarginBoost(Estimator, registry.MarginBoost):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.MarginBoost(wb.C45(min_leaf=100), n_estimators=5, cost=10)
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.7, 0.7])
    """


class ClusteredSampling(Estimator, registry.ClusteredSampling):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.ClusteredSampling(wb.C45(), n_estimators=5, clusters=2)
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.7, 0.7])
    """


class Router(Estimator, registry.Router):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> experts = [wb.BalancedBagging(n_estimators=5), wb.WekaClassifier("Logistic")]
    >>> model = wb.Router(experts).fit(data)
    >>> len(model.estimators_)
    2
    """


class MetaCost(Estimator, registry.MetaCost):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.MetaCost(n_estimators=5, cost=20)
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.6, 0.7])
    """


class MinimumRisk(Estimator, registry.MinimumRisk):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.MinimumRisk(cost_matrix=[[0, 1], [10, 0]])
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.7, 0.7])
    """


class AdaCost(Estimator, registry.AdaCost):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.AdaCost(wb.C45(min_leaf=100), n_estimators=5, variant=1)
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.7, 0.7])
    """


class CSB(Estimator, registry.CSB):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.CSB(wb.C45(min_leaf=100), n_estimators=3, cost=2)
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.7, 0.6])
    """


class Resampled(Estimator, registry.Resampled):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.Resampled(wb.WekaClassifier("Logistic"), sampler="smote")
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.7, 0.7])
    """


class Calibrated(Estimator, registry.Calibrated):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.Calibrated(wb.BalancedBagging(n_estimators=5)).fit(data)
    >>> score, risk = model.predict_scores(data)[:, 1], model.predict_risk(data)[:, 1]
    >>> print(f"mean score {score.mean():.1f}, mean risk {risk.mean():.1f}")
    mean score 0.4, mean risk 0.1
    """


class Cutoff(Estimator, registry.Cutoff):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.Cutoff(wb.WekaClassifier("Logistic"), recall=0.9)
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.5, 0.9])
    """


class C45(Estimator, registry.C45):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.C45(confidence=0.1, min_leaf=50).fit(data)
    >>> model.predict(data)[:3].tolist()
    ['NO_EVENT', 'NO_EVENT', 'NO_EVENT']
    """


class J48(Estimator, registry.J48):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.to_scheme(wb.J48(min_leaf=50))
    'J48 -M 50'
    """


class SMO(Estimator, registry.SMO):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.BalancedBagging(wb.SMO(), n_estimators=3)
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([0.7, 0.8])
    """


class WekaClassifier(Estimator, registry.WekaClassifier):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.read_data("framingham")
    >>> model = wb.WekaClassifier("NaiveBayes -K")
    >>> wb.evaluate(model, data, folds=3).recall.round(1)
    array([1. , 0.2])
    """


class ScikitLearner(Estimator, registry.ScikitLearner):
    """
    Examples
    --------
    >>> import wekabridge as wb
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> wb.to_scheme(wb.ScikitLearner(DecisionTreeClassifier(max_depth=3)))
    'ScikitLearner -estimator DecisionTreeClassifier -params max_depth=3'
    """


_WITHOUT_A_FLAG = {
    "n_jobs": "The number of threads, or None for every core.",
    "scheme": "The classifier's name, short or in full, and its options.",
}


def _documentation(estimator: type[Estimator]) -> str:
    scheme = registry.CLASSES[estimator.name]
    entries = [
        (f"{o.name} : {o.kind.allowed}", f"{o.help} {_in_scheme_strings(o.flag, o.default_text)}")
        for o in options_of(scheme)
    ]
    entries += [(f.name, _WITHOUT_A_FLAG[f.name]) for f in fields(scheme) if not f.metadata]
    lines = [
        f"{head}\n{textwrap.indent(textwrap.fill(text, 90), '    ')}" for head, text in entries
    ]
    about, example = (inspect.cleandoc(cls.__doc__ or "") for cls in (scheme, estimator))
    return "\n".join([about, "", "Parameters", "----------", *lines, "", example])


def _in_scheme_strings(flag: str, default: str) -> str:
    return f"Its flag is `{flag}`" + (f", and its default `{default}`." if default else ".")


ESTIMATORS: dict[str, type[Estimator]] = {name: globals()[name] for name in registry.CLASSES}
for _estimator in ESTIMATORS.values():
    _estimator.__doc__ = _documentation(_estimator)
