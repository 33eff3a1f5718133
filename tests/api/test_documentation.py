"""Every public name is documented where `help()`, an editor and the manual find it."""

import doctest
import inspect
import re
import subprocess
import sys

import pytest

import wekabridge as wb
from scripts import build_api_page


@pytest.mark.parametrize("name", wb.__all__)
def test_the_docstring_has_every_parameter_and_an_example_that_runs(name, tmp_path, monkeypatch):
    member = getattr(wb, name)
    text = inspect.getdoc(member)
    if inspect.isfunction(member) or hasattr(member, "fit"):
        heads = re.findall(r"^([\w, ]+)(?: : .*)?\n    \S", text, re.MULTILINE)
        assert set(", ".join(heads).split(", ")) == set(inspect.signature(member).parameters)
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert failed == 0 and tried > 1


def test_the_reference_page_is_current_and_whole():
    assert build_api_page.PAGE.read_text() == build_api_page.page(), (
        "python -m scripts.build_api_page"
    )
    assert sorted(" ".join(build_api_page.SECTIONS.values()).split()) == wb.__all__


def test_an_editor_completes_the_names_and_knows_their_types():
    program = (
        "import jedi\n"
        "def after(code):\n"
        "    return [c.name for c in jedi.Script(f'import wekabridge as wb\\n{code}').complete()]\n"
        "print(*after('wb.'), *after('wb.AutoRouter().'), *after('wb.read_data(0).'))"
    )
    offered = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {*wb.__all__, "predict_risk", "ignoring"} <= set(offered)
