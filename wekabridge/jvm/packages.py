"""Weka's own version, and the packages in a Weka home."""

import os
import re
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from wekabridge.jvm.runtime import weka_jars

OURS = "wekabridge"


class _Jar(NamedTuple):
    """The names of its files, and one checksum of those names and their content."""

    names: frozenset[str]
    checksum: int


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
    weka = [jar for jar in map(_jar, weka_jars()) if "weka/core/version.txt" in jar.names]
    versions = {"Weka": _build(weka)}
    for folder in other_packages(default_home()):
        jars = [_jar(path) for path in sorted(folder.rglob("*.jar"))]
        if any(named & jar.names for jar in jars):
            versions[f"the Weka package {folder.name}"] = _build(jars)
    return versions


def _jar(path: Path) -> _Jar:
    return _read(path, path.exists() and path.stat().st_mtime_ns)


@cache
def _read(path: Path, changed: int) -> _Jar:
    """A class path may also hold folders, and names of nothing."""
    files: dict[str, int] = {}
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        files = {entry.filename: entry.CRC for entry in archive.infolist()}
    return _Jar(frozenset(files), crc32(repr(sorted(files.items())).encode()))


def _build(jars: list[_Jar]) -> str:
    return f"build {crc32(repr([jar.checksum for jar in jars]).encode()):08x}"
