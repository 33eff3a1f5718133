import shutil
import zipfile
from pathlib import Path

import pytest

from scripts import build_jars
from wekabridge.jvm.runtime import JARS, java_class

SETUP = "import wekabridge as wb\nfrom tests.cohorts import cohort\ndata = cohort()\n"


@pytest.mark.parametrize("name", build_jars.SOURCES)
def test_the_committed_jars_match_their_sources(name):
    stored = zipfile.ZipFile(JARS / f"{name}.jar").read(build_jars.HASH_ENTRY).decode()
    assert stored == build_jars.source_hash(name), "run python -m scripts.build_jars"


def test_the_jvm_is_offline_and_in_utc():
    assert java_class("weka.core.WekaPackageManager").m_offline
    assert java_class("java.util.TimeZone").getDefault().getID() == "UTC"


def test_scikit_learn_members_need_no_jvm(python):
    ran = python(
        SETUP + "import sys\n"
        "wb.from_scheme('Router -B ScikitLearner -M ScikitLearner').fit(data).predict(data)\n"
        "assert 'jpype' not in sys.modules"
    )
    assert (ran.status, ran.err) == (0, "")


def test_weka_prints_nothing_and_logging_is_left_alone(python):
    ran = python(
        SETUP + "import logging\n"
        "wb.evaluate('FilteredClassifier -F PrincipalComponents -output-debug-info', data, 2)\n"
        "assert not logging.root.handlers"
    )
    assert (ran.status, ran.out, ran.err) == (0, "", "")


def test_we_join_a_jvm_that_the_user_started(python):
    home = Path(shutil.which("javac")).resolve().parents[1]
    program = SETUP + "print(wb.evaluate('BalancedBagging', data).auc)"
    joined = python("import weka.core.jvm as j; j.start()\n" + program, JAVA_HOME=str(home))
    assert joined.status == 0, joined.err
    assert joined.out == python(program).out


def test_a_forked_pool_is_refused_at_once_and_a_spawned_one_works(python):
    ran = python(
        SETUP + "import multiprocessing\n"
        "model = wb.BalancedBagging(wb.J48(), 3).fit(data)\n"
        "with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "    assert (pool.apply(model.predict, [data]) == model.predict(data)).all()\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "    for call in (model.predict, model.fit):\n"
        "        try: pool.apply(call, [data])\n"
        "        except wb.SetupError as error: print(error)"
    )
    assert ran.out.count("Java cannot run in a forked process") == 2, ran.err


def test_a_wrong_java_home_is_named(python, tmp_path):
    ran = python(
        "from wekabridge.cli.main import main; raise SystemExit(main(['evaluate', 'smart']))",
        JAVA_HOME=str(tmp_path),
    )
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "correct JAVA_HOME" in ran.err


@pytest.mark.parametrize("before", ["", "wb.J48().fit(data)"], ids=["unused", "used"])
def test_after_the_users_own_stop_the_cause_is_named(before, python):
    ran = python(
        f"{SETUP}import weka.core.jvm as jvm\njvm.start()\n{before}\njvm.stop()\n"
        "try: wb.J48().fit(data)\nexcept wb.SetupError as error: print(error)",
        JAVA_HOME=str(Path(shutil.which("javac")).resolve().parents[1]),
    )
    assert "Java was stopped" in ran.out, ran.err


def test_dead_objects_do_not_pile_up_in_the_heap(python):
    ran = python(
        SETUP + "from wekabridge.jvm.runtime import java_class\n"
        "runtime, peak = java_class('java.lang.Runtime').getRuntime(), 0\n"
        "for _ in range(10):\n"
        "    java_class('java.nio.ByteBuffer').allocate(200_000_000)\n"
        "    wb.J48().fit(data)\n"
        "    peak = max(peak, runtime.totalMemory())\n"
        "print(peak)",
        WEKABRIDGE_JAVA_OPTIONS="-Xms256m -Xmx4g",
    )
    assert int(ran.out) < 1.2e9, ran.err
