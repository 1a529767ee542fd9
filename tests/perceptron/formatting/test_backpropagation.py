"""The written arithmetic of a step: each line must evaluate to the number that it ends in."""

import re
from math import log, prod

import pytest

from perceptron.formatting import backpropagation as lines
from perceptron.loading import RunOptions
from perceptron.training.network_trace import trace_step

CASES = [
    ("moons", {"hidden": "2"}),
    ("moons", {"hidden": "3,2", "activation": "sigmoid", "loss": "squared", "momentum": "0.9"}),
    ("moons", {"hidden": "0", "output": "linear", "batch": "on", "order": "1,2,3"}),
    ("iris", {"hidden": "3", "activation": "relu", "standardize": "on", "batch": "on"}),
    ("iris", {"hidden": "2", "loss": "squared", "no-bias": "on"}),
    ("iris", {"hidden": "2", "output": "sigmoid"}),
    ("iris", {"target": "3,4", "ignore": "5", "hidden": "2", "rate": "0.01"}),
]


def take_third_step(name, options):
    *_, step = RunOptions.parse({"learner": "network", **options}).open_run(name).iter_steps(3)
    return step, trace_step(step)


def check_equation(line):
    *_, expression, result = line.split("; ")[0].split(" = ")
    source = re.sub(r"\[\d+ \w+: (.*?)\]", r"(\1)", expression).replace("×", "*").replace("²", "**2")
    assert eval(source, {"ln": log}) == pytest.approx(float(result), rel=0.01, abs=0.003), line


@pytest.mark.parametrize(("name", "options"), CASES)
@pytest.mark.parametrize("width", [60, 1000])
def test_every_equation_holds(name, options, width):
    step, trace = take_third_step(name, options)
    check_equation(lines.format_loss_line(trace, 1000))
    for layer_index, layer in enumerate(trace.layers):
        for unit in range(len(layer.unit_names)):
            check_equation(
                lines.format_forward_line(layer, unit, width, has_bias=step.problem.learner.has_bias)
            )
            check_equation(lines.format_delta_line(trace, layer_index, unit, width))
    for position in lines.iter_trained_parameters(step.problem, trace):
        check_equation(lines.format_update_line(step, trace, position))


@pytest.mark.parametrize(("name", "options"), CASES)
def test_the_chain_rule_multiplies_to_the_gradient(name, options):
    step, trace = take_third_step(name, options)
    for index in range(len(step.before.values)):
        position = trace.locate_parameter(index)
        layer = trace.layers[position.layer]
        gradient = -layer.deltas[position.unit] * (*layer.inputs, 1)[position.input]
        assert prod(value for _, value in lines.list_chain_rule_factors(trace, position)) == pytest.approx(
            gradient
        )
        assert trace.get_parameter_index(position) == index
