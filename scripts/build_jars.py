"""Rebuild the committed jars: `python -m scripts.build_jars [NAME...]`. Needs `javac`."""

import os
import subprocess
import sys
import tempfile
import zipfile
from hashlib import sha256
from pathlib import Path

from wekabridge.jvm.runtime import JARS, weka_jars
from wekabridge.plugin.java_classes import java_classes
from wekabridge.support.files import atomic_write

ROOT = Path(__file__).resolve().parent.parent
SOURCES = {
    "arff": ROOT / "wekabridge/jvm/java/arff",
    "batch": ROOT / "wekabridge/jvm/java/batch",
    "plugin": ROOT / "wekabridge/plugin/java",
    "reference": ROOT / "java_reference",
}
HASH_ENTRY = "META-INF/sources.sha256"


def sources(name: str) -> dict[str, bytes]:
    """The Java files of a jar, by relative path. The plugin's classes for the schemes are made."""
    folder = SOURCES[name]
    written = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.java")}
    return written | java_classes() if name == "plugin" else written


def source_hash(name: str) -> str:
    return sha256(repr(sorted(sources(name).items())).encode()).hexdigest()


def build(name: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        classes = Path(scratch, "classes")
        files = []
        for relative, text in sources(name).items():
            files.append(Path(scratch, relative))
            files[-1].parent.mkdir(parents=True, exist_ok=True)
            files[-1].write_bytes(text)
        class_path = os.pathsep.join(map(str, weka_jars()))
        flags = ["--release", "8", "-encoding", "UTF-8", "-Xlint:-options", "-cp", class_path]
        subprocess.run(["javac", *flags, "-d", str(classes), *map(str, files)], check=True)
        with atomic_write(JARS / f"{name}.jar") as out, zipfile.ZipFile(out, "w") as jar:
            # ZipInfo's fixed date makes the jar depend on its sources and the compiler alone.
            jar.writestr(zipfile.ZipInfo(HASH_ENTRY), source_hash(name))
            for path in sorted(classes.rglob("*.class")):
                entry = zipfile.ZipInfo(path.relative_to(classes).as_posix())
                jar.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    for jar_name in sys.argv[1:] or SOURCES:
        build(jar_name)
