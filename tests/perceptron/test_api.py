import copy
import dataclasses
import json
import pickle
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import perceptron
from perceptron.learners import LEARNERS
from perceptron.loading import ALL_OPTIONS
from perceptron.messages import render_message
from tui.formatting.options import format_as_flag

ROWS, LABELS = [[1, 0], [1, 1], [0, 1], [0, 0]], ["go", "bed", "bed", "bed"]


def test_train_predict_save_and_load_walk():
    run = perceptron.train("walk")
    assert (run.weights, run.bias) == ([Fraction("0.3"), Fraction("-0.1")], Fraction("-0.2"))
    assert (run.outcome, run.epochs, run.updates, run.wrong) == ("converged", 5, 5, 0)
    assert [step.number for step in run.steps() if step.updated] == [1, 5, 9, 10, 13]
    assert run.predict([[1, 0], [1, 1], [None, 1]]) == [1, 0, None]
    run.save("walk.toml")
    assert perceptron.load("walk.toml").weights == run.weights


def generate_data_forms():
    import pandas

    frame = pandas.DataFrame(ROWS, columns=["sun", "rain"])
    Path("t.csv").write_text(frame.assign(plan=LABELS).to_csv(index=False))
    yield from [
        (ROWS, LABELS),
        (np.array(ROWS, "f4"), np.array(LABELS)),
        frame.assign(plan=LABELS),
        "t.csv",
        Path("t.csv"),
    ]
    yield frame, pandas.Series(LABELS)


def test_every_form_of_data_gives_the_same_exact_run():
    for data in generate_data_forms():
        run = perceptron.train(data, rate=0.1, bias=-0.5)
        assert (run.weights, run.predict(ROWS)) == ([Fraction("0.3"), Fraction("-0.1")], LABELS)


@pytest.mark.parametrize(
    "labels", [[True, False, False, False], [1, -1, -1, -1], ["1", "0", "0", "0"], [2.5, 1.0, 1.0, 1.0]]
)
def test_predict_returns_the_original_labels(labels):
    predictions = perceptron.train((ROWS, labels)).predict(ROWS)
    assert [(type(label), label) for label in predictions] == [(type(label), label) for label in labels]


@pytest.mark.parametrize("decimal_places", [0, 3, 16])
def test_large_array_and_its_lists_give_the_same_run(decimal_places):
    rows = np.random.default_rng(0).normal(size=(2100, 10)).round(decimal_places)
    labels = (rows[:, 0] > 0.2).astype(int)
    runs = [perceptron.train(data, epochs=2) for data in ((rows, labels), (rows.tolist(), labels.tolist()))]
    assert runs[0].weights == runs[1].weights
    assert type(runs[0].bias) is type(runs[1].bias) is (float if decimal_places > 12 else Fraction)
    assert runs[0].predict(rows) == runs[1].predict(rows.tolist())


def test_multiclass_run_with_test_rows_and_separability_check():
    run = perceptron.train(
        (ROWS, ["a", "b", "c", "c"]),
        learner="multiclass",
        weights=[[0, 0], [1, 0], [0, 1]],
        test=(ROWS[:2], ["a", "c"]),
    )
    assert (run.classes, run.predict(ROWS), run.test_error) == (["a", "b", "c"], ["a", "b", "c", "c"], 0.5)
    assert (perceptron.check("xor").separable, perceptron.check("xor", product=True).separable) == (
        False,
        True,
    )


@pytest.mark.parametrize(
    "settings", [{"tie": "postive"}, {"rate": 0}, {"weights": [1, 2, 3]}, {"learner": "svm"}, {"order": [9]}]
)
def test_invalid_setting_raises_the_command_line_message_with_a_keyword(cli, settings):
    with pytest.raises(ValueError) as error_info:
        perceptron.train("walk", **settings)
    ((name, value),) = settings.items()
    assert (f"{name}=" in str(error_info.value), "--" in str(error_info.value)) == (True, False)
    message = render_message(error_info.value.message, format_as_flag)
    assert cli(f"train walk --{name}", str(value).strip("[]")).err == f"perceptron-tui: {message}\n"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ((ROWS, [1]), "4 rows and 1 label"),
        (([[1, 2], [3]], [0, 1]), "row 2"),
        (7, "built-in name"),
        (([], []), "no rows"),
        ("wlak", "walk"),
    ],
)
def test_invalid_data_is_rejected(data, expected):
    with pytest.raises(ValueError, match=expected):
        perceptron.train(data)


def test_save_replaces_only_its_own_file_without_force():
    run = perceptron.train("and")
    Path("data.csv").write_text("precious")
    with pytest.raises(ValueError, match="exists; force=True replaces it"):
        run.save("data.csv")
    run.save("run.toml")
    run.save("run.toml")
    perceptron.load("run.toml").save("run.toml")
    perceptron.train("run.toml").save("run.toml")
    with pytest.raises(ValueError, match="exists"):
        perceptron.train("or").save("run.toml")
    assert perceptron.load("run.toml").predict([[1, 0]]) == [0]
    perceptron.train("or").save("run.toml", force=True)
    with pytest.raises(ValueError, match="exists"):
        run.save("run.toml")  # it now holds another run
    assert (Path("data.csv").read_text(), perceptron.load("run.toml").predict([[1, 0]])) == ("precious", [1])


@pytest.mark.parametrize("name", ["data.csv", "test.csv"])
@pytest.mark.parametrize("force", [False, True])
def test_save_never_replaces_an_input_table(name, force):
    table = "x,y\n0,0\n1,1\n"
    for path in ("data.csv", "test.csv"):
        Path(path).write_text(table)
    with pytest.raises(ValueError, match="is an input"):
        perceptron.train("data.csv", test="test.csv").save(name, force=force)
    assert Path(name).read_text() == table


def test_unnamed_dataframe_columns_match_by_position():
    import pandas

    unnamed = pandas.DataFrame(ROWS)
    for data in (*generate_data_forms(), (unnamed, LABELS), unnamed.assign(plan=LABELS)):
        run = perceptron.train(data, test=(unnamed, LABELS))
        assert (run.predict(unnamed), run.test_error) == (LABELS, 0)
    labelled = pandas.DataFrame([[*row, int(label == "go")] for row, label in zip(ROWS, LABELS, strict=True)])
    assert perceptron.train(labelled, test=labelled).predict(labelled) == [1, 0, 0, 0]
    assert perceptron.train("walk", test=labelled).test_error == 0


@pytest.mark.parametrize(
    "pair", [(True, False), (1, -1), (1.0, 0.0), (2.5, 1.5), ("02", "01"), ("inf", "ant")]
)
def test_labels_keep_their_type_in_a_dataframe_and_through_a_file(pair):
    import pandas

    labels = [pair[0], *[pair[1]] * 3]
    run = perceptron.train(pandas.DataFrame(ROWS, columns=["a", "b"]).assign(y=labels))
    run.save("run.toml")
    for predictions in (run.predict(ROWS), perceptron.load("run.toml").predict(ROWS)):
        assert [(type(label), label) for label in predictions] == [(type(label), label) for label in labels]


def test_labels_may_be_a_column_and_a_boolean_may_be_class_1():
    import pandas

    for labels in (np.array(LABELS)[:, None], pandas.DataFrame({"plan": LABELS}), iter(LABELS)):
        assert perceptron.train((ROWS, labels)).predict(iter(ROWS)) == LABELS
    assert perceptron.train((ROWS, [True, False, False, False]), positive=False).classes == [True, False]


def test_float32_stands_for_its_shortest_decimal():
    import pandas

    float32_rows, tenth = np.array(ROWS, "f4") * np.float32(0.1), np.float32(0.1)
    expected = perceptron.train(((np.array(ROWS) / 10), LABELS), weights=[0.1, 0.1])
    for rows in (float32_rows, pandas.DataFrame(float32_rows)):
        run = perceptron.train((rows, LABELS), rate=tenth, weights=np.array([tenth] * 2))
        assert (run.weights, run.updates) == (expected.weights, expected.updates)


@pytest.mark.parametrize("rows", [12, 10_002])
def test_masked_cell_is_a_missing_value(rows):
    table = np.ma.masked_array(np.arange(2 * rows).reshape(-1, 2) % 7)
    table[3, 1] = np.ma.masked
    assert perceptron.train((table, np.arange(rows) % 2), epochs=1).rows_left_out == 1


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda run: perceptron.train((ROWS, np.eye(4))), "one value, not 4"),
        (lambda run: perceptron.train((np.zeros((4, 2, 2)), LABELS)), "flat list"),
        (lambda run: perceptron.train(([{"a": 1}] * 4, LABELS)), "holds a dict"),
        (lambda run: run.predict(None), "rows must be"),
        (lambda run: run.predict(np.array(5)), "rows must be"),
        (lambda run: perceptron.train((ROWS, [[0], [0], [], [1]])), "one value, not 0"),
        (lambda run: run.save(None), "a path is"),
        (lambda run: perceptron.load(None), "a path is"),
    ],
)
def test_invalid_argument_type_is_reported(call, expected):
    with pytest.raises(ValueError, match=expected):
        call(perceptron.train("and"))


def test_hidden_units_match_the_json(cli):
    record = json.loads(cli("train xor --learner network --epochs 3 --json").out)
    hidden = perceptron.train("xor", learner="network", epochs=3).hidden
    assert [{"weights": list(unit.weights), "bias": unit.bias} for unit in hidden] == record["hidden"]


def test_columns_that_are_not_used_may_hold_anything():
    import pandas

    frame = pandas.DataFrame(ROWS, columns=["a", "b"]).assign(notes=[[1, 2], {}, (), None], y=LABELS)
    run = perceptron.train(frame, ignore="notes")
    assert run.predict(pandas.concat([frame, frame[["notes"]]], axis=1)) == LABELS
    pairs = [(0, 1), (1, 0), (1, 0), (1, 0)]
    assert perceptron.train((ROWS, pairs)).predict(ROWS) == pairs


def test_forced_save_does_not_read_what_it_replaces(monkeypatch):
    run = perceptron.train("and")
    Path("large.csv").write_text("1,1\n" * 100)
    with monkeypatch.context() as patch:
        patch.setattr("perceptron.io.tables.source.MAX_BYTES", 100)
        run.save("large.csv", force=True)
    assert perceptron.load("large.csv").weights == run.weights


def list_documented_names(documented):
    return set(re.findall(r"^ +(\w+): ", documented.__doc__, re.MULTILINE))


def test_docstrings_describe_every_setting_and_attribute():
    run, proof = perceptron.train("and"), perceptron.check("and")
    assert list_documented_names(perceptron.train) >= {
        option.name.replace("-", "_") for option in ALL_OPTIONS
    }
    assert [
        choice
        for option in ALL_OPTIONS
        for choice in option.choices
        if f'"{choice}"' not in perceptron.train.__doc__ and not option.is_switch
    ] == []
    assert list_documented_names(run) == {
        name for name in dir(run) if not (name.startswith("_") or callable(getattr(run, name)))
    }
    for record in (proof, next(run.steps())):
        assert list_documented_names(record) == {field.name for field in dataclasses.fields(record)}


def test_errors_and_notes_name_keywords():
    Path("t.csv").write_text("x,y\n1,a\n2,b\n3,c\n")
    with pytest.raises(ValueError, match="positive=") as error_info:
        perceptron.train("t.csv")
    assert "--" not in str(error_info.value)
    with pytest.raises(ValueError, match="seconds= is invalid"):
        perceptron.check("xor", seconds=-1)
    Path("t.csv").write_text("sky,x,y\nsun,1,0\nsun,5,1\n")
    assert any("ignore=1" in note for note in perceptron.train("t.csv").notes)


def test_settings_take_python_values():
    run = perceptron.train(
        (ROWS, [1, 2, 3, 3]), classes=[1, 2], positive=1, order=[2, 1], features=[2], epochs=1
    )
    assert (run.classes, run.features, [step.row for step in run.steps()]) == ([2, 1], ["x2"], [2, 1])


def test_labels_may_be_a_second_argument():
    run = perceptron.train(ROWS, LABELS, bias=-0.5)
    assert (run.weights, run.predict(ROWS)) == ([Fraction("0.3"), Fraction("-0.1")], LABELS)
    assert (
        repr(run) == "<perceptron on rows: converged after 5 epochs and 5 updates, 0 of 4 rows misclassified>"
    )
    assert perceptron.check(np.array(ROWS), np.array(LABELS)).separable
    with pytest.raises(ValueError, match="has its own labels"):
        perceptron.train("and", LABELS)


def test_later_changes_to_the_array_do_not_reach_the_run():
    rows = np.random.default_rng(0).normal(size=(30, 2))
    run = perceptron.train(rows, rows[:, 0] > 0)
    rows[:] = 0
    assert (run.outcome, run.wrong, list(run.steps())[-1].weights) == ("converged", 0, run.weights)


@pytest.mark.parametrize("learner", LEARNERS)
def test_pickled_run_has_the_same_results_and_steps(learner):
    Path("t.csv").write_text("a,b,y\n1,0.12345678901234567891,1\n0,1,0\n2,,1\n3,1,1\n0,2,0\n")
    run = perceptron.train("t.csv", test="t.csv", learner=learner, epochs=3)
    expected = (repr(run), run.weights, run.notes, run.updates_per_epoch, list(run.steps()))
    restored = pickle.loads(pickle.dumps(copy.deepcopy(run)))
    assert (
        repr(restored),
        restored.weights,
        restored.notes,
        restored.updates_per_epoch,
        list(restored.steps()),
    ) == expected
    restored.save("run.toml")
    assert perceptron.load("run.toml").predict(ROWS) == restored.predict(ROWS) == run.predict(ROWS)
    assert len(restored.to_frame()) == len(expected[-1])


def test_frame_has_the_steps_as_floats():
    frame = perceptron.train("walk", mistakes_only=True).to_frame()
    assert set(frame.dtypes) == {np.dtype(float)}
    assert frame.iloc[3].tolist() == [10, 3, 2, 1, 1, 0.1, 0.1, 0, 1, -1, 1, 0.2, -0.1, -0.3]
    assert frame.score.tolist() == [-0.5, -0.3, -0.1, 0.1, -0.1]
    assert np.isnan(perceptron.train("and", tie="mistake").to_frame().prediction[0])


def test_frame_has_numeric_targets_and_outputs():
    settings = {"target": "t", "hidden": (), "weights": [1, 2], "bias": 0.5, "epochs": 1}
    run = perceptron.train(ROWS, [0.1, 0.2, 0.3, 0.4], **settings)
    first_step = run.to_frame().iloc[0]
    assert (next(run.steps()).wanted, next(run.steps()).said) == (0.1, 1.5)
    assert (first_step["target(t)"], first_step["prediction(t)"]) == (0.1, 1.5)


def test_oversized_frame_is_refused(monkeypatch):
    monkeypatch.setattr("perceptron.io.export.step_frame.MAX_CELLS", 100)
    with pytest.raises(ValueError, match="20 steps of 14 columns is over the limit"):
        perceptron.train("walk").to_frame()


def test_repeat_matches_single_runs_with_consecutive_seeds():
    trials = perceptron.repeat(ROWS, LABELS, runs=4, order="shuffle", seed=7)
    runs = [perceptron.train(ROWS, LABELS, order="shuffle", seed=seed) for seed in range(7, 11)]
    assert [(trial.epochs, trial.updates) for trial in trials] == [(run.epochs, run.updates) for run in runs]
    assert len({trial.test_error for trial in perceptron.repeat("line", runs=3, fresh=True)}) == 3
    with pytest.raises(ValueError, match="runs= is invalid"):
        perceptron.repeat("and", runs=0)


@pytest.mark.parametrize("settings", [{}, {"tie": "positive"}, {"learner": "multiclass"}])
def test_exact_run_classifies_float_rows_as_decimals(settings):
    weights = [[0, 0], [1, 1]] if "learner" in settings else [1, 1]
    bias = [0, -0.3] if "learner" in settings else -0.3
    run = perceptron.train("and", weights=weights, bias=bias, epochs=0, **settings)
    rows = np.array([[0.1, 0.2], [0.1, 0.20000000000000004], [0.1, 0.19999999999999998], [1 / 3, 1e-200]])
    assert run.predict(rows) == [int(settings.get("tie") == "positive"), 1, 0, 1]


@pytest.mark.parametrize("dtype", ["f8", "f4", "i8", "u1", "?"])
@pytest.mark.parametrize("options", [{}, {"ignore": [2]}, {"classes": [0, 1]}, {"no_bias": True}])
def test_complete_numeric_array_gives_the_run_of_the_general_route(dtype, options):
    import pandas

    generator = np.random.default_rng(0)
    rows = (generator.random((300, 3)) * 3).astype(dtype)
    labels = generator.integers(3 if "classes" in options else 2, size=300)
    expected = perceptron.train(rows, labels, missing="fill", epochs=2, **options)
    for data in (rows, np.asfortranarray(rows), pandas.DataFrame(rows, columns=["a", "b", "c"])):
        run = perceptron.train(data, labels, epochs=2, **options)
        assert (run.weights, type(run.bias), run.wrong) == (
            expected.weights,
            type(expected.bias),
            expected.wrong,
        )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_run_loads_after_an_editor_changed_its_encoding(tmp_path, encoding):
    path = tmp_path / "run.toml"
    run = perceptron.train([[0], [1]], ["été", "forêt"])
    run.save(path)
    path.write_text(path.read_text("utf-8"), encoding)
    loaded_run = perceptron.load(path)
    assert (loaded_run.classes, loaded_run.weights) == (run.classes, run.weights)


@pytest.mark.parametrize("magnitude", [1, 1e-40])
@pytest.mark.parametrize(
    "settings",
    [
        {"weights": [1, 1, -1]},
        {"weights": [1, 1, -1], "tie": "positive", "float": True},
        {"weights": [1, 1, -1], "learner": "logistic"},
        {"weights": [1, 1, -1], "learner": "logistic", "threshold": 0.6},
        {"weights": [1, 1, -1], "learner": "adaline"},
        {"weights": [1, 1, -1], "standardize": True},
        {"weights": [[1, 1, 0], [0, 0, 1]], "learner": "multiclass"},
        {"learner": "network", "hidden": 0, "start": "random"},
        {"learner": "network"},
    ],
)
def test_float32_rows_are_predicted_as_their_decimals_even_at_a_tie(settings, magnitude):
    import pandas

    run = perceptron.train([[0, 1, 2], [3, 1, 0]], ["no", "yes"], epochs=0, **settings)
    rows = ((np.indices((8, 8, 8)).reshape(3, -1).T - 1) * (magnitude / 10)).astype("f4")
    expected = run.predict(rows.astype(str).astype(float))
    assert run.predict(rows) == expected
    assert run.predict(pandas.DataFrame(rows, columns=run.features)) == expected
    rows[1, 2] = np.nan
    assert run.predict(rows) == [expected[0], None, *expected[2:]]
