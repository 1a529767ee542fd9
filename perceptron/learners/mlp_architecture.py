"""The architecture that a network's settings and data imply, and the combinations that are rejected."""

from perceptron.errors import InputError
from perceptron.messages import mention_option
from perceptron.models.metrics import Examples
from perceptron.models.network import Architecture
from perceptron.settings.schema import Settings

MAX_PARAMETERS = 100_000
PROBABILITY_OUTPUTS = ("sigmoid", "softmax")
TARGET_SUM_TOLERANCE = 1e-9


def resolve_architecture(settings: Settings, examples: Examples) -> Architecture:
    """Return the architecture for `settings` and `examples`. Raises InputError if they don't fit."""
    has_numeric_targets, class_count = examples.target_values is not None, len(examples.class_names)
    if has_numeric_targets:
        output_count, default_output = len(examples.target_names), "linear"
    else:
        output_count, default_output = (class_count, "softmax") if class_count > 2 else (1, "sigmoid")
    output = default_output if settings.output_activation == "auto" else settings.output_activation
    default_loss = "log" if output in PROBABILITY_OUTPUTS and not has_numeric_targets else "squared"
    architecture = Architecture(
        layer_sizes=(*settings.hidden, output_count),
        activation=settings.activation,
        output=output,
        loss=default_loss if settings.loss == "auto" else settings.loss,
    )
    check_parameter_count(examples.inputs.column_count, architecture.layer_sizes)
    _check_output_layer(architecture, settings, examples)
    return architecture


def count_parameters(input_count: int, layer_sizes: tuple[int, ...]) -> int:
    """Return the number of weights and biases in layers of `layer_sizes` over `input_count` inputs."""
    return sum(
        (inputs + 1) * size for inputs, size in zip((input_count, *layer_sizes), layer_sizes, strict=False)
    )


def check_parameter_count(input_count: int, layer_sizes: tuple[int, ...]) -> None:
    """Raise InputError if `layer_sizes` over `input_count` inputs need more than MAX_PARAMETERS."""
    parameter_count = count_parameters(input_count, layer_sizes)
    if parameter_count > MAX_PARAMETERS:
        excess = (
            f"this network has {parameter_count:,} weights, over the limit of {MAX_PARAMETERS:,}; change "
        )
        raise InputError(excess + mention_option("hidden") + ", or use fewer inputs", "hidden")


def describe_missing_gradient(architecture: Architecture) -> str:
    """Return why `architecture` can't be trained, or "" if it can."""
    if "step" not in architecture.layer_activations:
        return ""
    option = "output" if architecture.output == "step" else "activation"
    return mention_option(option, "step") + " has no gradient, so this network can't be trained"


def _check_output_layer(architecture: Architecture, settings: Settings, examples: Examples) -> None:
    """Raise InputError if the output and loss of `architecture` don't fit `settings` or `examples`."""
    output, targets = architecture.output, examples.target_values
    if output == "softmax" and architecture.output_count == 1:
        reason = " needs three classes or several targets: over one output unit it is always 1. Use sigmoid"
        raise InputError(mention_option("output", "softmax") + reason, "output")
    if architecture.loss == "log":
        log_loss = mention_option("loss", "log")
        if output not in PROBABILITY_OUTPUTS:
            reason = f" needs probabilities, from a sigmoid or softmax output, but the output is {output}"
            raise InputError(log_loss + reason, "loss")
        if targets is not None and ((targets < 0) | (targets > 1)).any():
            raise InputError(log_loss + " needs every target to be from 0 to 1", "loss")
        if (
            targets is not None
            and output == "softmax"
            and (abs(targets.sum(axis=1) - 1) > TARGET_SUM_TOLERANCE).any()
        ):
            raise InputError(log_loss + " under softmax needs each row's targets to add up to 1", "loss")
    has_one_probability = output == "sigmoid" and architecture.output_count == 1 and targets is None
    if settings.threshold != Settings.threshold and not has_one_probability:
        reason = " applies only to two classes under a sigmoid output"
        raise InputError(mention_option("threshold") + reason, "threshold")
