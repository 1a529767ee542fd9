"""The perceptron's margin, batch, bias and start settings."""

from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from perceptron.number_format import format_exact
from tests.helpers import (
    make_run,
    tables,
    train_to_end,
)
from tests.perceptron.learners.reference import (
    LI_HANG_ROWS,
    TENTH,
    add_scaled,
    compute_dot,
    to_signed_examples,
)


@given(tables(), st.sampled_from(["0", "0.2", "1.55"]), st.booleans(), st.booleans())
def test_margin_batch_and_fixed_bias_equal_the_reference_loop(rows, margin, batch, fixed):
    w, updates = [0] * (len(rows[0]) - 1) + [Fraction("-0.25")], 0
    for _ in range(8):
        start, count = w, 0
        for x, y in to_signed_examples(rows):
            if y * compute_dot(start if batch else w, x) <= Fraction(margin):
                w, count = add_scaled(w, TENTH * y, (*x[:-1], not fixed)), count + 1
        updates += min(count, 1) if batch else count
    snapshot = train_to_end(rows, margin=margin, batch=batch, fixed_bias=fixed, bias="-0.25", epochs=8)
    assert (list(snapshot.model.values), snapshot.updates) == (w, updates)


def test_updates_per_row_are_the_dual_coefficients():
    snapshot = train_to_end(LI_HANG_ROWS, like="li-hang")
    assert (snapshot.model.values, list(snapshot.updates_per_row)) == ((1, 1, -3), [2, 0, 5])


def test_random_start_has_one_decimal_and_follows_the_seed():
    starts = [make_run("and", start="random", seed=seed).take_snapshot().model.values for seed in (3, 3, 4)]
    assert starts[0] == starts[1] != starts[2]
    assert list(map(format_exact, starts[0])) == ["-0.6", "0.1", "-0.3"]
