"""Row orders."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.settings.schema import Settings
from perceptron.training.sampling import RowSampler
from tests.helpers import make_run, tables, tie_rules, train_to_end
from tests.perceptron.learners.reference import LI_HANG_ROWS


def get_row_index(order, step):
    rows, index = order.get_row_order(step)
    return rows[index]


@pytest.mark.parametrize("size", [1, 7, 290, 1000])
def test_shuffled_epoch_is_independent_of_access_order(size):
    sequential_sampler = RowSampler(Settings(order="shuffle"), size, 5)
    epochs = [
        [get_row_index(sequential_sampler, epoch * size + i) for i in range(size)] for epoch in range(30)
    ]
    assert all(sorted(epoch) == list(range(size)) for epoch in epochs)
    for epoch in (29, 3, 17):
        fresh = RowSampler(Settings(order="shuffle"), size, 5)
        assert [get_row_index(fresh, epoch * size + i) for i in range(size)] == epochs[epoch]


def test_shuffles_are_uniform():
    orders = [
        tuple(RowSampler(Settings(order="shuffle-once"), 3, seed).get_row_order(0)[0]) for seed in range(3000)
    ]
    assert all(420 < orders.count(order) < 580 for order in set(orders))
    assert len(set(orders)) == 6


@given(tables(), tie_rules, st.integers(0, 99))
def test_random_mistake_order_visits_only_misclassified_rows(rows, tie, seed):
    run = make_run(rows, order="random-mistake", tie=tie, seed=seed, updates=12)
    assert all(step.is_mistake and step.updated for step in run.iter_steps(run_ahead=True))
    assert (run.outcome == "converged") == (run.take_snapshot().current_evaluation.error_count == 0)
    repeated = train_to_end(rows, order="random-mistake", tie=tie, seed=seed, updates=12)
    assert (repeated.model, repeated.step) == (run.state.model, run.step)


def test_misclassified_rows_are_sampled_uniformly():
    rows = [(index, int(index % 4 == 0)) for index in range(12)]
    first_rows = [make_run(rows, order="random-mistake", seed=seed).next_row for seed in range(600)]
    assert {row: 160 < first_rows.count(row) < 240 for row in set(first_rows)} == {0: True, 4: True, 8: True}


def test_explicit_order_defines_the_epoch():
    run = make_run(LI_HANG_ROWS, order="3,1,1", like="li-hang", epochs=2)
    assert [(step.epoch, step.row) for step in run.iter_steps()] == [
        (1, 2),
        (1, 0),
        (1, 0),
        (2, 2),
        (2, 0),
        (2, 0),
    ]


@pytest.mark.parametrize("epoch_limit", [1, 5, 40])
def test_shuffle_is_independent_of_the_epoch_limit(epoch_limit):
    limited_sampler = RowSampler(Settings(order="shuffle", epochs=epoch_limit), 290, 5)
    unlimited_sampler = RowSampler(Settings(order="shuffle"), 290, 5)
    for step in range(0, 50 * 290, 7):
        assert get_row_index(limited_sampler, step) == get_row_index(unlimited_sampler, step)
