"""The registry of learners, by name. docs/architecture.md explains how to add one."""

from dataclasses import replace

from perceptron.learners.adaline import Adaline
from perceptron.learners.averaged import Averaged
from perceptron.learners.base import Learner
from perceptron.learners.hebb import Hebb
from perceptron.learners.kernel import KernelPerceptron
from perceptron.learners.logistic import Logistic
from perceptron.learners.mlp import Network
from perceptron.learners.multiclass import Multiclass
from perceptron.learners.perceptron import Perceptron
from perceptron.learners.pocket import Pocket
from perceptron.settings.options import OptionSpec
from perceptron.settings.schema import SETTING_OPTIONS, Settings

LEARNERS: dict[str, type[Learner]] = {
    "perceptron": Perceptron,
    "pocket": Pocket,
    "logistic": Logistic,
    "network": Network,
    "adaline": Adaline,
    "averaged": Averaged,
    "kernel": KernelPerceptron,
    "multiclass": Multiclass,
    "hebb": Hebb,
}
MULTICLASS_LEARNER_NAME = "multiclass"  # the default for three classes or more
NETWORK_LEARNER_NAME = "network"  # the default for numeric targets

_LEARNER_OPTION = OptionSpec("learner", "who learns", choices=tuple(LEARNERS))
# The options of `Settings`, with the registered names as the choices for "learner".
OPTIONS = tuple(
    replace(_LEARNER_OPTION, group=option.group) if option.name == "learner" else option
    for option in SETTING_OPTIONS
)


def get_learner_class(settings: Settings) -> type[Learner]:
    """Return the class that `settings.learner` names. Raises InputError for an unknown name."""
    return LEARNERS[_LEARNER_OPTION.parse_value(settings.learner)]
