"""The files that a run was read from, which its outputs must not replace."""

from pathlib import Path

from perceptron.training.problem import TrainingProblem


def get_input_paths(problem: TrainingProblem, saved_run_path: Path | None = None) -> tuple[Path, ...]:
    """Return the paths of the training and test tables of `problem`, and `saved_run_path` if given.

    An export passes the run's own file as `saved_run_path`. A save doesn't, since it may replace that file.
    """
    test_paths = () if problem.test_dataset is None else problem.test_dataset.input_paths
    saved_run_paths = () if saved_run_path is None else (saved_run_path,)
    return (*problem.source_dataset.input_paths, *test_paths, *saved_run_paths)
