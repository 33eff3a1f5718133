import random
from pathlib import Path

import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import wekabridge as wb
from tests.cohorts import cohort
from wekabridge.jvm.runtime import java_class
from wekabridge.learners.base import PACKAGE
from wekabridge.schemes.registry import CLASSES
from wekabridge.support.quoting import join_words, split_words

NESTED = (
    r'Router -B "MetaCost -I 2 -S 4 -cost-matrix \"[0 1; 2.5 0]\" -W J48 -- -U" '
    r'-B "ScikitLearner -estimator SVC -params \"C=2, kernel=\\\'poly\\\'\"" '
    r'-M "BalancedBagging -I 2 -ratio 0.775 -S 1 -W SMO -- -K \"RBFKernel -G 0.1\"" -X 2 -S 1'
)


@pytest.mark.parametrize("name", [name for name in CLASSES if name != "WekaClassifier"])
def test_every_scheme_is_public_and_reads_its_own_string(name):
    model = getattr(wb, name)()
    for text in (wb.to_scheme(model), model.to_scheme(PACKAGE)):
        again = wb.from_scheme(text)
        assert type(again) is type(model)
        assert again.to_scheme(PACKAGE) == model.to_scheme(PACKAGE)


def test_nested_schemes_become_nested_estimators():
    model = wb.from_scheme(NESTED)
    assert wb.to_scheme(model) == NESTED
    assert model.experts[0].cost_matrix == [[0, 1], [2.5, 0]]
    assert model.experts[0].estimator.unpruned
    assert model.get_params()["router__estimator__kernel"] == "RBFKernel -G 0.1"
    assert model.fit(cohort()).predict(cohort()).shape == (200,)


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ('BalancedBagging -W "J48 -M 5" -I 2', "BalancedBagging -I 2 -ratio 1 -S 1 -W J48 -- -M 5"),
        ("BalancedBagging -- -M 5", "BalancedBagging -I 30 -ratio 1 -S 1 -W C45 -- -M 5"),
        ("weka.classifiers.trees.J48 -C 0.25 -M 2", "J48"),
        ("J48 -R -N 3", "J48 -R -N 3"),
    ],
)
def test_other_spellings(given, written):
    assert wb.to_scheme(wb.from_scheme(given)) == written


def test_a_cost_file_becomes_its_matrix(tmp_path):
    path = tmp_path / "my costs.cost"
    matrix = java_class("weka.classifiers.CostMatrix").parseMatlab("[0 1; 23.5 0]")
    writer = java_class("java.io.FileWriter")(str(path))
    matrix.write(writer)
    writer.close()
    model = wb.from_scheme(join_words(["MinimumRisk", "-cost-matrix", str(path)]))
    assert model.cost_matrix == [[0, 1], [23.5, 0]]


def test_scikit_learn_classifiers_have_scheme_strings():
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=3)
    text = wb.to_scheme(wb.BalancedBagging(tree, 3))
    data = cohort()
    expected = wb.BalancedBagging(tree, 3).fit(data).predict_proba(data)
    assert (wb.from_scheme(text).fit(data).predict_proba(data) == expected).all()
    with pytest.raises(wb.InputError):
        wb.from_scheme(wb.to_scheme(make_pipeline(StandardScaler(), tree)))


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        ("", "empty"),
        ("BalancedBaging", "unknown scheme 'BalancedBaging'.*did you mean 'BalancedBagging'"),
        ("BalancedBagging -W J49", "unknown scheme 'J49'"),
        ("java.lang.String", "unknown scheme"),
        ("BalancedBagging -depth 3", "no option '-depth'"),
        ("BalancedBagging -W J48 -M 3", "options go after --"),
        ("BalancedBagging -W J48 -- -Z", "J48.*-Z"),
        ("REPTree -nonsense", "REPTree.*-nonsense"),
        ("BalancedBagging -I", "-I needs a value"),
        ("BalancedBagging -I 2 -I 3", "-I is given twice"),
        ("BalancedBagging -I 2.5", r"-I \(n_estimators\) must be a whole number of at least 1"),
        ("BalancedBagging -ratio 0", "-ratio must be a number above 0, not 0"),
        ("BalancedBagging -ratio nan", "-ratio must be"),
        ("BalancedBagging -plain -ratio 2", "takes no -ratio"),
        ("MarginBoost -loss hinge", "one of exponential, logistic, sigmoid, not 'hinge'"),
        ("MarginBoost -cost -2", "-cost must be a number above 0"),
        ('MetaCost -cost-matrix "[0 -1; 2 0]"', "negative cost"),
        ("MetaCost -cost-matrix [0,1,2;5,0]", "square matrix"),
        ("MetaCost -cost-matrix absent.cost", "absent.cost"),
        ('MetaCost -cost 2 -cost-matrix "[0 1; 2 0]"', "not both"),
        ('CSB -cost-matrix "[0 0; 2 0]"', "row 1"),
        ('Router -B "J48', "quote is not closed"),
        ("Router -- -M 3", "no base learner"),
        ("ScikitLearner -estimator RandomForest", "did you mean 'RandomForestClassifier'"),
        ("ScikitLearner -params depth=3", "depth"),
        ("ScikitLearner -params max_depth=print(1)", "plain literals"),
    ],
)
def test_bad_schemes_are_refused_by_name(scheme, cause):
    with pytest.raises(wb.InputError, match=cause) as caught:
        wb.from_scheme(scheme)
    assert "\n" not in str(caught.value)


def test_words_split_and_join_as_in_weka():
    utils, draw = java_class("weka.core.Utils"), random.Random(1)
    for _ in range(300):
        words = ["".join(draw.choices("ab \"'\\%\t\n-én", k=draw.randint(1, 6))) for _ in range(3)]
        assert split_words(join_words(words)) == words
        assert list(utils.splitOptions(join_words(words))) == words
        assert split_words(utils.joinOptions(words)) == words


PLAIN = Path(__file__).parents[1] / "data" / "faults" / "plain.arff"


def test_a_short_name_means_the_same_inside_one_of_wekas_schemes(cli):
    outer = 'CostSensitiveClassifier -cost-matrix "[0 1;9 0]" -W'
    short, full = (
        cli("evaluate", PLAIN, "--folds", 3, "--scheme", f"{outer} {name}")
        for name in ("Logistic", "weka.classifiers.functions.Logistic")
    )
    assert short.status == 0 and short.out.split("\n")[1:] == full.out.split("\n")[1:]


def test_a_class_of_an_absent_package_is_told_as_such(cli):
    scheme = "FilteredClassifier -F weka.filters.supervised.instance.SMOTE"
    ran = cli("evaluate", PLAIN, "--folds", 3, "--scheme", scheme)
    assert ran.status == 2 and "is not installed" in ran.err
    assert "weka.filters.imbalance.Resample -sampler smote" in ran.err


def test_a_schemes_event_is_the_datas(cli, tmp_path):
    words = "evaluate", PLAIN, "--folds", 3, "--scheme"
    told, usual = cli(*words, "MinimumRisk -event 0"), cli(*words, "MinimumRisk", "--event", 0)
    assert "event = 0" in told.out and told.out.split("\n")[1:] == usual.out.split("\n")[1:]
    assert "cannot be both" in cli(*words, "MinimumRisk -event 0", "--event", 1).err
    mixed = cli("compare", PLAIN, "--scheme", "MinimumRisk -event 0", "--out", tmp_path)
    assert mixed.status == 2 and "use --event" in mixed.err
    X = wb.read_data(PLAIN).X
    assert wb.MinimumRisk(event=7).fit(X, [7] * (len(X) - 5) + [3] * 5).event_ == 7
