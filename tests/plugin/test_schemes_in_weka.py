"""Our classifiers in a plain Weka process give what the library gives."""

import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import wekabridge as wb
from tests.cohorts import cohort, mixed, visits, with_column
from tests.plugin.hosts import SMALL, Host, confusion, environment, in_full, java, matrix_in_weka
from wekabridge.data.attribute import Attribute
from wekabridge.data.table import Table
from wekabridge.jvm.runtime import PLUGIN_JAR
from wekabridge.learners.base import PACKAGE
from wekabridge.learners.fitted import fit
from wekabridge.schemes.registry import SCHEMES, parse_scheme
from wekabridge.storage.files import read_model, write_model
from wekabridge.support.quoting import split_words

every_scheme = pytest.mark.parametrize("name", [scheme.name for scheme in SCHEMES])
BAG = f"{PACKAGE}.BalancedBagging"
FILTERED = "weka.classifiers.meta.FilteredClassifier -F .unsupervised.attribute.Discretize"
WRAPPERS = [
    f"{FILTERED} -W {BAG} -- -I 3",
    f'weka.classifiers.meta.Vote -B "{BAG} -I 2" -B "{PACKAGE}.MinimumRisk" -B ".J48"',
    f"weka.classifiers.meta.Bagging -num-slots 2 -I 7 -W {BAG} -- -I 2",
]


def library_scores(scheme, data):
    """What Weka is given: the scores, but the risks of Calibrated."""
    scores, risks = fit(parse_scheme(scheme), Table.of(data)).predict(data)
    return risks if scheme.startswith("Calibrated") else scores


def assert_same_matrix(printed, scheme, data, folds):
    expected = matrix_in_weka(scheme, data, folds)
    np.testing.assert_allclose(confusion(printed), expected, atol=0.0051)


@every_scheme
def test_weka_run_matches_and_its_saved_model_predicts_anywhere(
    name, host, other_host, data, arff, tmp_path
):
    saved = tmp_path / "saved.model"
    printed = host.run(f"{PACKAGE}.{SMALL[name]}", "-t", arff, "-x", 3, "-v", "-d", saved)
    assert_same_matrix(printed, SMALL[name], data, 3)
    expected = library_scores(SMALL[name], data)
    other_host("load", saved)
    np.testing.assert_array_equal(other_host.scores(arff), expected)
    np.testing.assert_allclose(other_host.scores(arff, "rows"), expected, atol=1e-5)
    loaded = wb.load_model(saved)
    assert type(loaded).__name__ == name
    output = loaded.predict_risk if name == "Calibrated" else loaded.predict_scores
    np.testing.assert_array_equal(output(data), expected)
    assert str(loaded) in printed


@every_scheme
def test_copied_configurations_mean_the_same_to_us(name, host):
    for scheme in (name, SMALL[name]):
        copied = host("configuration", f"{PACKAGE}.{scheme}")
        assert host("configuration", copied) == copied
        assert host("configuration", in_full(scheme)) == copied
        assert host("configuration", in_full(copied)) == copied
        assert "reference" not in copied


def test_weka_run_as_a_user_types_it_with_a_learner_from_another_package(
    host, data, arff, tmp_path, monkeypatch
):
    saved = tmp_path / "saved.model.gz"
    command = java("weka.Run", ".BalancedBagging", "-t", arff, "-d", saved, "-W", "NoisyTree")
    done = subprocess.run(command, env=environment(host.home), capture_output=True, text=True)
    assert_same_matrix(done.stdout, "BalancedBagging -W J48", data, 10)
    assert "noise" in done.stderr and "noise" not in done.stdout
    with pytest.raises(wb.InputError, match=r"needs the class weka\.classifiers\.toy\.NoisyTree"):
        wb.load_model(saved)


def test_a_package_class_outside_the_allow_list_needs_the_users_word(host, arff, tmp_path, python):
    saved = tmp_path / "saved.model"
    wrapped = f"{FILTERED} -W {BAG} -- -I 2 -W NoisyTree"
    host.run(wrapped, "-t", arff, "-no-cv", "-d", saved)
    program = (
        "import os, wekabridge as wb\nfrom wekabridge.storage.files import read_model\n"
        f"try: read_model({str(saved)!r})\nexcept wb.InputError as error: print(error)\n"
        "os.environ['WEKABRIDGE_ALLOW_CLASSES'] = 'org.example.'\n"
        f"print(read_model({str(saved)!r}).predict(wb.read_arff({str(arff)!r})).scores.shape)"
    )
    ran = python(program, WEKA_HOME=str(host.home))
    assert "org.example.Notebook is outside the allow-list" in ran.out, ran.err
    assert ran.out.endswith("(150, 3)\n")


@pytest.mark.parametrize("scheme", WRAPPERS, ids=["Filtered", "Vote", "Bagging"])
def test_inside_wekas_wrappers(scheme, host, other_host, data, arff, tmp_path):
    saved = tmp_path / "saved.model"
    printed = host.run(scheme, "-t", arff, "-x", 3, "-o", "-v", "-d", saved)
    assert_same_matrix(printed, host("configuration", scheme), data, 3)
    other_host("load", saved)
    expected = other_host.scores(arff)
    np.testing.assert_allclose(expected, library_scores(scheme, data), atol=1e-12)
    whole = read_model(saved)
    np.testing.assert_array_equal(whole.predict(data).scores, expected)
    write_model(whole, tmp_path / "again.wbm")
    np.testing.assert_array_equal(
        wb.load_model(tmp_path / "again.wbm").predict_proba(data), expected
    )


def test_a_wrapper_around_ours_on_our_command_line(cli, arff):
    # FilteredClassifier reseeds what it wraps, and MinimumRisk draws nothing.
    ours = f"{PACKAGE}.MinimumRisk"
    identity = f"FilteredClassifier -F weka.filters.AllFilter -W {ours}"
    wrapped, bare = (cli("evaluate", arff, "--scheme", s) for s in (identity, ours))
    assert (wrapped.status, wrapped.err) == (0, "")
    assert wrapped.out.partition("G-mean")[2] == bare.out.partition("G-mean")[2] != ""


@pytest.mark.parametrize("kind", ["numeric", "nominal", "string"])
def test_identifiers_and_groups_are_found_in_weka_too(kind, host, other_host, tmp_path):
    data = with_column(visits(text=kind != "numeric"), np.arange(720), "n")
    patient = replace(data.columns[1], type=kind)
    data = replace(data, columns=(data.columns[0], patient, *data.columns[2:]))
    path, saved, scheme = tmp_path / "visits.arff", tmp_path / "m.model", "Calibrated -W IBk"
    wb.write_arff(data, path)
    printed = host.run(f"{PACKAGE}.{scheme}", "-t", path, "-no-cv", "-d", saved)
    assert "'n' numbers or names the rows" in printed and "`wekabridge evaluate`" in printed
    other_host("load", saved)
    risks = other_host.scores(path)
    np.testing.assert_array_equal(risks, library_scores(scheme, data))
    assert risks[:, 1].std() < 0.1  # inner folds by row would take IBk for infallible


def test_the_worker_can_be_told_to_infer_no_role(host, classes, tmp_path):
    wb.write_arff(visits(), tmp_path / "visits.arff")
    scheme = "Calibrated -W IBk"
    with Host(host.home, classes, WEKABRIDGE_LIKE_WEKA="1") as plain:
        plain("build", f"{PACKAGE}.{scheme}", tmp_path / "visits.arff")
        expected = library_scores(scheme, visits().with_roles(like_weka=True))
        np.testing.assert_array_equal(plain.scores(tmp_path / "visits.arff"), expected)


def test_any_columns_in_any_time_zone(other_host, data, tmp_path):
    odd = Attribute("a \"b\", 'c'\\ % {é}\t", "nominal", ("?", "x y", "ü\n"))
    columns = (
        Attribute("note", "string", ("seen", "not seen")),
        data.target,
        Attribute("day", "date", format="yyyy-MM-dd HH:mm"),
        odd,
    )
    hours = np.round(data.matrix[:, 0] * 5) * 3_600_000
    matrix = np.column_stack([np.arange(len(data)) % 2, data.y, hours, data.matrix[:, 3]])
    mixed = replace(data, columns=columns, matrix=matrix, class_index=1)
    path, saved = tmp_path / "mixed.arff", tmp_path / "mixed.model"
    wb.write_arff(mixed, path)
    printed = other_host.run(f"{BAG} -I 3", "-t", path, "-c", 2, "-x", 3, "-d", saved)
    assert_same_matrix(printed, f"{BAG} -I 3", mixed, 3)
    assert "Notice: the string column 'note' is not learned from" in printed
    scores = wb.load_model(saved).predict_proba(mixed)
    np.testing.assert_array_equal(scores, library_scores(f"{BAG} -I 3", mixed))


@pytest.mark.parametrize("name", ["BalancedBagging", "Calibrated", "AutoRouter", "ScikitLearner"])
def test_data_that_teaches_nothing_still_gives_a_model(name, host, data, tmp_path):
    path = tmp_path / "poor.arff"
    for poor, told in [
        (data.take(data.y == 1), "one class only"),
        (data.take(slice(0)), "no rows"),
        (
            replace(data, columns=(data.target,), matrix=data.matrix[:, -1:], class_index=0),
            "no num",
        ),
    ]:
        wb.write_arff(poor, path)
        assert re.match(f"Notice: .*{told}", host("build", f"{PACKAGE}.{name}", path))
        scores = host.scores(path)
        assert len(scores) == len(poor)
        np.testing.assert_allclose(scores.reshape(-1, 3).sum(axis=1), 1)


def test_data_that_crosses_the_pipe_in_several_pieces(host, tmp_path):
    large, scheme = cohort((179_500, 500)), f"{BAG} -I 2"
    wb.write_arff(large, tmp_path / "large.arff")
    host("build", scheme, tmp_path / "large.arff")
    scores = host.scores(tmp_path / "large.arff")
    np.testing.assert_array_equal(scores, library_scores(scheme, large))


def test_rows_with_other_columns_are_refused(host, data, arff, tmp_path):
    host("build", f"{BAG} -I 2", arff)
    turned = Attribute("colour", "nominal", ("blue", "green", "red"))
    wb.write_arff(
        replace(data, columns=(*data.columns[:3], turned, data.target)), tmp_path / "t.arff"
    )
    assert "do not have the training data's columns" in host("scores", tmp_path / "t.arff")


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("BalancedBagging -I many", "-I must be a whole number of at least 1, not 'many'"),
        ("BalancedBagging -I 0", "must be a whole number of at least 1, not 0"),
        ("BalancedBagging -I 2 -I 3", "-I is given twice"),
        ("BalancedBagging -batch-size few", "-batch-size must be a whole number"),
        ("BalancedBagging -event absent", "absent"),
        ("BalancedBagging -W J49", "There is no classifier J49"),
        ("BalancedBagging -W J48 -- -M few", "J48: For input string"),
        ("MarginBoost -loss hinge", "-loss must be one of exponential, logistic, sigmoid"),
        ("MarginBoost -cost dear", "-cost must be a number above 0, not 'dear'"),
        ('MetaCost -cost-matrix "[0 1; 2]"', "-cost-matrix must be a square matrix"),
        ("MetaCost -cost-matrix absent.cost", "-cost-matrix must be a square matrix"),
        ('MetaCost -cost-matrix "[0 1; 2 0]"', "is 2 by 2, but the data has 3 classes"),
        ("AutoRouter -- -M 2", "Illegal options"),
    ],
)
def test_bad_options_are_named(scheme, message, host, arff):
    assert message in host("build", f"{PACKAGE}.{scheme}", arff)


def test_costs_from_a_file_keep_every_digit(host, tmp_path):
    (tmp_path / "my costs.cost").write_text("% rows, columns\n2 2\n0 0.123456789012\n23 0\n")
    copied = host("configuration", f'{PACKAGE}.MetaCost -cost-matrix "{tmp_path}/my costs.cost"')
    assert parse_scheme(copied).cost_matrix == [[0, 0.123456789012], [23, 0]]


def test_the_routers_tree_is_drawn_with_a_caption(host, arff):
    graph = host.run(f"{PACKAGE}.{SMALL['Router']}", "-t", arff, "-g")
    assert 'label="the router, member 1 of 3"' in graph
    assert re.search(r'N0 \[label="(BalancedBagging|Logistic):', graph)


def test_help_gives_options_and_the_citation(host):
    printed = host.run(f"{PACKAGE}.MarginBoost", "-h", "-info")
    assert "-loss <one of exponential, logistic, sigmoid>" in printed
    assert "Alexandre Pitti (2002)" in printed


def test_the_measures_are_the_librarys(host, data, arff):
    printed = host.run(f"{BAG} -I 3", "-t", arff, "-v")
    result = wb.evaluate(f"{BAG} -I 3", data)
    for label, value in [("G-mean", result.g_mean), ("Rare-class recall", result.recall[2])]:
        assert float(re.search(rf"{label} +(\S+)", printed)[1]) == pytest.approx(value, abs=6e-5)


def test_an_experiment_with_j48_beside_ours(host, arff, tmp_path):
    from wekabridge.jvm.runtime import wrapper_module

    experiments, out = wrapper_module("weka.experiments"), tmp_path / "results.arff"
    schemes = [wb.to_weka("J48"), wb.to_weka("BalancedBagging -I 3")]
    setup = experiments.SimpleCrossValidationExperiment(
        datasets=[str(arff)], classifiers=schemes, runs=1, folds=3, result=str(out)
    )
    setup.setup()
    experiments.SimpleExperiment.save(str(tmp_path / "experiment.xml"), setup.experiment())
    printed = host("main", "weka.experiment.Experiment", "-l", tmp_path / "experiment.xml", "-r")
    assert out.exists(), printed
    results = wb.read_arff(out)
    names = results.columns[results.index("Key_Scheme")].values
    assert names == ("weka.classifiers.trees.J48", BAG)
    recall, g_mean = (results.matrix[:, results.index(n)] for n in ("Rare_class_recall", "G_mean"))
    assert len(recall) == 6 and (g_mean[3:] > 0).all() and recall[3:].mean() > recall[:3].mean()
    seconds = results.matrix[:, results.index("measureCPU_Time_training")]
    assert np.isnan(seconds[:3]).all() and (seconds[3:] > 0).all()
    out.unlink()
    setup.run()
    again = wb.read_arff(out)
    np.testing.assert_array_equal(again.matrix[:, again.index("G_mean")], g_mean)


@pytest.fixture(scope="module")
def checker(host, classes):
    with Host(host.home, classes, [PLUGIN_JAR]) as running:
        yield running


def failed_checks(checker, scheme):
    name, *options = split_words(scheme)
    printed = checker("main", "weka.classifiers.CheckClassifier", "-W", name, "--", *options)
    assert "correct initialisation during buildClassifier (nominal class" in printed, printed
    by_design = r"updateable|multi-instance|.*\((numeric|date|string|relational) class.*OK error"
    failures = (line for line in printed.splitlines() if re.search(r"\.\.\.no|Problem", line))
    return [line.partition(" (")[0] for line in failures if not re.match(by_design, line)]


@every_scheme
def test_check_classifier_finds_no_failure(name, checker):
    changed = {"MetaCost": "MetaCost -I 3", "ClusteredSampling": "ClusteredSampling -I 2 -W J48"}
    assert failed_checks(checker, f"{PACKAGE}.{(SMALL | changed)[name]}") == []


def test_around_smo_check_classifier_says_only_what_it_says_of_smo(checker):
    """Its test of weights wants two different results, and SMO is perfect both times."""
    smo = "weka.classifiers.functions.SMO"
    verdict = failed_checks(checker, f"{PACKAGE}.AdaCost -I 2 -W {smo}")
    assert verdict == ["classifier uses instance weights"]
    assert verdict[0] in failed_checks(checker, smo)


def test_sparse_instances_cross_the_pipe_sparse(host, tmp_path):
    data, path, scheme = mixed(), tmp_path / "sparse.arff", f"{BAG} -I 3 -W SMO"
    wb.write_arff(replace(data, sparse=True), path)
    host("build", scheme, path)
    for how in ("scores", "rows"):
        np.testing.assert_array_equal(host.scores(path, how), library_scores(scheme, data))


def test_wekas_general_options_are_kept_and_change_nothing(host, data, arff):
    general = "-output-debug-info -do-not-check-capabilities -batch-size 7 -num-decimal-places 4"
    copied = host("configuration", f"{BAG} -I 3 {general}")
    assert general in copied and parse_scheme(copied).to_scheme() == in_full(f"{BAG} -I 3").replace(
        f"{PACKAGE}.", ""
    )
    assert_same_matrix(host.run(copied, "-t", arff, "-x", 3, "-v"), f"{BAG} -I 3", data, 3)


@pytest.mark.parametrize("scheme", ["MinimumRisk -cost 30", "Cutoff -X 2 -W NaiveBayes"])
def test_a_named_event_is_that_of_the_data(scheme, host, data, arff):
    host("build", f"{PACKAGE}.{scheme} -event ill", arff)
    scores = host.scores(arff)
    np.testing.assert_array_equal(scores, library_scores(scheme, data.with_roles(event="ill")))
    assert not np.array_equal(scores, library_scores(scheme, data))
