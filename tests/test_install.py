"""The wheel holds all that the commands need, away from the checkout and with no Java on PATH."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site é")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder)

    def run(*words):
        environment = {"PATH": "", "WEKA_HOME": os.environ["WEKA_HOME"]}
        command = [sys.executable, *words]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    assert run("-c", "import wekabridge; print(wekabridge.__file__)").stdout.startswith(str(folder))
    return run


def test_evaluate_prints_a_result_and_nothing_else(installed, cli):
    words = "evaluate", "smart", "--scheme", "BalancedBagging -W J48"
    done = installed("-m", "wekabridge", *words)
    assert (done.returncode, done.stdout, done.stderr) == (0, cli(*words).out, "")


def test_validate_needs_no_compiler(installed):
    done = installed("-m", "wekabridge", "validate", "--scheme", "BalancedBagging -I 2 -W J48")
    assert done.returncode == 0, done.stderr


def test_the_wheel_has_every_file_of_the_package(installed):
    listing = "from pathlib import Path; print(*Path('wekabridge').rglob('*'), sep='\\n')"
    packed = set(installed("-c", listing).stdout.splitlines())
    files = (path for path in (ROOT / "wekabridge").rglob("*.*") if "__pycache__" not in path.parts)
    assert {str(path.relative_to(ROOT)) for path in files} <= packed
