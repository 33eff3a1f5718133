"""The Weka package: its files, as a zip or in a Weka home."""

import shutil
import sys
import zipfile
from pathlib import Path

from wekabridge.jvm.packages import OURS
from wekabridge.jvm.plugin import MEASURE_TYPE, MEASURES
from wekabridge.jvm.runtime import PLUGIN_JAR
from wekabridge.learners.base import PACKAGE
from wekabridge.plugin.java_classes import FILTER_PACKAGE
from wekabridge.support.errors import InputError
from wekabridge.support.files import PathLike, atomic_write
from wekabridge.support.version import __version__

_DESCRIPTION = f"""\
PackageName={OURS}
Version={__version__}
Title=Classifiers for rare events
Category=Classification
Author=The wekabridge project
Maintainer=The wekabridge project
License=GPL-3.0-or-later
Description=Rebalanced bagging, cost-sensitive boosting and routers, run in Python by wekabridge.
Depends=weka (>=3.8.6)
"""


def install(home: Path) -> Path:
    folder = home / "packages" / OURS
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in _files().items():
        # A Weka that is open keeps its jar open, and Windows would not let it be replaced.
        if not (folder / name).exists() or (folder / name).read_bytes() != content:
            with atomic_write(folder / name) as out:
                out.write(content)
    return folder


def uninstall(home: Path) -> Path:
    folder = home / "packages" / OURS
    if not (folder / "Description.props").is_file():
        raise InputError(f"the plugin is not installed in {home}")
    # The jar goes first: if an open Weka holds it, as on Windows, nothing is lost.
    try:
        (folder / f"{OURS}.jar").unlink(missing_ok=True)
    except PermissionError:
        raise InputError(f"cannot remove {folder}: close Weka, which is using it") from None
    shutil.rmtree(folder)
    return folder


def write_zip(path: PathLike) -> None:
    with atomic_write(path) as out, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _files().items():
            archive.writestr(name, content)


def _files() -> dict[str, bytes]:
    texts = {
        "Description.props": _DESCRIPTION,
        "GenericPropertiesCreator.props": (
            f"weka.classifiers.Classifier={PACKAGE}\nweka.filters.Filter={FILTER_PACKAGE}\n"
            "weka.gui.visualize.plugins.VisualizePlugin=wekabridge.plugin.menu\n"
        ),
        "PluginManager.props": f"{MEASURE_TYPE}={','.join(MEASURES)}\n",
        "python.txt": f"{sys.executable}\n",
    }
    return {f"{OURS}.jar": PLUGIN_JAR.read_bytes()} | {n: t.encode() for n, t in texts.items()}
