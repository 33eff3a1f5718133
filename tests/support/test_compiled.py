import os
import pty
import subprocess
import sys

import pytest

CALLER = """
from wekabridge.inner import step
from wekabridge.support.compiled import compiled

@compiled
def twice(x):
    return 2 * step(x)
"""
INNER = """
from wekabridge.support.compiled import inlined

@inlined
def step(x):
    return x + {}
"""
PROGRAM = """
import sys, wekabridge
wekabridge.__path__.append(sys.argv[1])
from wekabridge.caller import twice
print(twice(1), sum(twice.stats.cache_hits.values()))
"""


@pytest.fixture
def run(tmp_path):
    """Calls a compiled function of ours that lies in a folder of its own."""
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "inner.py").write_text(INNER.format(1))

    def run(stderr=subprocess.PIPE, **environment):
        command = [sys.executable, "-B", "-c", PROGRAM, tmp_path]
        return subprocess.run(
            command, stdout=subprocess.PIPE, stderr=stderr, text=True, env=os.environ | environment
        )

    return run


def test_a_terminal_is_told_of_the_one_compilation_and_a_change_brings_another(run, tmp_path):
    screen, terminal = pty.openpty()
    assert [run(terminal).stdout for _ in range(2)] == ["4 0\n", "4 1\n"]
    assert os.read(screen, 1000).count(b"Compiling") == 1
    (tmp_path / "inner.py").write_text(INNER.format(2))
    changed = run()
    assert (changed.stdout, changed.stderr) == ("6 0\n", "")


def test_a_read_only_install_keeps_its_code_at_home_or_else_does_without(run, tmp_path):
    """A file in the folder's place stops even root from writing there."""
    (tmp_path / "__pycache__").touch()
    home = {"XDG_CACHE_HOME": str(tmp_path / "home")}
    assert [run(**home).stdout for _ in range(2)] == ["4 0\n", "4 1\n"]
    assert run(XDG_CACHE_HOME=str(tmp_path / "__pycache__")).stdout == "4 0\n"
