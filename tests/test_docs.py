"""The manual's examples run and print what it shows, and its site builds with every link whole.

`sh` and `python` blocks run here. A `console` block needs a desktop, a cluster or minutes, so its
commands are only parsed.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from wekabridge.cli.main import _parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
DECIMAL = re.compile(r"\d+\.\d+(?:e-\d+)?")
SHOWS_AUTO_ROUTER = "tutorial-own-file.md"


def blocks(page, *languages):
    return [(kind, code) for kind, code in BLOCK.findall(page.read_text()) if kind in languages]


def run_examples(page, folder):
    """What the page's `sh` and `python` blocks print. They share a folder and a namespace."""
    steps = [f"shell({c!r})" if kind == "sh" else c for kind, c in blocks(page, "sh", "python")]
    run = shlex.quote(str(ROOT / "scripts" / "run"))
    shell = (
        "def shell(code):\n"
        "    import subprocess\n"
        f"    code = code.replace('scripts/run', {run!r})\n"
        "    subprocess.run(['sh', '-ec', code], check=True, stderr=subprocess.STDOUT)\n"
    )
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-u", "-c", "\n".join([shell, *steps])],
        cwd=folder,
        env=os.environ | {"PATH": path, "WEKA_HOME": str(folder / "weka-home")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def same_line(shown, printed):
    """Another version of a library may move AutoRouter's last digits."""
    pairs = zip(DECIMAL.findall(shown), DECIMAL.findall(printed), strict=False)
    close = all(float(a) == pytest.approx(float(b), rel=0.03, abs=0.011) for a, b in pairs)
    return close and DECIMAL.sub("#", shown).split() == DECIMAL.sub("#", printed).split()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    printed = run_examples(page, tmp_path)
    rest = iter(printed.splitlines())
    for _, text in blocks(page, "output"):
        if page.name != SHOWS_AUTO_ROUTER:
            assert text in printed
            continue
        for line in (line for line in text.splitlines() if line.strip() not in ("", "...")):
            assert any(same_line(line, own) for own in rest), f"{line}\nis not in\n{printed}"


def test_the_other_commands_exist_and_take_their_options():
    lines = (line for p in PAGES for _, code in blocks(p, "console") for line in code.splitlines())
    commands = [shlex.split(line, comments=True) for line in lines]
    ours = [words[1:] for words in commands if words[0] == "wekabridge"]
    modules = [words[2] for words in commands if words[:2] == ["python", "-m"]]
    assert ours and modules and all(map(find_spec, modules))
    for words in ours:
        _parser(words).parse_args(words)


def build_site(folder):
    command = [sys.executable, "-m", "zensical", "build", "--strict", "--clean"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_site_builds_and_a_broken_anchor_would_stop_it(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "zensical.toml", tmp_path)
    # The README is no page of the site, but its links are checked with the others.
    readme = re.sub(r"\]\(docs/", "](", PAGES[0].read_text())
    (tmp_path / "docs" / "front.md").write_text(readme.replace("](CHANGELOG.md)", "](changes.md)"))
    changes = (ROOT / "CHANGELOG.md").read_text().replace("](docs/", "](")
    (tmp_path / "docs" / "changes.md").write_text(changes)
    done = build_site(tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    (tmp_path / "docs" / "front.md").write_text("[Limits](data.md#no-such-section)")
    assert build_site(tmp_path).returncode != 0


@pytest.mark.parametrize("contents", ["README.md", "zensical.toml"])
def test_every_page_is_listed(contents):
    text = (ROOT / contents).read_text()
    assert [page.name for page in PAGES[1:] if page.name not in text] == []


def test_every_picture_is_there_and_is_shown():
    shown = {name for page in PAGES for name in re.findall(r"images/([^)]+)\)", page.read_text())}
    assert shown == {path.name for path in (ROOT / "docs" / "images").iterdir()}
