"""Every example in the manual runs, and every link in it leads somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_examples(page, folder):
    """What the page's `sh` and `python` blocks print. They share a folder and a namespace."""
    steps = [
        f"shell({code!r})" if language == "sh" else code
        for language, code in BLOCK.findall(page.read_text())
        if language in ("sh", "python")
    ]
    shell = (
        "def shell(code):\n"
        "    import subprocess\n"
        "    subprocess.run(['sh', '-ec', code], check=True)\n"
    )
    (folder / "scripts").symlink_to(ROOT / "scripts")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-u", "-c", "\n".join([shell, *steps])],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(sh|python)", p.read_text())], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path):
    printed = run_examples(page, tmp_path)
    for language, text in BLOCK.findall(page.read_text()):
        assert language != "output" or text in printed


@pages
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text())
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
