import pytest

from wekabridge.schemes.registry import parse_scheme
from wekabridge.study import published
from wekabridge.study.recipes import Recipes, for_explorer
from wekabridge.support.quoting import split_words

AS_THE_REPORT = Recipes(2122 / 107)


def test_costs_follow_the_class_ratio():
    assert [AS_THE_REPORT.cost(cost) for cost in (1, 36.3, 300)] == [1, 36.3, 300]
    assert [Recipes(19.83 / 2).cost(cost) for cost in (1, 36.3, 300)] == [1, 18.15, 150]


def test_every_column_has_a_scheme_of_its_own():
    assert len({AS_THE_REPORT.of(column) for column in published.columns()}) == 70


def test_no_scheme_leans_on_a_default():
    recipes = Recipes(7.3)
    schemes = [*map(recipes.of, published.columns()), *recipes.cast().values()]
    for scheme in (*schemes, recipes.readable_router(), *recipes.trees_by_share().values()):
        learner = parse_scheme(scheme)
        written, full = (split_words(text) for text in (scheme, learner.to_scheme()))
        assert sorted(" ".join(written).split()) == sorted(" ".join(full).split())
        assert for_explorer(scheme).startswith("weka.classifiers.")
        assert for_explorer(for_explorer(scheme)) == for_explorer(scheme)


@pytest.mark.parametrize("rival", ["MetaCost", "AdaCost", "CSB"])
def test_a_rival_runs_at_its_best_published_column(rival):
    own = [column for column in published.columns() if column.algorithm == rival]
    best = max(own, key=lambda c: c.published("recall_0") * c.published("recall_1"))
    assert AS_THE_REPORT.cast()[rival] == AS_THE_REPORT.of(best)


def test_a_share_of_events_that_dropping_rows_cannot_reach_is_left_out():
    assert list(Recipes(4).trees_by_share()) == [0.2, 0.25, 0.5]
    assert "-ratio 3 " in Recipes(4).trees_by_share()[0.25]
