"""The formulas that explain a network's rule and loss."""

from perceptron.learners.descriptions import RuleDescription
from perceptron.models.metrics import Examples, Loss
from perceptron.models.network import Architecture, NetworkLoss
from perceptron.number_format import format_exact
from perceptron.settings.schema import Settings

# The activation for the weighted sum {z}.
ACTIVATION_FORMULAS = {
    "tanh": "tanh({z})",
    "sigmoid": "1 / (1 + exp(-{z}))",
    "relu": "max(0, {z})",
    "step": "1 if {z} > 0, and otherwise 0",
    "linear": "{z}",
    "softmax": "exp({z}) / Σ exp({z})",
}
# The derivative at the activation {a}.
DERIVATIVE_FORMULAS = {
    "tanh": "(1 - {a}²)",
    "sigmoid": "{a} × (1 - {a})",
    "relu": "(1 if {a} > 0, and otherwise 0)",
    "step": "0",
    "linear": "1",
}


def describe_loss(architecture: Architecture) -> Loss:
    """Return the loss of `architecture` over a table, with its name and description."""
    function = NetworkLoss(architecture.output, architecture.loss)
    if architecture.loss == "squared":
        return Loss("squared error", "the sum of ½ (target - output)² over the rows", function)
    return Loss("log-loss", "the mean of -ln(the probability given to the target)", function, is_mean=True)


def format_output_delta(architecture: Architecture) -> str:
    """Return the formula for the δ of an output unit of `architecture`, from its error and its output."""
    if architecture.loss == "log" or architecture.output == "linear":
        return "error"
    if architecture.output == "softmax":
        return "output × (error - Σ output × error)"
    return "error × " + DERIVATIVE_FORMULAS[architecture.output].format(a="output")


def describe_network_rule(
    architecture: Architecture, settings: Settings, examples: Examples, tolerance: float, *, bipolar: bool
) -> RuleDescription:
    """Return the rule of `architecture` under `settings` for `examples`, converged within `tolerance`.

    If `bipolar`, the labels of two classes are written as ±1.
    """
    has_classes = examples.target_values is None
    is_binary = has_classes and architecture.output_count == 1
    output_name = "probability" if is_binary and architecture.output == "sigmoid" else "output"
    notes = []
    if architecture.hidden_sizes:
        activation = ACTIVATION_FORMULAS[architecture.activation].format(z="z")
        notes.append(f"Each hidden unit gives `h = {activation}`, where `z = weights · inputs{{bias}}`.")
    notes.append(f"`{output_name} = {ACTIVATION_FORMULAS[architecture.output].format(z='score')}`")
    if has_classes and not is_binary:
        notes.append("The target is 1 for the output unit of the row's class, and 0 for the others.")
    notes.append(
        f"An output unit has `δ = {format_output_delta(architecture).replace('output', output_name)}`."
    )
    if architecture.hidden_sizes:
        derivative = DERIVATIVE_FORMULAS[architecture.activation].format(a="h")
        notes.append(
            f"A hidden unit has `δ = Σ (δ × weight) × {derivative}`, summed over the units that it feeds, "
            "with the weights from before the step."
        )
    momentum = f" + {format_exact(settings.momentum)} × its previous change" if settings.momentum else ""
    closeness = f"within {format_exact(tolerance)} of" if tolerance else "equal to"
    condition = f"an epoch had every output {closeness} its target"
    if has_classes:
        condition += ", and no row misclassified"
    target = "(y + 1)/2" if bipolar and is_binary else "target"
    return RuleDescription(
        score="weights · h{bias}" if architecture.hidden_sizes else RuleDescription().score,
        error=f"{target} - {output_name}",
        update=f"weight + rate × δ × input{momentum}",
        notes=tuple(notes),
        convergence_condition=condition,
        correct_row_explanation="The output is not yet its target, so the weights still move a little.",
        mistake_explanation="the error is backpropagated to each hidden unit too."
        if architecture.hidden_sizes
        else "",
    )
