"""The weights that a run will pass through, so that a plot can choose its axes once."""

from functools import lru_cache

from perceptron.geometry.decision_surface import is_linear_model
from perceptron.geometry.viewport import SMALL_DATASET_ROWS
from perceptron.models.model import Model
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import JitPolicy, Run

MAX_LOOKAHEAD_STEPS = 96
MAX_LOOKAHEAD_INPUTS = 8


@lru_cache(maxsize=4)
def list_early_models(problem: TrainingProblem) -> tuple[Model, ...]:
    """Return the distinct models in the first MAX_LOOKAHEAD_STEPS steps of `problem`, from its start.

    Return () unless that is cheap: `problem` must be one linear neuron on a small table. Manual changes
    are ignored, so that they never move the axes.
    """
    is_small = 0 < len(problem.dataset) <= SMALL_DATASET_ROWS
    if not (is_small and problem.inputs.column_count <= MAX_LOOKAHEAD_INPUTS and problem.is_single_neuron):
        return ()
    run = Run(problem, jit_policy=JitPolicy(enabled=False), record_curve=False)
    models = [run.state.model]
    if not is_linear_model(models[0]):
        return ()
    models += (step.after for step in run.iter_steps(MAX_LOOKAHEAD_STEPS, run_ahead=True))
    return tuple({model.scaled_weights: model for model in models}.values())
