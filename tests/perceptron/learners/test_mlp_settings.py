"""Each setting of a network, through training, rewinding, saving, prediction and export."""

import json
from pathlib import Path

import numpy as np
import pytest

import perceptron
from perceptron.io.export.python import generate_python_source
from perceptron.io.saved_run.writer import save_run
from perceptron.loading import RunOptions
from perceptron.training.acceleration.jit_policy import JitPolicy
from perceptron.training.network_trace import trace_step
from tests.helpers import load_exported_function, make_run, open_saved_run

CONFIGURATIONS = [
    ("moons", {"hidden": "3,2", "activation": "relu", "momentum": "0.5", "order": "shuffle"}),
    ("moons", {"hidden": "0", "output": "linear", "rate": "1/35", "standardize": "on"}),
    ("iris", {"hidden": "2,3", "activation": "sigmoid", "loss": "squared", "fixed-bias": "on"}),
    ("iris", {"hidden": "3", "output": "sigmoid", "batch": "on", "momentum": "0.9", "rate": "0.001"}),
    ("iris", {"target": "3,4", "ignore": "5", "hidden": "3", "split": "0.2", "rate": "0.01"}),
    ("moons", {"target": "y", "hidden": "2", "output": "sigmoid", "loss": "log", "no-bias": "on"}),
]


def open_network(name, options):
    return RunOptions.parse({"learner": "network", "epochs": 2, **options}).open_run(name)


@pytest.mark.parametrize(("name", "options"), CONFIGURATIONS)
def test_compiled_rewound_saved_and_exported_runs_agree(name, options):
    run = open_network(name, options)
    steps = list(run.iter_steps(run_ahead=True))
    compiled_run = open_network(name, options)
    compiled_run.trainer.jit_policy = JitPolicy()
    compiled_run.trainer.jit_policy.jit_threshold_seconds = 0
    compiled_run.finish()
    assert compiled_run.state.model == steps[-1].after

    run.seek(37)
    save_run(run.take_snapshot(), {}, Path("run.toml"), overwrite=False)
    reopened_run = open_saved_run("run.toml")
    assert (reopened_run.state.model, reopened_run.history.changes) == (steps[36].after, {})
    reopened_run.finish()
    assert reopened_run.state.model == steps[-1].after

    rows = run.problem.dataset.matrix.float_matrix.array
    predict = load_exported_function(generate_python_source(run.problem, run.result_model))
    exported, expected = [predict(*row) for row in rows], perceptron.load("run.toml").predict(rows)
    assert exported == expected if run.problem.has_classes else np.allclose(exported, expected, rtol=1e-12)


@pytest.mark.parametrize(("name", "options"), [case for case in CONFIGURATIONS if "batch" not in case[1]])
def test_a_trace_accounts_for_every_change(name, options):
    *_, step = open_network(name, options).iter_steps(5)
    bias_input = 0 if options.keys() & {"fixed-bias", "no-bias"} else 1
    for layer in trace_step(step).layers:
        changes = (
            float(step.rate) * np.outer(layer.deltas, [*layer.inputs, bias_input]) + layer.carried_changes
        )
        assert np.subtract(layer.weights_after, layer.weights_before) == pytest.approx(changes, abs=1e-14)


def test_mazurs_example_gives_the_published_numbers(cli):
    Path("m.csv").write_text("i1,i2,o1,o2\n0.05,0.1,0.01,0.99\n")
    command = (
        "train m.csv --target o1,o2 --hidden 2 --activation sigmoid --output sigmoid --fixed-bias --rate 0.5 "
        "--weights 0.15,0.2;0.25,0.3;0.4,0.45;0.5,0.55 --bias 0.35;0.35;0.6;0.6 --epochs 1"
    )
    record = json.loads(cli(command, "--json").out)
    assert record["layers"][0][0] == pytest.approx([0.149780716, 0.19956143, 0.35])
    assert record["layers"][1][0] == pytest.approx([0.35891648, 0.408666186, 0.6])
    assert (record["loss"], record["wrong"]) == (pytest.approx(0.2910278), None)
    header, row = cli(command, "--steps").out.splitlines()[:2]
    cells = dict(zip(header.split(), row.split(), strict=True))
    expected = {
        "z(h1)": "0.3775",
        "h1": "0.5933",
        "output(o1)": "0.7514",
        "δ(o1)": "-0.1385",
        "δ(h1)": "-0.008771",
    }
    assert {name: cells[name] for name in expected} == expected


def test_momentum_moves_the_weights_at_an_error_of_zero():
    run = perceptron.train(
        ([[1], [0]], [1, 0]), target="y", hidden=(), no_bias=True, rate=0.5, momentum=0.5, epochs=1
    )
    assert run.weights == [0.75]


def test_xor_starts_with_rows_to_learn():
    assert all(perceptron.train("xor", learner="network", seed=seed, epochs=0).wrong for seed in range(20))


@pytest.mark.parametrize("options", ["--hidden 0", "--hidden 8,8,8,8 --activation relu --momentum 0.9"])
def test_divergence_ends_with_finite_numbers(cli, options):
    record = json.loads(
        cli(f"train iris --target 4 --ignore 5 --rate 50 --json --start random {options}").out
    )
    assert record["outcome"] == "diverged"
    assert np.isfinite(
        [record["loss"], *(w for layer in record["layers"] for unit in layer for w in unit)]
    ).all()


def test_a_long_table_is_classified_in_blocks_with_the_same_result():
    run = make_run("iris", learner="network")
    rule, inputs = run.problem.decision_rule, run.problem.inputs
    labels = rule.predict_labels(run.result_model, inputs.select_rows(np.arange(150 * 120) % 150))
    assert labels.tolist() == rule.predict_labels(run.result_model, inputs).tolist() * 120


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("train xor --learner network --activation step", "--activation step has no gradient"),
        ("train xor --learner network --output step --repeat 2", "--output step has no gradient"),
        ("train xor --learner network --output softmax", "needs three classes"),
        ("train xor --learner network --output linear --loss log", "needs probabilities"),
        ("train iris --learner network --threshold 0.7", "only to two classes"),
        ("train xor --learner network --hidden 65", "from 1 to 64"),
        ("train xor --learner network --hidden 2,2,2,2,2", "the limit is 4"),
        ("train xor --rate 1/35", "no exact decimal"),
        ("train xor --target y --learner adaline", "numeric targets need --learner network"),
        ("train xor --target y --positive 1", "use only one"),
        ("train iris --target 5", "'setosa' is not a number"),
        ("train iris --target 4 --ignore 5 --output sigmoid --loss log", "from 0 to 1"),
        ("train xor --target 2,3 --output softmax --loss log", "add up to 1"),
        ("check xor --target y", "the targets are numbers"),
        ("xor --learner network --hidden 64,64 --kiosk", "a kiosk's limit"),
        (
            "homework xor --learner network --momentum 0.5 --roster r.txt -o hw",
            "can't mark a step under --momentum",
        ),
    ],
)
def test_a_senseless_combination_is_refused_in_one_line(cli, command, expected):
    Path("r.txt").write_text("Ann\n")
    result = cli(command)
    assert (result.status, expected in result.err.splitlines()[-1]) == (2, True), result.err


def test_output_is_the_setting_before_an_activation_and_otherwise_a_path(cli):
    assert cli("export xor --target y --epochs 0 --as python --output relu --output model.py").status == 0
    assert "return max(0.0, score)" in Path("model.py").read_text()
