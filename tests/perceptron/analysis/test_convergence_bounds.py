from math import hypot, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.analysis.convergence_bounds import compute_weight_growth, replay_first_updates
from perceptron.analysis.separability.constraint_generation import decide_separability
from tests.helpers import make_run, tables, train_to_end


@given(
    tables(st.integers(-3, 3)), st.sampled_from(["0.1", "3"]), st.sampled_from(["off", "on"]), st.booleans()
)
def test_weight_growth_stays_between_the_lower_and_upper_bounds(rows, rate, standardize, is_replayed):
    snapshot = train_to_end(rows, rate=rate, standardize=standardize, epochs=20)
    result = decide_separability(snapshot.problem, 20)
    if not result.margin:
        return
    first_updates = replay_first_updates(snapshot.problem, {}, result.hyperplane) if is_replayed else ()
    growth = compute_weight_growth(snapshot, result.hyperplane, first_updates)
    model_by_update_count = {0: snapshot.problem.initial_model}
    run = make_run(rows, rate=rate, standardize=standardize, epochs=20)
    for step in run.iter_steps():
        model_by_update_count[run.state.updates] = step.after
    assert growth[-1].update_count == snapshot.updates <= result.mistake_bound
    for update_count, projection, norm in growth:
        assert norm == pytest.approx(hypot(*model_by_update_count[update_count].values) / float(rate))
        lower_bound, upper_bound = update_count * result.margin, sqrt(update_count) * result.radius
        assert lower_bound - 1e-9 <= projection <= norm + 1e-9 <= upper_bound + 2e-9
