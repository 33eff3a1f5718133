"""`wekabridge explorer`, driven by mouse and keyboard. The manual's pictures come from here."""

import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import psutil
import pytest

import wekabridge as wb
from tests.plugin.desktop import Desktop, display, running
from tests.plugin.hosts import confusion, has_ended, until, worker_of
from wekabridge.learners.base import PACKAGE
from wekabridge.plugin.explorer import _class_last
from wekabridge.schemes.registry import SCHEMES

EXPLORER = [sys.executable, "-m", "wekabridge", "explorer"]
ENDLESS = f"{PACKAGE}.BalancedBagging -I 5000 -W MultilayerPerceptron"
ROUTER = (
    f'{PACKAGE}.Router -X 2 -B "BalancedBagging -I 3" -B NaiveBayes '
    '-M "BalancedBagging -I 3 -W C45 -- -M 15"'
)


@pytest.fixture(scope="module")
def weka(tmp_path_factory, classes):
    folder = tmp_path_factory.mktemp("explorer")
    own_home, temporary, seen = folder / "user", folder / "tmp", folder / "seen"
    own_home.mkdir()
    temporary.mkdir()
    with zipfile.ZipFile(folder / "probe.jar", "w") as agent:
        agent.writestr("META-INF/MANIFEST.MF", "Premain-Class: Probe\n")
        agent.write(classes / "Probe.class", "Probe.class")
    with display() as name:
        environment = os.environ | {
            "DISPLAY": name,
            "WEKA_HOME": str(own_home),
            "TMPDIR": str(temporary),
            "WEKABRIDGE_JAVA_OPTIONS": f"-javaagent:{folder / 'probe.jar'}={seen}",
        }
        with running([*EXPLORER, "smart"], env=environment) as process:
            desktop = Desktop(name, seen, folder)
            desktop.find("^2854$", "JLabel")
            desktop.xdotool("search", "--name", "Weka Explorer", "windowsize", 1100, 640)
            until(lambda: desktop.find("Weka Explorer", "JFrame").width > 900)
            desktop.click("^Classify$", "tab")
            yield SimpleNamespace(ui=desktop, process=process, left=[own_home, temporary])


def configure(ui, scheme):
    ui.click("", "PropertyPanel", button=3)
    ui.click("Enter configuration", "JMenuItem")
    ui.click("", "MultiplexingTextField")
    ui.xdotool("key", "ctrl+a", "type", "--delay", 2, scheme)
    until(lambda: any(widget.text == scheme for widget in ui.widgets("TextField")))
    dismiss(ui, "^OK$")


def dismiss(ui, button):
    ui.click(button, "JButton")
    until(lambda: not ui.shown(button, "JButton"))


def start(ui):
    runs = len(ui.widgets("item"))
    ui.click("^Start$", "JButton")
    until(lambda: len(ui.widgets("item")) > runs)


def output(ui, scheme):
    return ui.find(f"Scheme: +{PACKAGE}.{scheme}.*Confusion Matrix.*EVENT", "JTextArea").text


def busy_worker(weka):
    weka.ui.find("Building model on training data", "JLabel")
    until(lambda: len(psutil.Process(weka.process.pid).children(recursive=True)) == 2)
    return until(lambda: worker_of(weka.process.pid))


def test_the_chooser_lists_every_scheme(weka):
    weka.ui.click("^Choose$", "JButton")
    weka.ui.find("^imbalance$", "node")
    assert {node.text for node in weka.ui.widgets("node")} >= {scheme.name for scheme in SCHEMES}
    weka.ui.photograph("chooser", "", "JRootPane")
    weka.ui.click("^MarginBoost$", "node")
    until(lambda: not weka.ui.widgets("node"))


def test_the_editor_labels_the_options_and_changes_them(weka):
    ui = weka.ui
    ui.click("", "PropertyPanel")
    ui.find("^costMatrix$", "JLabel")
    labels = {label.text for label in ui.widgets("JLabel")}
    assert labels >= {"classifier", "numIterations", "loss", "step", "cost", "seed", "resample"}
    assert not labels & {"debug", "batchSize", "numDecimalPlaces", "doNotCheckCapabilities"}
    ui.photograph("options", "", "JRootPane")
    ui.click("^30$")
    ui.xdotool("key", "ctrl+a", "type", "2")
    ui.find("^2$", "Property")
    dismiss(ui, "^OK$")
    ui.click("", "PropertyPanel", button=3)
    ui.click("Edit configuration", "JMenuItem")
    ui.find("MarginBoost -I 2 -loss exponential -S 1 -W weka.classifiers.functions.SMO")
    dismiss(ui, "^Cancel$")


def test_ten_folds_give_the_matrix_of_evaluate(weka):
    configure(weka.ui, f"{PACKAGE}.BalancedBagging")
    start(weka.ui)
    printed = output(weka.ui, "BalancedBagging -I 30")
    result = wb.evaluate("BalancedBagging", wb.read_data("smart"))
    assert confusion(printed) == result.confusion.tolist()
    assert f"{result.g_mean:.4f}".rstrip("0") in printed.partition("G-mean")[2].partition("\n")[0]
    weka.ui.find("^Start$", "JButton")
    weka.ui.photograph("result", "", "JRootPane")


def test_stop_ends_a_long_build(weka):
    configure(weka.ui, ENDLESS)
    start(weka.ui)
    worker = busy_worker(weka)
    weka.ui.click("^Stop$", "JButton")
    until(lambda: has_ended(worker))
    weka.ui.find("^Start$", "JButton")


def test_a_killed_worker_gives_a_dialog_with_the_remedy(weka):
    configure(weka.ui, ENDLESS)
    start(weka.ui)
    busy_worker(weka).kill()
    weka.ui.find("Run again: a new worker will start", "JLabel")
    dismiss(weka.ui, "^OK$")


def test_the_routers_tree_opens_and_its_model_is_saved(weka, tmp_path):
    ui = weka.ui
    configure(ui, ROUTER)
    ui.click("Use training set", "JRadioButton")
    start(ui)
    output(ui, "Router")
    ui.find("^Start$", "JButton")
    ui.click("Router", "item", button=3)
    ui.click("Save model", "JMenuItem")
    ui.settled("^Save$", "JButton")
    ui.xdotool("type", "--delay", 2, f"{tmp_path}/router.model\n")
    until((tmp_path / "router.model").exists)
    ui.click("Router", "item", button=3)
    ui.click("Visualize tree", "JMenuItem")
    ui.find("Tree Visualizer", "JFrame")
    ui.photograph("tree", "", "TreeVisualizer")
    smart = wb.read_data("smart")
    saved = wb.evaluate(ROUTER, smart, test=smart).scores
    assert (wb.load_model(tmp_path / "router.model").predict_proba(smart) == saved).all()


def test_ending_the_command_leaves_nothing_behind(weka):
    family = psutil.Process(weka.process.pid).children(recursive=True)
    weka.process.terminate()
    assert weka.process.wait(120) == 0
    until(lambda: all(map(has_ended, family)))
    assert [path for folder in weka.left for path in folder.iterdir()] == []


def test_without_a_display_the_cause_is_named():
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run(EXPLORER, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot open a window" in done.stderr and "DISPLAY" in done.stderr


def test_the_explorer_gets_the_chosen_class_last_and_no_ignored_column(data):
    given = _class_last(data.with_class("colour").ignoring("age"))
    assert [column.name for column in given.columns] == ["dose", "noise", "outcome", "colour"]
    assert given.target.name == "colour"
    assert given.matrix.tobytes() == data.matrix[:, [0, 2, 4, 3]].tobytes()
