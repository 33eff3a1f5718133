"""Weka's own version, and the packages in a Weka home."""

import os
import re
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from zlib import crc32

from wekabridge.jvm.runtime import weka_jars

OURS = "wekabridge"


def default_home() -> Path:
    """Where Weka itself looks."""
    return Path(os.environ.get("WEKA_HOME") or Path.home() / "wekafiles")


def other_packages(home: Path) -> list[Path]:
    """The folders of the installed packages, but ours."""
    found = sorted(path.parent for path in home.glob("packages/*/Description.props"))
    return [folder for folder in found if folder.name != OURS]


def versions_for(description: str) -> dict[str, str]:
    """Weka, and each package that holds a class that the description names, by their content."""
    named = {
        f"{name.replace('.', '/')}.class" for name in re.findall(r"\w+(?:\.\w+)+", description)
    }
    weka = [entries for entries in map(_entries, weka_jars()) if "weka/core/version.txt" in entries]
    versions = {"Weka": _build(weka)}
    for folder in other_packages(default_home()):
        jars = [_entries(jar) for jar in sorted(folder.rglob("*.jar"))]
        if any(named.intersection(entries) for entries in jars):
            versions[f"the Weka package {folder.name}"] = _build(jars)
    return versions


def _entries(jar: Path) -> dict[str, int]:
    return _read(jar, jar.exists() and jar.stat().st_mtime_ns)


@cache
def _read(jar: Path, changed: int) -> dict[str, int]:
    """Each file's checksum. A class path may also hold folders, and names of nothing."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(jar) as archive:
        return {entry.filename: entry.CRC for entry in archive.infolist()}
    return {}


def _build(jars: list[dict[str, int]]) -> str:
    return f"build {crc32(repr([sorted(entries.items()) for entries in jars]).encode()):08x}"
