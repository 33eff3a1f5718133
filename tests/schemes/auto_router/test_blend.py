import numpy as np
import pytest

from tests.cohorts import cohort
from wekabridge.data.table import Table
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.base import sigmoid
from wekabridge.schemes.auto_router.blend import fit_blend


def blend(counts, strengths, seed=0):
    """Of experts with independent errors, whose log-odds differ by `strengths` between classes."""
    sample = Sample.of(Table.of(cohort(counts, seed=seed)))
    noise = np.random.default_rng(seed).normal(size=(len(sample), len(strengths)))
    log_odds = noise + np.outer(sample.y, strengths) - 3
    opinions = sigmoid(np.stack([-log_odds, log_odds], axis=2)).reshape(len(sample), -1)
    model = fit_blend(opinions, sample, sample.class_weights)
    return model.trust, model.scores(sample.header, opinions)


def test_with_many_events_the_trust_is_the_likelihood_ratio():
    trust, _ = blend((18_000, 2000), [1.0, 0.5, 0])
    assert trust == pytest.approx([1, 0.5, 0], abs=0.07)


def test_an_expert_that_is_wrong_gets_no_trust_rather_than_a_negative_one():
    trust, _ = blend((1800, 200), [1.0, -1.0])
    assert trust[1] == 0 and trust[0] > 0.7


def test_with_few_events_equal_experts_keep_about_equal_trust():
    trust = np.array([blend((200, 5), [0.2] * 5, seed)[0] for seed in range(20)])
    # Maximum likelihood would have a deviation of 1 / sqrt(5 events), or 0.45.
    assert trust.std() < 0.2


@pytest.mark.parametrize("strength", [0, 1, 12])
def test_the_mean_risk_is_the_event_rate(strength):
    _, risks = blend((475, 25), [strength] * 3)
    assert risks[:, 1].mean() == pytest.approx(0.05, rel=1e-3)
