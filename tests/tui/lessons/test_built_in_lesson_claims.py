"""Checking the answers, the literal numbers and the claims of the built-in lessons against the model."""

import re
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

from perceptron.analysis.separability.constraint_generation import decide_separability
from perceptron.training.network_trace import trace_row, trace_step
from perceptron.training.run import Run
from tests.helpers import get_rows, make_run, train_to_end
from tui.lessons.lesson import load_built_in_lessons


def get_page(lesson_number, page_number):
    return load_built_in_lessons()[lesson_number - 1].pages[page_number - 1]


def get_answer(lesson_number, page_number):
    return get_page(lesson_number, page_number).answer.expected


def get_correct_choice(lesson_number, page_number):
    (text,) = (choice.text for choice in get_page(lesson_number, page_number).choices if choice.right)
    return text


def parse_choices(lesson_number, page_number):
    """Return the numbers in each choice of the page, with whether that choice is correct."""
    return [
        ([Fraction(number) for number in re.findall(r"-?[\d.]+", choice.text)], choice.right)
        for choice in get_page(lesson_number, page_number).choices
    ]


def start_page_run(lesson_number, page_number):
    return Run(get_page(lesson_number, page_number).load_problem())


def take_first_step(lesson_number, page_number):
    return next(start_page_run(lesson_number, page_number).iter_steps(1))


def finish_run(run):
    run.finish()
    return run.take_snapshot()


def count_errors(run, values):
    """Set the parameters of `run` to `values`, and return the number of misclassified rows."""
    run.set_values([Fraction(value) if run.problem.is_exact else float(value) for value in values])
    return run.take_snapshot().current_evaluation.error_count


def test_every_literal_number_in_the_lessons_is_listed_here():
    """A number that is new to a lesson needs an assertion below, and then an entry here."""
    literals = {}
    for number, lesson in enumerate(load_built_in_lessons(), 1):
        texts = []
        for page in lesson.pages:
            texts += [page.explanation, page.question, page.question_hint, page.reply]
            texts += [page.task, page.hint, page.success_text]
            texts += [f"{choice.text} {choice.reply}" for choice in page.choices]
        found = set(re.findall(r"(?<![\w.])\d+(?:[.,]\d+)*", " ".join(texts))) - {"0", "1"}
        literals[number] = " ".join(sorted(found))
    assert literals == {
        1: "1,024 1957",
        2: "2 2.5 4 5 60",
        3: "0.2 0.4 0.5 0.6 0.8 2",
        4: "0.1 0.5 10 5",
        5: "1969 2 3 4",
        6: "13",
        7: "1.5 2",
        8: "10 100 90",
        9: "10 12 2 3 5",
        10: "0.01 0.1 0.4",
        11: "5 6 8",
        12: "0.5 1.5 2.5",
        13: "0.0625 0.125 0.25 0.5 2 4",
    }


def test_lesson_1_weighted_sum_and_parameter_count():
    step = take_first_step(1, 1)
    assert (step.prediction.score, step.prediction.label, step.error) == (get_answer(1, 2), 0, 1)
    assert step.before.values[:2] == (0, 0) and get_rows(step.problem.dataset)[0] == (1, 0, 1)
    assert finish_run(start_page_run(1, 1)).model.values[1] < 0
    problem = start_page_run(1, 5).problem
    assert (len(problem.parameter_names), 2 ** len(problem.input_names)) == (get_answer(1, 5), 1024)


def test_lesson_2_boundary_has_the_derived_slope_and_intercept():
    assert sum(row[0] != 0 for row in get_rows(start_page_run(2, 1).problem.dataset)) == get_answer(2, 1)
    w1, w2, bias = start_page_run(2, 3).take_snapshot().model.values
    assert (w1, w2, bias) == (4, 2, -5)
    assert get_answer(2, 3) == (-w1 / w2, -bias / w2)


def test_lesson_3_updates_in_both_forms():
    assert take_first_step(3, 1).error == get_answer(3, 1)
    assert start_page_run(3, 4).take_snapshot().current_evaluation.error_count == 1
    for page_number, before, score in ((7, ("0.8", "0.4", "-0.2"), "0.6"), (8, (2, 1, 0), 2)):
        step = take_first_step(3, page_number)
        assert get_rows(step.problem.dataset)[step.row] == (1, 0, 0)
        assert (step.before.values, step.prediction.score) == (tuple(map(Fraction, before)), Fraction(score))
        assert step.after.values == get_answer(3, page_number)


def test_lesson_4_rate_only_rescales_the_weights_from_a_zero_start():
    slow, fast = finish_run(start_page_run(4, 1)), train_to_end("and", rate=1)
    assert (fast.epoch, fast.updates, get_correct_choice(4, 2)) == (slow.epoch, slow.updates, "Just as many")
    assert fast.model.values == tuple(10 * value for value in slow.model.values)
    assert train_to_end("and", rate=0.5).model.values == get_answer(4, 3)
    assert finish_run(start_page_run(4, 4)).epoch > train_to_end("walk", rate=0.1).epoch == 5
    assert get_correct_choice(4, 4) == "More"


def test_lesson_5_solution_regions():
    and_run, xor_run = start_page_run(5, 3), start_page_run(5, 4)
    assert (and_run.state.model.values[-1], xor_run.state.model.values[-1]) == (-3, -1)
    for weights, is_correct in parse_choices(5, 3):
        assert (count_errors(and_run, [*weights, -3]) == 0) == is_correct
    xor_error_counts = []
    for w1, w2 in product(range(-1, 5), repeat=2):
        assert (count_errors(and_run, [w1, w2, -3]) == 0) == (w1 + w2 > 3 and w1 <= 3 and w2 <= 3)
        xor_error_counts.append(count_errors(xor_run, [w1, w2, -1]))
        assert xor_run.take_snapshot().is_misclassified(3) == (w1 + w2 > get_answer(5, 4))
    assert 4 - min(xor_error_counts) == get_answer(5, 2)
    assert decide_separability(xor_run.problem, 10).separable is False


def test_lesson_6_product_is_a_veto_and_the_networks_start_with_errors():
    w1, w2, product_weight = train_to_end("xor", product="on").model.output_unit.weights
    assert (min(w1, w2) > 0 > product_weight, get_correct_choice(6, 1)) == (True, "Below 0")
    for page_number in (2, 4):
        run = start_page_run(6, page_number)
        assert run.take_snapshot().current_evaluation.error_count >= 2
        assert finish_run(run).current_evaluation.error_count == 0
    assert decide_separability(make_run("moons").problem, 10).separable is False
    assert load_built_in_lessons()[13 - 1].title == "Backpropagation"


def test_lesson_7_threshold_is_the_negated_bias():
    assert count_errors(start_page_run(7, 1), [2, 1, 1, get_answer(7, 2)]) == 0
    assert get_answer(7, 2) == -1.5
    sun, rain, meeting, bias = train_to_end("brackets").model.values
    assert (sun + bias > 0, max(rain, meeting) + bias > 0, rain + meeting + bias > 0) == (True, False, True)


def test_lesson_8_noise_pocket_and_accuracy_of_the_majority_class():
    assert decide_separability(start_page_run(8, 1).problem, 10).separable is False
    pocket = train_to_end("flipped", learner="pocket")
    assert pocket.result_evaluation.error_count < pocket.current_evaluation.error_count
    run, pocket_error_counts = make_run("flipped", learner="pocket"), []
    for step in range(0, 300, 10):
        run.seek(step)
        pocket_error_counts.append(run.take_snapshot().result_evaluation.error_count)
    assert (sorted(pocket_error_counts, reverse=True), get_correct_choice(8, 2)) == (
        pocket_error_counts,
        "Only fall",
    )
    labels = list(start_page_run(8, 4).problem.dataset.labels)
    assert (labels.count(1), labels.count(0), len(labels)) == (10, get_answer(8, 4), 100)
    high, low = (
        train_to_end("imbalance", learner="logistic", threshold=threshold).result_evaluation.binary_confusion
        for threshold in (0.5, 0.1)
    )
    assert low.false_positive > high.false_positive and low.false_negative < high.false_negative
    assert get_correct_choice(8, 5) == "False positives"


def test_lesson_9_bounds_hold_at_every_update():
    run = start_page_run(9, 1)
    result = decide_separability(run.problem, 10)
    margin, radius = float(result.margin), float(result.radius)
    assert radius**2 == pytest.approx(get_answer(9, 2))
    assert 10 * margin == pytest.approx(float(get_answer(9, 3)), abs=0.001)
    assert radius * 12**0.5 == pytest.approx(get_answer(9, 4))
    best_direction = [component / 17**0.5 for component in (2, 2, -3)]
    assert margin == pytest.approx(17**-0.5)
    updates = [step.after.values for step in run.iter_steps(100) if step.updated]
    assert 12 <= len(updates) <= result.mistake_bound == 51
    for count, values in enumerate(updates, 1):
        progress = sum(value * component for value, component in zip(values, best_direction, strict=True))
        assert progress >= count * margin - 1e-9 and sum(value**2 for value in values) <= 3 * count


def test_lesson_10_losses_at_each_rate():
    step = take_first_step(10, 1)
    assert abs(step.error + step.prediction.score) == 1 and get_answer(10, 1) == 1 - Fraction("0.4")
    losses, paths = {}, {}
    for rate in ("0.001", "0.01", "0.1"):
        problem = get_page(10, 2).load_problem()
        run = make_run(problem.source_dataset, **problem.settings.format_options() | {"rate": rate})
        snapshots = [run.take_snapshot()]
        while not run.is_finished:
            run.seek(run.step + len(problem.dataset))
            snapshots.append(run.take_snapshot())
        losses[rate] = [snapshot.current_evaluation.loss for snapshot in snapshots]
        paths[rate] = np.array([snapshot.model.values for snapshot in snapshots])
    assert all(after < before for before, after in pairwise(losses["0.001"]))
    diverging_losses = losses["0.1"][:-1]  # the last epoch is cut short
    assert len(diverging_losses) > 5 and all(after > before for before, after in pairwise(diverging_losses))
    assert (
        losses["0.01"][-1] == pytest.approx(losses["0.01"][-2]) and losses["0.01"][-1] < losses["0.001"][-1]
    )
    moves = np.diff(paths["0.01"][:8], axis=0)
    assert all(first @ second < 0 and second @ second < first @ first for first, second in pairwise(moves))


def test_lesson_11_weight_count_and_test_errors():
    run = start_page_run(11, 1)
    assert len(run.problem.input_names) == 8 * 8
    assert len(run.problem.parameter_names) - len(run.problem.class_names) == get_answer(11, 1)
    run.seek(5)
    assert run.take_snapshot().current_evaluation.error_rate > 0.5
    few_rows, many_rows = finish_run(run), finish_run(start_page_run(11, 5))
    assert few_rows.result_evaluation.error_count == 0 < many_rows.result_evaluation.error_count
    assert many_rows.test_evaluation.error_rate < few_rows.test_evaluation.error_rate


def test_lesson_12_wiring_computes_or_and_and_xor():
    run = start_page_run(12, 1)
    values, rows = list(run.state.model.values), get_rows(run.problem.dataset)

    def compute_hidden_points():
        return [trace_row(run.problem, run.state.model, row).layers[0].activations for row in range(4)]

    assert compute_hidden_points() == [(x1 or x2, x1 or x2) for x1, x2, _ in rows]
    for (bias,), is_correct in parse_choices(12, 1):
        count_errors(run, [*values[:5], bias, *values[6:]])
        assert (compute_hidden_points() == [(x1 or x2, x1 and x2) for x1, x2, _ in rows]) == is_correct
    for weights, is_correct in parse_choices(12, 3):
        assert (count_errors(run, [*values[:5], -1.5, *weights, values[-1]]) == 0) == is_correct
    assert compute_hidden_points() == [(0, 0), get_answer(12, 2), get_answer(12, 2), (1, 1)]


def test_lesson_13_answers_are_the_networks_own_step():
    trace = trace_step(take_first_step(13, 1))
    hidden, output = trace.layers
    assert (trace.inputs, trace.targets) == ((1, 0), (1,))
    assert (hidden.weights_before, output.weights_before) == (((1, -1, -1), (2, 1, -2)), ((4, -2, -1),))
    assert (hidden.weighted_sums, hidden.derivatives) == ((0, 0), (0.25, 0.25))
    assert [get_answer(13, page_number) for page_number in range(1, 6)] == [
        hidden.activations,
        (*trace.outputs, trace.loss),
        output.deltas[0],
        hidden.deltas,
        hidden.weights_after[1],
    ]
