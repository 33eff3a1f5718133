import pytest

from wekabridge.evaluation.grid import Axis, settings
from wekabridge.schemes.registry import parse_scheme
from wekabridge.support.errors import InputError

ROUTER = "Router -B BalancedBagging -B MarginBoost -M J48"


def schemes(scheme, *axes):
    return [entry.scheme for entry in settings(scheme, [Axis.parse(axis) for axis in axes])]


def test_every_combination_in_order():
    found = settings("BalancedBagging", [Axis.parse("ratio=0.7, 1"), Axis.parse("I=2,3")])
    assert [entry.label for entry in found] == [
        f"ratio={ratio} I={size}" for ratio in ("0.7", "1") for size in (2, 3)
    ]
    assert found[1].scheme == parse_scheme("BalancedBagging -ratio 0.7 -I 3").to_scheme()


@pytest.mark.parametrize(
    ("scheme", "axes", "expected"),
    [
        ("BalancedBagging -I 9", ["n_estimators=4"], "BalancedBagging -I 4"),
        ("BalancedBagging", ["-I=4"], "BalancedBagging -I 4"),
        ("BalancedBagging", ["plain=true"], "BalancedBagging -plain"),
        ("BalancedBagging -plain", ["plain=False"], "BalancedBagging"),
        ("BalancedBagging", ["C=0.1"], "BalancedBagging -W C45 -- -C 0.1"),
        ("BalancedBagging", ["estimator__confidence=0.1"], "BalancedBagging -W C45 -- -C 0.1"),
        ("BalancedBagging", ["W=SMO", "C=3"], "BalancedBagging -W SMO -- -C 3"),
        ("BalancedBagging -W J48", ["W.R=true"], "BalancedBagging -W J48 -- -R"),
        ("Calibrated", ["ratio=2"], "Calibrated -W BalancedBagging -- -ratio 2"),
        ("Calibrated", ["S=2"], "Calibrated -S 2"),
        ("Calibrated", ["W.S=2"], "Calibrated -W BalancedBagging -- -S 2"),
        (ROUTER, ["B.I=4"], 'Router -B "BalancedBagging -I 4" -B "MarginBoost -I 4" -M J48'),
        (ROUTER, ["B2.I=4"], 'Router -B BalancedBagging -B "MarginBoost -I 4" -M J48'),
        (ROUTER, ["B1=ZeroR"], "Router -B ZeroR -B MarginBoost -M J48"),
        (ROUTER, ["cost=4"], 'Router -B BalancedBagging -B "MarginBoost -cost 4" -M J48'),
        ("RandomForest -I 9 -K 2", ["I=4", "depth=3"], "RandomForest -I 4 -K 2 -depth 3"),
        ("REPTree -P -M 3", ["P=false"], "REPTree -M 3"),
        ("MetaCost -W REPTree", ["L=3"], "MetaCost -W REPTree -- -L 3"),
        (
            "Bagging -W weka.classifiers.trees.J48 -- -M 3",
            ["W.M=5", "I=2"],
            "Bagging -W weka.classifiers.trees.J48 -I 2 -- -M 5",
        ),
        ("MinimumRisk", ['cost-matrix="[0,1;5,0]"'], 'MinimumRisk -cost-matrix "[0 1; 5 0]"'),
        (
            'ScikitLearner -params "max_depth=9"',
            ["max_depth=3", "criterion=entropy"],
            "ScikitLearner -params \"max_depth=3, criterion='entropy'\"",
        ),
    ],
)
def test_a_name_reaches_its_option(scheme, axes, expected):
    assert schemes(scheme, *axes) == [parse_scheme(expected).to_scheme()]


@pytest.mark.parametrize(
    ("scheme", "axes", "cause"),
    [
        ("BalancedBagging", ["ratio"], "NAME=VALUE"),
        ("BalancedBagging", ["ratio=1,,2"], "NAME=VALUE"),
        ("BalancedBagging", ["ratio=0,7,0,8"], "given twice"),
        ("BalancedBagging", ["ratoi=1"], "did you mean 'ratio'"),
        ("BalancedBagging", ["=1"], "NAME=VALUE"),
        ("BalancedBagging", ["W.=1"], "no part of"),
        ("BalancedBagging", ["ratio=1,-1"], "must be a number above 0"),
        ("BalancedBagging", ["I=1.5"], "must be a whole number"),
        ("BalancedBagging", ["plain=maybe"], "True or False"),
        ("BalancedBagging", ["I=2", "n_estimators=3"], "would undo"),
        ("BalancedBagging", ["C=0.1", "W=SMO"], "would undo"),
        ("BalancedBagging", ["W=Nonsense"], "unknown scheme"),
        ("RandomForest", ["Nonsense=false"], "no part of"),
        ("ScikitLearner", ["depth=3"], "no part of"),
        (ROUTER, ["I=4"], "B1.I, B2.I"),
        (ROUTER, ["B3.I=4"], "no part of"),
        ("BalancedBagging", [f"{n}={','.join(map(str, range(1, 41)))}" for n in "IS"], "limit"),
    ],
)
def test_refusals(scheme, axes, cause):
    with pytest.raises(InputError, match=cause):
        schemes(scheme, *axes)
