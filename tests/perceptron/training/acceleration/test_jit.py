"""The compiled loop, against the interpreted one."""

from fractions import Fraction
from operator import mul
from random import Random

import pytest

from perceptron.data.matrix import INT64_MAX
from perceptron.learners import LEARNERS, hebb
from perceptron.number_format import format_exact
from perceptron.training.acceleration.jit_policy import JitPolicy
from tests.helpers import (
    make_run,
    read_table,
    train_reference,
    train_to_end,
)

pytest.importorskip("numba", reason="Numba has no wheel for this system")


def train_compiled_and_interpreted(data, expect_compiled=True, **options):
    """Assert that both loops give the same results on `data` with `options`; return the last snapshot."""
    results = []
    for enabled in (False, True):
        run = make_run(data, **options)
        run.trainer.jit_policy = jit_policy = JitPolicy(enabled)
        jit_policy.jit_threshold_seconds = 0
        run.finish()
        snapshot = run.take_snapshot()
        counts = list(snapshot.updates_per_epoch), list(snapshot.updates_per_row)
        results.append((snapshot.model.values, snapshot.result_model.values, counts, snapshot.outcome))
    assert results[0] == results[1]
    assert any(jit_policy._compiled_loops.values()) or not expect_compiled
    return snapshot


@pytest.mark.parametrize("learner", LEARNERS)
def test_compiled_and_interpreted_loops_agree(learner):
    for options in (
        {},
        {"batch": "on", "fixed_bias": "on", "bias": "0.3"},
        {"no_bias": "on", "order": "shuffle"},
    ):
        train_compiled_and_interpreted("flipped", learner=learner, epochs=10, rate="0.01", **options)


@pytest.mark.parametrize(
    "options",
    [{"order": "random-mistake"}, {"margin": "0.25"}, {"float": "on", "tie": "mistake"}, {"order": "3,1,2"}],
)
def test_loops_agree_under_every_convention(options):
    train_compiled_and_interpreted("flipped", epochs=10, **options)


@pytest.mark.parametrize("bits", [14, 16, 26, 28, 29, 30, 31, 32, 40, 48, 51, 53, 63, 64, 70, 200])
@pytest.mark.parametrize("width", [3, 21])
def test_loops_agree_across_the_int64_boundary(bits, width):
    random = Random(bits)
    rows = [
        (*(random.randrange(-(2**bits), 2**bits) for _ in range(width)), random.randrange(2))
        for _ in range(30)
    ]
    snapshot = train_compiled_and_interpreted(rows, expect_compiled=bits <= 40, rate=1, epochs=20)
    assert snapshot.model.values == train_reference(rows, 1, [0] * (width + 1), epochs=20)[2][-1]


@pytest.mark.parametrize("digits", ["%.9f", "%.10g", "%.12g"])
@pytest.mark.parametrize("options", [{}, {"product": "on"}, {"no_bias": "on", "weights": "1e-20,3,0.5,-1e9"}])
def test_cells_with_many_digits_stay_exact(digits, options):
    random = Random(digits)
    cells = [
        [digits % (random.gauss(0, 1) ** 3) for _ in range(4)] + [random.choice("01")] for _ in range(900)
    ]
    cells[7][2] = "6.12323e-17"
    snapshot = train_compiled_and_interpreted(
        read_table("\n".join(map(",".join, cells))), expect_compiled=False, epochs=3, **options
    )
    rows = [tuple(map(Fraction, row)) for row in cells]
    if "product" in options:
        rows = [(*row[:-1], row[0] * row[1], row[-1]) for row in rows]
    start = snapshot.problem.initial_values
    values = train_reference(rows, Fraction(1, 10), start, epochs=3, bias="no_bias" not in options)[2][-1]
    assert snapshot.model.values == values
    scores = [sum(map(mul, values, (*row[:-1], 1))) for row in rows]
    assert snapshot.current_evaluation.error_count == sum(
        (score > 0) != row[-1] for score, row in zip(scores, rows, strict=True)
    )


@pytest.mark.parametrize("width", [8, 19, 40])
def test_wide_float_rows_are_classified_as_if_summed_left_to_right(width):
    """Tenths tie all the time in decimals, so the order of rounding decides many of these rows."""
    random = Random(width)
    rows = [(*random.choices([0, 0.1, 0.2, -0.3], k=width), random.randrange(2)) for _ in range(200)]
    train_compiled_and_interpreted(rows, float="on", epochs=200, no_bias="on")


@pytest.mark.parametrize("tie", ["negative", "positive", "mistake"])
@pytest.mark.parametrize("seed", range(6))
def test_scores_beyond_64_bits_keep_their_sign_through_ties_and_near_ties(tie, seed):
    random = Random(seed)
    cells = [Fraction(integer) + Fraction(last, 10**11) for integer in (-1, 0, 0, 1) for last in (0, 0, 1)]
    rows = [(*random.choices(cells, k=3), random.randrange(2)) for _ in range(25)]
    rows = [(*map(format_exact, row[:-1]), row[-1]) for row in [*rows, (cells[2], cells[0], cells[0], 1)]]
    snapshot = train_compiled_and_interpreted(rows, tie=tie, epochs=40)
    exact_rows = [tuple(map(Fraction, row)) for row in rows]
    assert snapshot.model.values == train_reference(exact_rows, Fraction(1, 10), [0] * 4, tie, 40)[2][-1]


def test_run_that_exceeds_int64_midway_stays_exact():
    # Each update adds 2**50 to the first row's score, which starts a few of those below the boundary.
    rows = [(2**25, 0, 1), (2**25, -(2**26), 1), (0, 1, 1)]
    start = [2**38 - 6 * 2**25, 2**38, 0]
    snapshot = train_compiled_and_interpreted(rows, rate=1, epochs=3000, weights=f"{start[0]},{start[1]}")
    assert snapshot.model.values == train_reference(rows, 1, start, epochs=3000)[2][-1]
    assert start[0] * 2**25 < INT64_MAX < snapshot.model.values[0] * 2**25


def test_a_learner_that_numba_cannot_compile_is_interpreted(monkeypatch):
    expected = train_to_end("flipped", learner="hebb", epochs=3).model
    monkeypatch.setattr(
        hebb.Hebb, "get_step_function", lambda _: lambda *arguments: hebb.train_step(*arguments)
    )
    assert (
        train_compiled_and_interpreted("flipped", expect_compiled=False, learner="hebb", epochs=3).model
        == expected
    )
