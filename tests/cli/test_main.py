import os
import select
import signal
import subprocess
import sys

import pytest

import wekabridge as wb
from tests.cohorts import cohort
from wekabridge.cli.main import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, capfd, command):
    with pytest.raises(SystemExit, match="0"):
        cli(command, "--help")
    assert f"usage: wekabridge {command}" in capfd.readouterr().out


def test_help_and_evaluate_import_only_what_they_need(python):
    ran = python(
        "import sys, contextlib\n"
        "from wekabridge.cli.main import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "assert 'numpy' not in sys.modules\n"
        "assert main(['evaluate', 'framingham', '--scheme', 'BalancedBagging -I 1']) == 0\n"
        "assert not {'sklearn', 'scipy.stats', 'pandas', 'matplotlib'} & set(sys.modules)"
    )
    assert (ran.status, ran.err) == (0, "")


def test_schemes_lists_options_with_their_python_names(cli):
    assert "ClusteredSampling" in cli("schemes").out
    assert (
        "-I (n_estimators): a whole number of at least 1; default 30" in cli("schemes", "CSB").out
    )


def test_a_long_smo_job_is_announced_and_ctrl_c_ends_it(tmp_path):
    wb.write_arff(cohort((50_000, 50_000), shift=0.1), tmp_path / "big.arff")
    command = ["evaluate", tmp_path / "big.arff", "--scheme", "SMO -C 1000"]
    with subprocess.Popen(
        [sys.executable, "-m", "wekabridge", *command], stderr=subprocess.PIPE
    ) as run:
        try:
            assert select.select([run.stderr], [], [], 90)[0]
            assert b"-W Logistic" in run.stderr.readline()
            run.send_signal(signal.SIGINT)
            assert run.wait(20) == -signal.SIGINT
            assert run.stderr.read() == b""
        finally:
            run.kill()


def test_running_out_of_java_heap_is_one_line_with_the_remedy():
    command = [sys.executable, "-m", "wekabridge", "evaluate", "smart", "--scheme"]
    done = subprocess.run(
        [*command, 'SMO -K "RBFKernel -C 20000003"'],
        env=os.environ | {"WEKABRIDGE_JAVA_OPTIONS": "-Xmx96m"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "WEKABRIDGE_JAVA_OPTIONS=-Xmx" in done.stderr
