from fractions import Fraction
from itertools import groupby

import numpy as np
import pytest

from perceptron.geometry.loss_surface import LossSurface
from perceptron.geometry.viewport import Viewport
from tests.helpers import make_run

BATCH_ADALINE = {"learner": "adaline", "batch": "on", "epochs": "60"}


def create_surface(run):
    return LossSurface(run.problem, Viewport.create_default(run.problem.dataset), max_row_count=600)


def remove_repeats(points):
    return [point for point, _ in groupby(points)]


@pytest.mark.parametrize(
    ("data", "options"),
    [("walk", {}), ("and", {"learner": "pocket"}), ("and", BATCH_ADALINE | {"epochs": "9"})],
)
def test_the_path_has_every_update_while_the_axes_and_levels_keep_still(data, options):
    run = make_run(data, **options)
    surface, expected_path, layouts = create_surface(run), [], set()
    for step in range(40):
        run.seek(step)
        frame = surface.compute_frame(run.take_snapshot())
        expected_path.append(tuple(map(float, run.state.model.values[:2])))
        assert remove_repeats(frame.path) == remove_repeats(expected_path)
        assert frame.held.model == run.state.model
        layouts.add((frame.x_range, frame.y_range, tuple(surface.levels)))
    assert len(layouts) == 1


def test_the_path_follows_manual_changes_and_the_axes_grow_only_to_contain_it():
    run = make_run("and")
    surface = create_surface(run)
    run.seek(4)
    first_frame = surface.compute_frame(run.take_snapshot())
    run.set_values([Fraction("0.15"), Fraction("0.05"), Fraction(0)])
    assert surface.compute_frame(run.take_snapshot()).x_range == first_frame.x_range
    run.set_values([Fraction(7), Fraction(-3), Fraction(0)])
    run.seek(12)
    frame = surface.compute_frame(run.take_snapshot())
    assert (7, -3) in frame.path
    assert all(map(frame.contains_point, frame.path))


def test_a_diverging_run_leaves_the_plot_and_the_bowl_stays_on_it():
    run = make_run("and", rate="1", **BATCH_ADALINE | {"epochs": "1000"})
    run.finish()
    snapshot, surface = run.take_snapshot(), create_surface(run)
    frame = surface.compute_frame(snapshot)
    assert snapshot.outcome == "diverged"
    assert not frame.contains_point(frame.path[-1])
    assert frame.contains_point((1, 1))  # the least-squares weights
    assert frame.contains_point(surface.loss_slice.get_coordinates(frame.held.model))
    segments = np.array(frame.clip_path())
    assert segments.min() == 0 or segments.max() == 1
    assert ((segments >= 0) & (segments <= 1)).all()
    assert np.isfinite(surface.sample_losses(frame, np.array([0, 1.0]), np.array([0, 1.0]))).all()


def test_the_path_of_a_run_too_long_to_replay_continues_through_the_ends_of_epochs():
    run = make_run("blobs", {"size": "9000"}, learner="logistic", epochs="3")
    run.finish()
    snapshot = run.take_snapshot()
    frame = create_surface(run).compute_frame(snapshot)
    assert len(frame.path) < 1000
    assert snapshot.epoch_ends[1].result_model.values[:2] in frame.path
    assert frame.path[-1] == snapshot.model.values[:2]
