"""The perceptron rule, against worked examples, a reference loop and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import rule
from perceptron.learners import LEARNERS
from perceptron.number_format import format_exact
from tests.helpers import (
    decimals,
    get_rows,
    make_run,
    rates,
    tables,
    tie_rules,
    train_reference,
    train_to_end,
)


def test_walk_ends_on_the_hand_computed_weights():
    snapshot = train_to_end("walk")
    assert list(map(format_exact, snapshot.model.values)) == ["0.3", "-0.1", "-0.2"]
    assert (snapshot.outcome, list(snapshot.updates_per_epoch)) == ("converged", [1, 1, 2, 1, 0])


@pytest.mark.parametrize(("rate", "epochs"), [("0.01", 29), ("0.1", 5), ("1", 4)])
def test_rate_changes_the_epoch_count_of_walk(rate, epochs):
    assert train_to_end("walk", rate=rate).epoch == epochs


@given(tables(), rates, tie_rules, st.booleans(), st.lists(decimals, min_size=5, max_size=5))
def test_rule_equals_the_reference_loop(rows, rate, tie, has_bias, numbers):
    start = [*numbers[: len(rows[0]) - 1], numbers[-1] if has_bias else 0]
    options = {
        "weights": ",".join(map(format_exact, start[:-1])),
        "bias": format_exact(start[-1]),
        "no_bias": "off" if has_bias else "on",
    }
    snapshot = train_to_end(rows, rate=rate, tie=tie, epochs=25, **options)
    outcome, counts, weight_history, cycle = train_reference(rows, Fraction(rate), start, tie, 25, has_bias)
    assert (snapshot.outcome, list(snapshot.updates_per_epoch), snapshot.model.values) == (
        outcome,
        counts,
        weight_history[-1],
    )
    assert snapshot.cycle == cycle


def test_float_and_exact_arithmetic_can_differ():
    rows = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1)]
    assert [train_to_end(rows, tie="positive", float=switch).epoch for switch in ("off", "on")] == [6, 4]


@pytest.mark.parametrize("name", ["flipped", "margin", "iris", "moons"])
def test_float_weights_equal_scikit_learn_bit_for_bit(name):
    from sklearn.linear_model import Perceptron

    snapshot = train_to_end(name, tie="mistake", float="on", epochs=20)
    table = np.array(get_rows(snapshot.problem.dataset), float)
    reference = Perceptron(eta0=0.1, max_iter=20, tol=None, shuffle=False).fit(table[:, :-1], table[:, -1])
    assert snapshot.model.values == (*reference.coef_[0], reference.intercept_[0])


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_calls_the_rule(monkeypatch, learner):
    def train_one_epoch():
        run = make_run("and", learner=learner, epochs=1)
        return [step.after.values for step in run.iter_steps()]

    expected, update = train_one_epoch(), rule.update_weights
    monkeypatch.setattr(
        rule, "update_weights", lambda weights, inputs, rate, error: update(weights, inputs, rate, -error)
    )
    assert train_one_epoch() != expected
