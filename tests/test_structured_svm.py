"""The solver against Eq. 11, worked out afresh from the features after every step."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from tracker.methods.structured import smo
from tracker.methods.structured.settings import StructuredSettings
from tracker.methods.structured.svm import Pattern, StructuredSvm

DIMENSIONS = 6
problems = st.builds(
    StructuredSettings,
    seed=st.integers(0, 10_000),
    slack_cost=st.sampled_from([0.01, 1.0, 100.0]),
    budget=st.integers(2, 30),
    kernel_gamma=st.sampled_from([0.0, 0.2, 1.0, 5.0]),
)


def random_pattern(random, awkward=True):
    features = random.standard_normal((7, DIMENSIONS)).astype(np.float32)
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    if awkward:
        features[random.integers(7)] = features[random.integers(7)]  # two boxes that look the same
        features[random.integers(7)] *= random.random() < 0.8  # a flat one
    return Pattern(features, np.r_[0, random.uniform(0.05, 1, 6)])


def plain_kernel(features, gamma):
    products = features.astype(float) @ features.astype(float).T
    return np.exp(-gamma * (2 - 2 * products)) if gamma else products


def checked_dual(svm, chosen):
    """Eq. 11's value, once its constraints and the solver's stored gradients have been checked."""
    used = svm.dual.owner != smo.FREE
    owners, samples, beta = svm.dual.owner[used], svm.dual.sample[used], svm.dual.beta[used]
    assert not svm.dual.beta[~used].any()
    assert (beta <= np.where(samples == 0, chosen.slack_cost * (1 + 1e-12), 0)).all()
    assert np.bincount(owners, beta) == pytest.approx(0, abs=1e-9)
    pairs = list(zip(owners, samples, strict=True))
    assert len(set(pairs)) == len(pairs)
    features = np.array([svm.patterns[o].features[s] for o, s in pairs]).reshape(-1, DIMENSIONS)
    losses = np.array([svm.patterns[o].losses[s] for o, s in pairs])
    scores = plain_kernel(features, chosen.kernel_gamma) @ beta
    assert svm.dual.gradient[used] == pytest.approx(-losses - scores, abs=2e-3)
    return -losses @ beta - beta @ scores / 2


@settings(max_examples=25)
@given(problems)
def test_every_step_keeps_the_constraints_and_never_lowers_the_dual(chosen):
    random = np.random.default_rng(chosen.seed)
    svm = StructuredSvm(DIMENSIONS, chosen, random)
    before, steps = 0.0, 0

    def check_step():
        nonlocal before, steps
        after = checked_dual(svm, chosen)
        assert after >= before - 1e-6 * max(1, before)
        before, steps = after, steps + 1

    def keep_budget(dual, budget, original=smo.keep_budget):
        # Eviction is the one thing that may lower the dual, so the SMO step is checked just before it.
        nonlocal before
        check_step()
        original(dual, budget)
        before = checked_dual(svm, chosen)
        assert (dual.owner != smo.FREE).sum() <= budget

    with patch.object(smo, "keep_budget", keep_budget):
        for _ in range(8):
            svm.process_new(random_pattern(random))
            for _ in range(2):
                svm.process_old()
                svm.optimise(1)
                check_step()
    assert steps >= 24


@given(problems)
def test_the_budget_bounds_both_the_vectors_and_the_frames_kept(chosen):
    random = np.random.default_rng(chosen.seed)
    svm = StructuredSvm(DIMENSIONS, chosen, random)
    for _ in range(30):
        svm.learn(random_pattern(random))
        assert (svm.dual.owner != smo.FREE).sum() <= chosen.budget
        assert len(svm.patterns) <= chosen.budget // 2
    checked_dual(svm, chosen)


@pytest.mark.parametrize(("gamma", "slack_cost"), [(0.0, 0.5), (1.0, 0.2), (1.0, 100.0)])
def test_it_reaches_the_optimum_that_a_general_solver_finds(gamma, slack_cost):
    random = np.random.default_rng(1)
    chosen = StructuredSettings(kernel_gamma=gamma, slack_cost=slack_cost, revisits=100)
    svm = StructuredSvm(DIMENSIONS, chosen, random)
    patterns = [random_pattern(random, awkward=False) for _ in range(3)]
    for pattern in patterns:
        svm.learn(pattern)
    features, losses = (np.concatenate(part) for part in zip(*patterns, strict=True))
    gram = plain_kernel(features, gamma)
    reference = minimize(
        lambda beta: losses @ beta + beta @ gram @ beta / 2,
        np.zeros(len(losses)),
        method="SLSQP",
        bounds=[(None, 0 if loss else slack_cost) for loss in losses],
        constraints={"type": "eq", "fun": lambda beta: beta.reshape(3, -1).sum(axis=1)},
        tol=1e-10,
    )
    assert checked_dual(svm, chosen) == pytest.approx(-reference.fun, rel=1e-3)
    assert svm.score(features) == pytest.approx(gram @ reference.x, abs=0.02)


def test_eviction_takes_the_negative_vector_that_changes_the_weights_least():
    dual = smo.Dual.empty(4)
    features = np.array([[1, 0], [0, 1], [0.99, 0.14], [-1, 0]])
    dual.owner[:], dual.sample[:], dual.gram[:] = 0, range(4), features @ features.T
    dual.beta[:] = 2.5, -0.3, -2, -0.2  # the heaviest negative is nearly the true box
    smo.keep_budget(dual, 3)
    assert dual.beta == pytest.approx([0.5, -0.3, 0, -0.2])
