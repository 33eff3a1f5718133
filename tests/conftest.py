import os
import subprocess
import sys
import warnings
from dataclasses import dataclass
from zlib import crc32

import pytest

from wekabridge.cli.main import main
from wekabridge.support.errors import Notice


def pytest_configure(config):
    # Tests must neither read nor change the Weka home of whoever runs them.
    os.environ["WEKA_HOME"] = str(config.cache.mkdir("weka-home"))
    # scikit-learn skips its array API check without this.
    os.environ["SCIPY_ARRAY_API"] = "1"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"no test may skip: {report.longrepr}"
    return report


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Runs a command in this process, whose JVM is already warm."""

    def run(*words):
        capfd.readouterr()
        with warnings.catch_warnings(action="always", category=Notice):
            status = main([str(word) for word in words])
        return Ran(status, *capfd.readouterr())

    return run


@pytest.fixture
def python():
    """Runs a program in a process of its own."""

    def run(program, **environment):
        done = subprocess.run(
            [sys.executable, "-c", program],
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        return Ran(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def installed_apart(pytestconfig):
    """Gives a folder that holds these requirements. It is kept from one run to the next."""

    def install(*words):
        folder = pytestconfig.cache.mkdir(f"packages-{crc32(repr(words).encode()):x}")
        if not (done := folder / "complete").exists():
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--upgrade"]
            subprocess.run([*pip, "--target", folder, *words], check=True)
            done.touch()
        return folder

    return install


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that neither process is left to finish one alone."""
    slowest = ("test_docs.py", "test_explorer.py", "test_libraries.py", "test_schemes_in_weka.py")
    items.sort(key=lambda item: item.path.name not in slowest)
