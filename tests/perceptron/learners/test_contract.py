"""The contract of every learner. A new one is tested here once it is registered."""

import csv
import io
import json
from fractions import Fraction
from pathlib import Path

import pytest

import perceptron
from perceptron.grading.step_calculation import StepCalculation, apply_updates, is_update_step
from perceptron.learners import LEARNERS
from perceptron.loading import RunOptions
from perceptron.number_format import format_exact
from perceptron.quiz.questions import generate_questions
from perceptron.training.presentation import describe_rule
from perceptron.training.run import Run
from tests.helpers import get_rows, make_run
from tests.perceptron.learners.passive_aggressive import PassiveAggressive
from tests.tui.driver import run_app
from tui.formatting.step_details import format_step_details
from tui.state.views import VIEWS

OPTION_SETS = [
    {},
    {"batch": "on", "tie": "mistake", "notation": "bipolar"},
    {"standardize": "on", "degree": "2", "order": "shuffle", "split": "0.25"},
    {"float": "on", "no_bias": "on", "start": "random", "order": "5,1,9,1", "kernel": "rbf"},
    {
        "fixed_bias": "on",
        "bias": "0.3",
        "margin": "0.5",
        "ease": "7",
        "close_enough": "0.1",
        "tie": "positive",
    },
]
for_each_option_set = pytest.mark.parametrize("options", OPTION_SETS, ids=range(len(OPTION_SETS)))


@pytest.fixture(params=[*LEARNERS, "third-party"])
def learner(request, monkeypatch):
    if request.param in LEARNERS:
        return request.param
    monkeypatch.setitem(LEARNERS, "adaline", PassiveAggressive)
    # Only the package's own step functions can be compiled.
    monkeypatch.setattr("perceptron.training.acceleration.jit_policy.JIT_LOAD_SECONDS", 1e9)
    return "adaline"


def make_small_run(learner, **options):
    return make_run("flipped", {"size": "12", "noise": "0.2"}, learner=learner, seed=4, epochs=6, **options)


def summarize_run(run):
    snapshot = run.take_snapshot()
    return (
        snapshot.model.values,
        snapshot.result_model.values,
        snapshot.updates,
        snapshot.outcome,
        list(snapshot.updates_per_row),
        snapshot.last_step,
    )


@for_each_option_set
def test_stepping_seeking_and_rewinding_agree(learner, options):
    stepping_run, seeking_run = make_small_run(learner, **options), make_small_run(learner, **options)
    summaries = [
        summarize_run(stepping_run),
        *(summarize_run(stepping_run) for _ in stepping_run.iter_steps()),
    ]
    assert list(seeking_run.iter_steps(run_ahead=True)) == [item[-1] for item in summaries[1:]]
    assert summarize_run(seeking_run) == summaries[-1]
    for step in (len(summaries) // 2, 3, 0, 1, len(summaries) - 2):
        seeking_run.seek(step)
        assert summarize_run(seeking_run) == summaries[step]


@for_each_option_set
def test_reported_weight_updates_account_for_every_change(learner, options):
    run = make_small_run(learner, **options)
    values = list(run.state.model.values)
    for step in run.iter_steps():
        for update in (
            update for unit_update in step.unit_updates for update in step.iter_weight_updates(unit_update)
        ):
            values[update.index] += step.compute_delta(update)
        if not options.get("batch") or step.number % run.epoch_length == 0:
            assert values == pytest.approx(step.after.values)
        assert step.error in (-1, 0, 1) or not run.problem.is_exact
        assert all(
            question.check_answer(question.expected) == ""
            for question in generate_questions(step, run.problem)
        )
        assert list(format_step_details(step.prediction, step.before, run.problem, step))
    assert values != list(run.problem.initial_values)


@for_each_option_set
def test_grading_computes_each_step_as_the_rule_does(learner, options):
    run, pending = make_small_run(learner, **options), []
    for step in run.iter_steps(26):
        calculation = StepCalculation.from_weights(run.problem, step.row, step.rate, step.before.values)
        assert calculation.error == pytest.approx(step.error)
        pending.append(calculation)
        if is_update_step(run.problem, step.number):
            assert apply_updates(step.before.values, pending) == pytest.approx(step.after.values)
            pending = []
        else:
            assert step.after.values == step.before.values


@for_each_option_set
def test_saved_run_reopens_with_its_manual_changes(learner, options):
    from perceptron.io.saved_run.writer import save_run

    run = make_small_run(learner, **options)
    run.seek(3)
    run.set_rate(Fraction("0.05"))
    run.seek(7)
    run.set_values([value * 2 for value in run.take_snapshot().model.values])
    run.set_next_row(2)
    run.seek(14)
    save_run(run.take_snapshot(), run.history.changes, Path("run.toml"), overwrite=False)
    repeated = RunOptions.parse({}).open_run("run.toml")
    assert (repeated.step, repeated.problem.settings) == (run.step, run.problem.settings)
    for step in (14, 8, 7, 0, 30):
        run.seek(step)
        repeated.seek(step)
        assert summarize_run(repeated) == summarize_run(run)
    assert list(Run(run.problem, run.history.changes).iter_steps(8))[-1].row == 2


@pytest.mark.parametrize(
    "data",
    [
        "walk --tie positive",
        "xor --tie mistake",
        "moons --size 20 --degree 2 --standardize --threshold 0.3",
        "circle --size 20 --kernel rbf",
    ],
)
def test_the_model_predict_python_and_the_export_agree_on_every_row(cli, learner, data):
    report = json.loads(cli(f"train {data} --learner {learner} --epochs 7 --save run.toml --json").out)
    run = RunOptions.parse({}).open_run("run.toml")
    rows, problem = [row[:-1] for row in get_rows(run.problem.dataset)], run.problem
    predictions = [
        problem.decision_rule.predict_row(run.result_model, problem.inputs, i).label or 0
        for i in range(len(rows))
    ]
    predicted = cli(
        "predict run.toml", stdin="".join(",".join(map(format_exact, row)) + "\n" for row in rows)
    ).out
    namespace = {}
    exec(cli("export run.toml --as python").out, namespace)
    function = namespace.get("should_go_outside") or namespace["predict"]
    assert [int(line[-1]) for line in predicted.split()] == predictions
    assert [int(function(*map(float, row))) for row in rows] == predictions
    assert perceptron.load("run.toml").predict(rows) == predictions
    confusion = report["confusion"]
    predicted_positives = (
        confusion["true_positive"] + confusion["false_positive"]
        if "positive" in report
        else confusion[0][1] + confusion[1][1]
    )
    assert predicted_positives == sum(predictions)


def test_step_table_worksheet_and_repeated_runs_match_the_run(cli, learner):
    flags = f"and --learner {learner} --epochs 2"
    header, *steps = csv.reader(io.StringIO(cli(f"export {flags} --as csv").out))
    run = make_run("and", learner=learner, epochs=2)
    assert [row[-len(run.problem.parameter_names) :] for row in steps] == [
        list(map(format_exact, s.after.values)) for s in run.iter_steps()
    ]
    assert {len(row) for row in steps} == {len(header)}
    assert list(csv.reader(io.StringIO(cli(f"export {flags} --notation bipolar --as csv").out))) == [
        header,
        *steps,
    ]
    assert describe_rule(run.problem).update in cli(f"export {flags} --as worksheet").out
    report = json.loads(cli(f"train {flags} --repeat 2 --json").out)
    assert report["mean_epochs"] == run.take_snapshot().epoch
    assert "no use" not in cli(f"train {flags} --steps").err


async def test_every_view_renders_identically_after_a_rewind(learner):
    async with run_app("moons", shape={"size": "12"}, learner=learner, image="2x1", epochs=3) as driver:
        pane_texts = []
        for keys in ("s s s s s", "s s b b"):
            await driver.press(keys)
            pane_texts.append({})
            for view in (view for view in VIEWS if view.is_applicable(driver.snapshot)):
                driver.state.update_view(view=view.name)
                driver.app.request_update()
                await driver.wait_for_screen()
                pane_texts[-1][view.name] = driver.get_pane_text(view.name)
        assert pane_texts[0] == pane_texts[1] and len(set(pane_texts[0].values())) == len(pane_texts[0]) >= 4
