"""`wekabridge explorer`, driven by mouse and keyboard. The manual's pictures come from here."""

import os
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlparse
from urllib.request import url2pathname

import psutil
import pytest

import wekabridge as wb
from tests.browser import opened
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
def screen():
    with display() as name:
        yield name


@contextmanager
def window(folder, screen, classes, own_home, *words):
    temporary, seen, browser = folder / "tmp", folder / "seen", folder / "browser"
    temporary.mkdir()
    browser.write_text(
        f'#!/bin/sh\nprintf %s "$1" > {folder}/asked.new\nmv {folder}/asked.new {folder}/asked\n'
    )
    browser.chmod(0o700)
    with zipfile.ZipFile(folder / "probe.jar", "w") as agent:
        agent.writestr("META-INF/MANIFEST.MF", "Premain-Class: Probe\n")
        agent.write(classes / "Probe.class", "Probe.class")
    environment = os.environ | {
        "DISPLAY": screen,
        "BROWSER": str(browser),
        "WEKA_HOME": str(own_home),
        "TMPDIR": str(temporary),
        "WEKABRIDGE_JAVA_OPTIONS": f"-javaagent:{folder / 'probe.jar'}={seen}",
    }
    with running([*EXPLORER, *words], env=environment) as process:
        yield SimpleNamespace(ui=Desktop(screen, seen, folder), process=process, folder=folder)


@pytest.fixture(scope="module")
def weka(tmp_path_factory, screen, classes, new_home):
    home = new_home()
    with window(tmp_path_factory.mktemp("explorer"), screen, classes, home, "smart") as weka:
        weka.home, weka.files = home, sorted(home.rglob("*"))
        weka.ui.find("^2854$", "JLabel")
        weka.ui.xdotool("search", "--name", "Weka Explorer", "windowsize", 1100, 640)
        until(lambda: weka.ui.find("Weka Explorer", "JFrame").width > 900)
        weka.ui.click("^Classify$", "tab")
        yield weka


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
    assert weka.ui.shown("^toy$", "node"), "the user's own package is not offered"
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


def test_a_results_menu_opens_its_curves(weka):
    ui = weka.ui
    ui.click("BalancedBagging", "item", button=3)
    for entry in ("^Plugins$", "Curves and thresholds", "^EVENT$"):
        ui.click(entry, "JMenu")
    until((weka.folder / "asked").exists)
    result = wb.evaluate("BalancedBagging", wb.read_data("smart"))
    with opened(url2pathname(urlparse((weka.folder / "asked").read_text()).path)) as seen:
        text = seen.page.inner_text("body")
        assert f"{result.auc:.3f}" in text and f"{result.g_mean:.3f}" in text
        assert seen.errors == seen.broken_images() == []
        seen.page.screenshot(path=weka.folder / "explorer-report.png", full_page=True)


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


def test_smote_is_applied_in_preprocess(weka):
    ui = weka.ui
    ui.xdotool("search", "--name", "Weka Explorer", "windowactivate", "--sync")
    ui.click("^Preprocess$", "tab")
    ui.click("^Choose$", "JButton")
    for folder in ("^filters$", "^imbalance$"):
        node = ui.settled(folder, "node")
        ui.xdotool("mousemove", node.x - 11, node.y + node.height // 2, "click", 1)  # its handle
    ui.click("^Resample$", "node")
    until(lambda: not ui.widgets("node"))
    configure(ui, "weka.filters.imbalance.Resample -sampler smote -ratio 2")
    ui.click("^Apply$", "JButton")
    ui.find(f"^{2642 + 2642 // 2}$", "JLabel")
    ui.photograph("filter", "", "JTabbedPane")


def test_ending_the_command_leaves_nothing_behind(weka):
    family = psutil.Process(weka.process.pid).children(recursive=True)
    weka.process.terminate()
    assert weka.process.wait(120) == 0
    until(lambda: all(map(has_ended, family)))
    assert (
        list((weka.folder / "tmp").iterdir()) == [] and sorted(weka.home.rglob("*")) == weka.files
    )


@pytest.mark.parametrize(
    ("app", "title"), [("experimenter", "Experiment"), ("knowledge-flow", "Knowledge ?Flow")]
)
def test_the_other_windows_open(app, title, tmp_path, screen, classes):
    with window(tmp_path, screen, classes, tmp_path / "absent", "--app", app) as weka:
        assert weka.ui.find(title, "JFrame")
        if app == "knowledge-flow":
            weka.ui.click("", "JTextField")
            weka.ui.xdotool("type", "BalancedBagging")
            weka.ui.find("BalancedBagging", "node")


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
