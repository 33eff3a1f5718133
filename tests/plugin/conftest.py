import shutil

import pytest

from tests.cohorts import cohort
from tests.plugin.hosts import SOURCES, Host, compile_java
from wekabridge.data.sources import write_data
from wekabridge.jvm.runtime import JARS
from wekabridge.plugin.package import install


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    """Host and Probe, and beside them the classes of a second Weka package."""
    folder = tmp_path_factory.mktemp("java")
    compile_java(SOURCES.rglob("*.java"), folder / "tools")
    for top in ("weka", "org"):
        shutil.move(folder / "tools" / top, folder / "toy" / top)
    return folder / "tools"


@pytest.fixture(scope="session")
def new_home(tmp_path_factory, classes):
    """Makes a Weka home with our package and the second one installed."""

    def make():
        home = tmp_path_factory.mktemp("wekafiles") / "Weka é home"
        install(home)
        toy = home / "packages" / "toy"
        shutil.move(
            shutil.make_archive(toy / "toy", "zip", classes.parent / "toy"), toy / "toy.jar"
        )
        (toy / "Description.props").write_text(
            "PackageName=toy\nVersion=1.0.0\nDepends=weka (>=3.8)"
        )
        (toy / "GenericPropertiesCreator.props").write_text(
            "weka.classifiers.Classifier=weka.classifiers.toy"
        )
        return home

    return make


@pytest.fixture(scope="module")
def host(new_home, classes):
    # The reference's classes have the same short names as ours.
    with Host(new_home(), classes, [JARS / "reference.jar"]) as running:
        yield running


@pytest.fixture(scope="module")
def other_host(host, classes):
    """Its JAVA_HOME is not a Java that the worker could use, and its clock is not in UTC."""
    flags = ["-Duser.timezone=Pacific/Auckland"]
    with Host(host.home, classes, flags=flags, JAVA_HOME=str(classes)) as running:
        yield running


@pytest.fixture(scope="session")
def data():
    return cohort((100, 30, 20), gaps=0.05, weighted=True, unlabelled=3)


@pytest.fixture(scope="session")
def arff(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "cohort.arff"
    write_data(data, path)
    return path
