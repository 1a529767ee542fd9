"""Seeking, manual changes and stopping conditions."""

import json
import weakref
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron.learners import LEARNERS
from perceptron.loading import apply_settings, warm_caches
from perceptron.training.run import UNLIMITED, Run
from perceptron.training.trials import run_trials
from tests.helpers import (
    FIXTURES_DIRECTORY,
    make_run,
    make_settings,
    open_saved_run,
    tables,
    train_reference,
    train_to_end,
)

operations = st.lists(
    st.tuples(
        st.sampled_from(["seek", "skip", "mistake", "rate", "set_values", "set_next_row"]), st.integers(0, 90)
    ),
    max_size=12,
)


def summarize_run(run):
    snapshot = run.take_snapshot()
    curves = (
        list(snapshot.updates_per_epoch),
        snapshot.compute_learning_curve(),
        list(snapshot.updates_per_row),
    )
    return (
        snapshot.step,
        snapshot.model.values,
        snapshot.result_model.values,
        snapshot.rate,
        snapshot.updates,
        snapshot.outcome,
        snapshot.cycle,
        curves,
    )


@pytest.mark.parametrize("learner", LEARNERS)
@given(
    rows=tables(),
    order=st.sampled_from(["given", "shuffle-once", "shuffle"]),
    operations=operations,
    batch=st.booleans(),
)
@settings(max_examples=25)
def test_rewinding_equals_replaying(learner, rows, order, operations, batch):
    run = make_run(rows, learner=learner, order=order, seed=1, rate="0.01", batch=batch)
    for operation, number in operations:
        if operation == "rate":
            run.set_rate(Fraction(1 + number % 3, 10))
        elif operation == "set_next_row":
            run.set_next_row(number % len(rows))
        elif operation == "set_values":
            run.set_values([Fraction((number + j) % 5 - 2) for j in range(len(run.problem.parameter_names))])
        else:
            if operation == "skip":
                run.skip_to_checkpoint(number)
            run.seek(number, until_mistake=operation == "mistake")
        replay = Run(run.problem, run.history.changes)
        list(replay.iter_steps(run.step))
        assert summarize_run(run) == summarize_run(replay)
        assert run.take_snapshot().last_step == replay.take_snapshot().last_step


@given(tables(), st.lists(st.integers(0, 80), max_size=8))
def test_seeking_in_any_order_gives_the_reference_weights(rows, targets):
    run, start = make_run(rows, epochs=10), (0,) * len(rows[0])
    weight_history = [start, *train_reference(rows, Fraction(1, 10), start, epochs=10)[2]]
    for target in targets:
        run.seek(target)
        assert run.take_snapshot().model.values == weight_history[min(target, len(weight_history) - 1)]


def test_skip_to_checkpoint_never_passes_a_new_limit():
    run = make_run("xor", order="shuffle", epochs=500)
    run.finish()
    end = summarize_run(run)
    run.seek(0)
    run.skip_to_checkpoint(UNLIMITED)
    assert run.step > 1900
    run.finish()
    assert summarize_run(run) == end
    run.seek(0)
    apply_settings(run, make_settings(order="shuffle", epochs=20)).skip_to_checkpoint(UNLIMITED)
    run.finish()
    assert run.step == 80


@pytest.mark.parametrize("learner", LEARNERS)
def test_deleting_a_run_frees_its_inputs_immediately(learner):
    run = warm_caches(make_run("flipped", {"size": "300"}, updates=50, learner=learner))
    run.finish()
    table = weakref.ref(run.problem.inputs)
    del run
    assert table() is None


def test_a_new_rate_applies_from_the_next_step_and_survives_rewinding():
    run = make_run("walk")
    run.seek(4)
    run.set_rate(Fraction(1))
    run.seek(0)
    run.seek(5)
    assert run.take_snapshot().model.values == (Fraction("1.1"), 0, Fraction("0.6"))


def test_change_after_rewinding_discards_later_changes():
    run = make_run("walk")
    run.seek(8)
    run.set_rate(Fraction(1))
    run.seek(2)
    run.set_rate(Fraction(2))
    assert list(run.history.changes) == [2]


def test_epoch_with_manual_weights_does_not_converge():
    run = make_run("and", weights="1,1", bias="-1.5")
    run.seek(1)
    run.set_values([0, 0, -1])  # correct on the three remaining rows, but not on the first
    run.seek(4)
    assert run.outcome is None
    run.finish()
    assert (run.outcome, run.take_snapshot().current_evaluation.error_count) == ("converged", 0)


def test_seek_until_mistake_stops_on_each_update():
    run, stops = make_run("walk"), []
    while run.seek(until_mistake=True) and not run.is_finished:
        stops.append(run.step)
    assert stops == [1, 5, 9, 10, 13]


@given(tables(), st.lists(st.sampled_from([{}, {"epochs": 2}, {"epochs": 40}, {"updates": 3}]), max_size=5))
def test_changing_the_limits_equals_having_started_with_them(rows, limits):
    run = make_run(rows, epochs=20)
    for limit in limits:
        run.finish()
        step, run = run.step, apply_settings(run, make_settings(**limit))
        fresh = Run(run.problem)
        run.seek(step)
        fresh.seek(step)
        assert summarize_run(run) == summarize_run(fresh)


def test_an_update_limit_stops_in_the_middle_of_an_epoch():
    snapshot = train_to_end("and", updates=4)
    assert (snapshot.outcome, list(snapshot.updates_per_epoch), snapshot.step) == ("limit", [3, 1], 5)


@pytest.mark.parametrize(("learner", "tolerance"), [("logistic", "0.6"), ("adaline", "2"), ("network", "1")])
def test_an_epoch_without_updates_converges_even_with_misclassified_rows(cli, learner, tolerance):
    flags = f"train xor --learner {learner} --close-enough {tolerance} --seed 1 --threshold 0.9"
    report = json.loads(cli(f"{flags} --json").out)
    assert (report["outcome"], report["epochs"], report["updates"], report["wrong"]) == ("converged", 1, 0, 2)
    assert "a whole epoch changed nothing" in cli(flags).out
    problem = make_run("xor", learner=learner, close_enough=tolerance, seed=1, threshold="0.9").problem
    assert [trial.wrong for trial in run_trials(problem, 1, lambda run: None)] == [2]


def test_a_run_continues_through_unchanged_epochs_to_a_recorded_step():
    run = make_run("and", learner="logistic", close_enough="0.6")
    run.extend_to(40)
    run.finish()
    assert (run.step, run.outcome) == (40, "converged")


def test_saved_run_that_continued_past_an_unchanged_epoch_opens_at_its_step():
    run = open_saved_run(FIXTURES_DIRECTORY / "format-2-unchanged-epochs.toml")
    assert run.step == 40
    assert len(list(Run(run.problem, run.history.changes).iter_steps())) == 40
