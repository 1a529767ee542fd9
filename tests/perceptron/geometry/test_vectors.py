from math import hypot

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.geometry.vectors import VectorProjection
from tests.helpers import make_run, tables, train_to_end


@given(tables(), st.sampled_from(["perceptron", "hebb", "logistic", "pocket"]), st.integers(1, 12))
def test_projection_preserves_scores_the_norm_and_the_update(rows, learner, step_count):
    run = make_run(rows, learner=learner)
    run.seek(step_count)
    snapshot = run.take_snapshot()
    projection, step, unit = VectorProjection(snapshot), snapshot.last_step, snapshot.model.output_unit
    scores = [float(sum(w * x for w, x in zip(unit.weights, row, strict=False)) + unit.bias) for row in rows]
    assert projection.points @ projection.new_weights + projection.offset == pytest.approx(scores, abs=1e-6)
    assert hypot(*projection.new_weights) == pytest.approx(hypot(*unit.weights), abs=1e-6)
    update = float(step.rate * step.error) * projection.points[step.row]
    assert projection.old_weights + update == pytest.approx(projection.new_weights, abs=1e-6)


def test_margin_band_is_empty_and_lists_the_rows_on_its_edges():
    projection = VectorProjection(train_to_end("iris"))
    band = projection.compute_margin_band(None)
    distances = abs(projection.points @ band.normal + band.offset)
    assert not band.is_widest
    assert distances.min() == pytest.approx(band.half_width)
    assert distances[list(band.rows)].max() == pytest.approx(band.half_width)
