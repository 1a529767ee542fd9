"""Logistic regression, and the gradient that the network shares with it."""

import numpy as np
import pytest

from tests.helpers import get_rows, make_run, train_to_end


@pytest.mark.parametrize("learner", ["logistic", "network"])
def test_each_update_is_the_numerical_gradient_of_the_loss(learner):
    run = make_run("moons", learner=learner, start="random", standardize="on", order="shuffle")
    steps = [step for step in run.iter_steps(30) if step.updated]
    assert steps
    for step in steps:

        def compute_loss(values, step=step):
            score = run.problem.decision_rule.predict_row(
                run.problem.learner.build_model(values), run.problem.inputs, step.row
            ).score
            return np.logaddexp(0, -score if step.target else score)

        before = np.array(step.before.values)
        gradient = [
            (compute_loss(before + offset) - compute_loss(before - offset)) / 2e-6
            for offset in np.eye(len(before)) * 1e-6
        ]
        assert (before - step.after.values) / step.rate == pytest.approx(gradient, abs=1e-6)


@pytest.mark.parametrize("name", ["flipped", "moons"])
def test_logistic_regression_agrees_with_scikit_learn(name):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    snapshot = train_to_end(name, {"size": "100"}, learner="logistic", ease=5000)
    table = np.array(get_rows(snapshot.problem.dataset), float)
    reference = LogisticRegression(C=np.inf, tol=1e-10).fit(table[:, :-1], table[:, -1])
    assert snapshot.model.values == pytest.approx(
        [*reference.coef_[0], *reference.intercept_], rel=0.02, abs=0.02
    )
    assert snapshot.current_evaluation.loss == pytest.approx(
        log_loss(table[:, -1], reference.predict_proba(table[:, :-1])), abs=1e-3
    )
