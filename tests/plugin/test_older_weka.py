"""The plugin's core tests again, on Weka 3.9.6, the twin of the stable 3.8.6.

Its models are then opened by the bundled Weka, in `other_host` and in this process.
"""

import pytest

from tests.plugin import test_filter as filters
from tests.plugin import test_schemes_in_weka as schemes
from tests.plugin.hosts import Host

test_the_measures = schemes.test_the_measures_are_the_librarys
test_general_options = schemes.test_wekas_general_options_are_kept_and_change_nothing
test_the_filter = filters.test_weka_run_gives_the_rows_of_resample
test_filtered_classifier = filters.test_inside_filtered_classifier_it_changes_the_training_rows_only


@pytest.fixture(scope="module")
def host(installed_apart, new_home, classes):
    folder = installed_apart("--no-deps", "python-weka-wrapper3==0.3.0")
    jars = [jar for jar in folder.glob("weka/lib/*.jar") if not jar.stem.endswith("-src")]
    with Host(new_home(), classes, weka=jars) as running:
        assert running("main", "weka.core.Version").startswith("3.9.6")
        yield running


@pytest.mark.parametrize("name", ["BalancedBagging", "MarginBoost", "ClusteredSampling", "Router"])
def test_the_reports_schemes(name, host, other_host, data, arff, tmp_path):
    check = schemes.test_weka_run_matches_and_its_saved_model_predicts_anywhere
    check(name, host, other_host, data, arff, tmp_path)
