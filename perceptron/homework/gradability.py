"""The runs that the rubric can't mark, and which therefore can't be set as homework."""

from perceptron.errors import InputError
from perceptron.learners.mlp import Network
from perceptron.messages import mention_option
from perceptron.training.problem import TrainingProblem


def check_gradable(problem: TrainingProblem) -> None:
    """Raise InputError unless each step of `problem` follows from its row and the previous weights alone.

    A network must also have the one score and the one decision that the rubric marks.
    """
    learner = problem.learner
    if learner.untrainable_reason:
        raise InputError(learner.untrainable_reason + ", and has no steps to mark")
    if problem.settings.epochs == 0:
        raise InputError(mention_option("epochs", 0) + " leaves no steps to mark", "epochs")
    cause: str
    if learner.settings.momentum:
        cause = "a step under " + mention_option("momentum")
    elif not problem.has_classes:
        cause = "numeric targets"
    elif isinstance(learner, Network) and learner.is_multiclass:
        cause = "a network with three classes or more"
    else:
        return
    raise InputError("the rubric can't mark " + cause + "; a worksheet and its answers can still be exported")
