import csv

import numpy as np
import pytest

from tests.browser import opened
from tests.cohorts import cohort
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.sources import write_data
from wekabridge.study.cohort import Cohort
from wekabridge.study.missed import Missed

PLANTED = np.arange(8)


def planted(seed, marker="<script>"):
    """Events have a high dose, except eight, which share a marker that some other rows have too."""
    random = np.random.default_rng(seed)
    y = 1.0 * (np.arange(900) < 90)
    dose = random.normal(size=900) + 3 * y
    dose[PLANTED] = random.normal(-0.5, 0.5, len(PLANTED))
    marked = (random.random(900) < 0.25) & (y == 0)
    marked[PLANTED] = True
    others = [random.normal(size=900), random.integers(0, 2, 900)]
    columns = (
        Attribute("dose"),
        Attribute("row"),
        Attribute("sex", "nominal", ("f", "m")),
        Attribute(marker, "nominal", ("no", "yes")),
        Attribute("outcome", "nominal", ("well", "ill")),
    )
    return Dataset(columns, np.column_stack([dose, *others, marked, y]), np.ones(900))


def test_errors_finds_a_planted_subgroup_and_names_its_attribute(cli, tmp_path):
    write_data(planted(0), tmp_path / "planted.arff")
    ran = cli("errors", tmp_path / "planted.arff", "--out", tmp_path, "--folds", 3, "--repeats", 2)
    assert (ran.status, ran.err) == (0, "")
    assert "unlike the rows they are taken for: <script> is yes\n" in ran.out
    assert "Adding barycentres helps" in ran.out

    with (tmp_path / "missed.csv").open() as lines:
        events = [row for row in csv.DictReader(lines) if row["outcome"] == "ill"]
    assert {int(row["missed_row"]) - 1 for row in events if row["<script>"] == "yes"} == {*PLANTED}
    assert all(row["group"] for row in events)
    with opened(tmp_path / "errors.html") as seen:
        assert (seen.errors, seen.requests, seen.overflows(375)) == ([], [], False)
        assert seen.page.locator("script").count() == 0
        for part in ("#unlike-common", "#groups"):
            assert "<script> is yes" in seen.page.inner_text(part)


def missed_by_a_cut(data):
    return Missed.of(
        Cohort.of(data, __file__), (data.X[None, :, 0] > 1.5).astype(int), data.weights > 0
    )


@pytest.mark.parametrize("kind", ["flag", "high", "gap"])
def test_a_marker_is_named_whatever_its_type(kind):
    for seed in range(3):
        data = planted(seed, "marker")
        marked, noise = data.matrix[:, 3] == 1, np.random.default_rng(seed).random(900)
        data.matrix[:, 3] = {
            "flag": marked,
            "high": noise + marked * (1 + data.y),
            "gap": np.where(marked, np.nan, noise),
        }[kind]
        columns = (*data.columns[:3], Attribute("marker"), data.target)
        missed = missed_by_a_cut(Dataset(columns, data.matrix, data.weights))
        named = [(t.attribute, t.words) for group in missed.groups for t in group.traits]
        words = {"flag": "is 1", "high": "is higher", "gap": "is missing"}[kind]
        assert ("marker", words) in named + [(t.attribute, t.words) for t in missed.unlike_common]


def test_noise_is_seldom_named():
    found = [missed_by_a_cut(cohort((400, 60), seed=seed)) for seed in range(10)]
    assert all("dose" in [trait.attribute for trait in missed.unlike_events] for missed in found)
    named = [trait.attribute for missed in found for trait in missed.unlike_common]
    assert named.count("noise") + named.count("age") <= 1
    assert all(len(group.rows) > 1 for missed in found for group in missed.groups)


def test_a_row_is_missed_only_if_every_run_misses_it():
    data = cohort((30, 12))
    first, second = np.flatnonzero(data.y == 1)[:2]
    answers = np.array([data.y, data.y])
    answers[:, first] = answers[0, second] = 0
    missed = Missed.of(Cohort.of(data, __file__), answers, data.weights > 0)
    assert (np.flatnonzero(missed.rows).tolist(), missed.counts, missed.groups) == (
        [first],
        (0, 1),
        [],
    )
