"""Stock classifiers are stored, and a class outside the lists is refused by name, both ways."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

import wekabridge as wb
from tests.cohorts import cohort
from tests.storage.stock import stock_scikit
from wekabridge.jvm.runtime import java_class, weka_jars
from wekabridge.learners.instances import java_header
from wekabridge.storage.archive import from_bytes, to_bytes

DATA = cohort((40, 20))
DATA = replace(DATA, matrix=np.abs(DATA.matrix))  # for the multinomial models

#: They predict numbers, or need a file.
NOT_FOR_CLASSES = {
    *("AdditiveRegression", "GaussianProcesses", "LinearRegression", "M5P", "M5Rules"),
    *("RegressionByDiscretization", "SMOreg", "SimpleLinearRegression", "SerializedClassifier"),
}
WITH_PARTS = [
    "SMO -M -K RBFKernel",
    "IBk -K 3 -X -A weka.core.neighboursearch.KDTree",
    "IBk -A weka.core.neighboursearch.BallTree",
    "IBk -A weka.core.neighboursearch.CoverTree",
    "NaiveBayes -K",
    "BayesNet -Q weka.classifiers.bayes.net.search.local.TAN",
    "FilteredClassifier -F weka.filters.unsupervised.attribute.PrincipalComponents",
    "FilteredClassifier -F weka.filters.unsupervised.attribute.MathExpression",
    "FilteredClassifier -F weka.filters.unsupervised.attribute.AddExpression",
    "FilteredClassifier -F weka.filters.supervised.attribute.AttributeSelection",
    "FilteredClassifier -F weka.filters.supervised.instance.SpreadSubsample",
    'CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" -W weka.classifiers.trees.J48',
]
SETTINGS = {
    "CostSensitiveClassifier": '-cost-matrix "[0 1; 5 0]"',
    "MultilayerPerceptron": "-N 5",
    "SGDText": "-E 1",
}


def stock_weka():
    (jar,) = (jar for jar in weka_jars() if jar.name == "weka.jar")
    folders = ("bayes", "functions", "lazy", "meta", "misc", "rules", "trees")
    for entry in zipfile.ZipFile(jar).namelist():
        parts = entry.removesuffix(".class").split("/")
        if len(parts) == 4 and parts[1] == "classifiers" and parts[2] in folders and parts[3]:
            yield ".".join(parts)


def assert_stored(model, data=DATA):
    fitted = model.fit(data).fitted_
    again = from_bytes(to_bytes(fitted))
    np.testing.assert_array_equal(again.predict(data).scores, fitted.predict(data).scores)


def test_every_stock_weka_classifier_is_stored():
    numeric, stored = DATA.ignoring("colour"), set()
    classifier = java_class("weka.classifiers.Classifier").class_
    for full in stock_weka():
        name = full.rpartition(".")[2]
        cls = java_class(full).class_
        concrete = "$" not in name and not java_class("java.lang.reflect.Modifier").isAbstract(
            cls.getModifiers()
        )
        if concrete and classifier.isAssignableFrom(cls) and name not in NOT_FOR_CLASSES:
            scheme = f"{full} {SETTINGS.get(name, '')}"
            assert_stored(wb.WekaClassifier(scheme), numeric if "Multinomial" in name else DATA)
            stored.add(name)
    assert len(stored) > 40 and {"J48", "KStar", "InputMappedClassifier"} < stored


@pytest.mark.parametrize("scheme", WITH_PARTS)
def test_wekas_kernels_filters_and_searches_are_stored(scheme):
    assert_stored(wb.WekaClassifier(scheme))


def test_a_forest_that_keeps_its_evaluation_is_stored_with_our_measures():
    wb.to_weka("J48")  # adds the measures to this Weka, as installing the plugin does
    assert_stored(wb.WekaClassifier("RandomForest -I 3 -O -attribute-importance"))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", list(stock_scikit()), ids=lambda e: type(e).__name__)
def test_every_stock_scikit_learn_classifier_is_stored(estimator):
    data = DATA.ignoring("colour")
    assert_stored(
        wb.ScikitLearner(estimator), replace(data, matrix=np.round(data.matrix * [2, 2, 2, 1, 1]))
    )


class Homemade(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.zeros(len(X), int)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (wb.BalancedBagging(Homemade(), 2), f"{__name__}.Homemade"),
        (wb.ScikitLearner(make_pipeline(FunctionTransformer(np.copy), SVC())), "numpy.copy"),
        (
            wb.WekaClassifier(
                "FilteredClassifier -F weka.filters.unsupervised.attribute.AddCluster"
            ),
            "weka.filters.unsupervised.attribute.AddCluster",
        ),
    ],
    ids=["class", "function", "weka"],
)
def test_a_class_outside_is_refused_until_the_user_names_it(model, name, tmp_path, monkeypatch):
    path, refusal = tmp_path / "m.wbm", f"{name} is outside the allow-list"
    with pytest.raises(wb.InputError, match=refusal):
        wb.save_model(model.fit(DATA), path)
    assert not path.exists()
    with monkeypatch.context() as trusting:
        trusting.setenv("WEKABRIDGE_ALLOW_CLASSES", f"other.package, {name}")
        wb.save_model(model, path)
        np.testing.assert_array_equal(wb.load_model(path).predict(DATA), model.predict(DATA))
    with pytest.raises(wb.InputError, match=refusal):
        wb.load_model(path)


def test_a_model_that_would_open_another_file_is_refused(tmp_path):
    helper = java_class("weka.core.SerializationHelper")
    header = java_header(wb.J48().fit(DATA).fitted_.header)
    other = java_class("weka.classifiers.rules.ZeroR")()
    helper.writeAll(str(tmp_path / "other.model"), [other, header])
    mapped = java_class("weka.classifiers.misc.InputMappedClassifier")()
    mapped.setModelPath(str(tmp_path / "other.model"))
    helper.writeAll(str(tmp_path / "mapped.model"), [mapped, header])
    with pytest.raises(wb.InputError, match="InputMappedClassifier is outside the allow-list"):
        wb.load_model(tmp_path / "mapped.model")
