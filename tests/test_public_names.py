"""The documented and stored names, written out as literals. Renaming one breaks users' programs or files."""

import dataclasses
import json
import shutil
import tomllib
from pathlib import Path

import pytest

import perceptron
from perceptron.errors import InputError
from tui.lessons.lesson import load_built_in_lessons, parse_lesson
from tui.lessons.progress import LessonProgress
from tui.lessons.variables import VARIABLES
from tui.state.views import VIEWS

SETTING_NAMES = """rate learner hidden threshold kernel gamma margin batch ease close-enough like notation tie
no-bias fixed-bias float weights bias start seed order epochs updates product degree standardize split
fresh image mistakes-only"""
DATA_OPTION_NAMES = """label positive classes features ignore words missing header sheet encoding
size noise balance"""
RUN_OPTION_NAMES = f"{SETTING_NAMES} {DATA_OPTION_NAMES}"
TRAIN_FIELDS = """outcome epochs updates updates_per_epoch rows rows_left_out wrong loss features weights bias
arithmetic learner updates_per_row confusion"""
BINARY_FIELDS = f"{TRAIN_FIELDS} positive precision recall"
CHECK_FIELDS = "separable rows rows_left_out features"
TABLE = "sky,hours,y\nsun,3 h,yes\nrain,2 h,no\nsun,,no\nrain,6 h,yes\nsun,1 h,no\nsun,5 h,maybe\n"


def split_names(text):
    return set(text.split())


def get_field_names(dataclass):
    return {field.name for field in dataclasses.fields(dataclass)}


def test_python_names():
    run = perceptron.train("xor", learner="network", epochs=1)
    assert set(perceptron.__all__) >= split_names("train check load TrainedRun Proof")
    assert set(dir(run)) >= split_names(
        """weights bias hidden outcome epochs updates wrong loss test_error updates_per_epoch updates_per_row
        features classes rows_left_out notes steps predict save"""
    )
    assert run.hidden[0]._fields == ("weights", "bias")
    assert get_field_names(next(run.steps())) >= split_names(
        "number epoch row inputs wanted score said error updated weights bias"
    )
    assert get_field_names(perceptron.check(data="xor", seconds=5)) >= split_names(
        f"""{CHECK_FIELDS} weights bias margin margin_units geometric_margin widest_weights widest_bias
        nearest_rows radius mistake_bound conflict multipliers origin_multiplier measured_from lines"""
    )
    run.save(path="run.toml", force=True)
    assert len(perceptron.load(path="run.toml").predict(rows=[[0, 0]])) == 1
    assert issubclass(InputError, ValueError)


def test_every_option_is_a_python_keyword():
    # An empty string selects the default, so only the name is tested.
    keywords = {name.replace("-", "_"): "" for name in split_names(RUN_OPTION_NAMES)}
    assert perceptron.train("blobs", **keywords).outcome == "converged"
    with pytest.raises(ValueError, match="speed"):
        perceptron.train("blobs", speed=1)


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("walk", f"{RUN_OPTION_NAMES} test ascii kiosk theme version"),
        ("learn", "report ascii kiosk theme"),
        ("train", f"{RUN_OPTION_NAMES} json steps save force test repeat"),
        ("check", f"{RUN_OPTION_NAMES} json seconds"),
        ("predict", "sheet encoding"),
        ("export", f"{RUN_OPTION_NAMES} as view output force"),
        ("homework", f"{RUN_OPTION_NAMES} roster output force"),
        ("grade", "json output force"),
    ],
)
def test_flags(cli, capsys, command, flags):
    with pytest.raises(SystemExit):
        cli(command, "--help")
    help_lines = [line.strip() for line in capsys.readouterr().out.splitlines()]
    listed_flags = {
        word for line in help_lines if line.startswith("-") for word in line.split("  ")[0].split()
    }
    assert listed_flags >= {f"--{name}" for name in split_names(flags)}


@pytest.mark.parametrize(
    ("flags", "header"),
    [
        ("", "step,epoch,row,x1,x2,wanted,rate,score,says,error,w(x1),w(x2),bias"),
        ("--like mit", "step,epoch,row,x1,x2,wanted,rate,score,says,error,w(x1),w(x2),bias"),
        (
            "--learner logistic",
            "step,epoch,row,x1,x2,wanted,rate,score,probability,says,error,w(x1),w(x2),bias",
        ),
    ],
)
def test_csv_columns(cli, flags, header):
    assert cli(f"export and --as csv --epochs 1 {flags}").out.splitlines()[0] == header


def test_bipolar_worksheet_columns(cli):
    header = "| step | epoch | row | x1 | x2 | y | η | score | y·score | update | w(x1) | w(x2) | b |"
    assert header in cli("export and --as worksheet --like mit").out


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("train xor", f"{BINARY_FIELDS} cycle"),
        ("train and --epochs 1", f"{BINARY_FIELDS} separable"),
        ("train xor --learner network --epochs 1 --standardize", f"{BINARY_FIELDS} hidden standardize"),
        ("train t.csv --positive yes", f"{BINARY_FIELDS} columns_to_blame"),
        (
            "train iris --learner multiclass --epochs 1 --split 0.2",
            f"{TRAIN_FIELDS} classes test_rows test_rows_left_out test_error",
        ),
        (
            "train and --repeat 2",
            """runs first_seed rows rows_left_out outcomes mean_updates sd_updates min_updates max_updates
            mean_epochs sd_epochs min_epochs max_epochs mean_wrong sd_wrong min_wrong max_wrong""",
        ),
        (
            "check and --standardize",
            f"""{CHECK_FIELDS} weights bias margin margin_units geometric_margin widest_weights widest_bias
            nearest_rows radius mistake_bound""",
        ),
        ("check xor --no-bias --standardize", f"{CHECK_FIELDS} conflict multipliers measured_from"),
        ("check t.csv --positive yes", f"{CHECK_FIELDS} lines"),
    ],
)
def test_json_fields(cli, command, fields):
    Path("t.csv").write_text(TABLE)
    assert set(json.loads(cli(command, "--json").out)) >= split_names(fields)


def test_nested_json_fields(cli):
    record = json.loads(cli("train xor --json").out)
    assert record["cycle"] == {"start": 2, "length": 1}
    assert set(record["confusion"]) == split_names(
        "true_negative false_positive false_negative true_positive"
    )
    record = json.loads(cli("train xor --learner network --epochs 1 --standardize --json").out)
    assert set(record["hidden"][0]) == {"weights", "bias"}
    assert set(record["standardize"]) == {"means", "deviations"}


def test_homework_and_gradebook_names(cli):
    Path("names.txt").write_text("Ann\n")
    cli("homework and --roster names.txt -o hw")
    (record,) = json.loads(cli("grade hw hw/sheets/Ann.csv --json -o hw/marks").out)
    assert set(record) >= split_names("file name right of first_wrong slip diagnosis notes error")
    assert set(record["first_wrong"]) == {"step", "column"}
    assert {path.relative_to("hw").as_posix() for path in Path("hw").rglob("*")} >= split_names(
        "sheets/Ann.md sheets/Ann.csv keys/Ann.toml key.md roster.csv "
        "marks/gradebook.csv marks/feedback/Ann.md"
    )
    header = Path("hw/marks/gradebook.csv").read_text("utf-8-sig").splitlines()[0]
    assert header == (
        "name,file,right,of,first wrong step,first wrong column,slips,note,"
        "weighted sum %,decision %,update %,needs review"
    )


def collect_keys(value, prefix=""):
    """Return the dotted path of every key in the TOML `value`."""
    if isinstance(value, list):
        return {path for item in value for path in collect_keys(item, prefix)}
    if not isinstance(value, dict):
        return set()
    return {path for key in value for path in (prefix + key, *collect_keys(value[key], f"{prefix}{key}."))}


def test_saved_run_keys(cli):
    Path("t.csv").write_text(TABLE)
    keys = set()
    shutil.copy(Path(__file__).parent / "fixtures" / "format-2.toml", "changed.toml")
    for arguments in [
        "t.csv --classes yes,no --test t.csv --standardize --epochs 1 --updates 1 --margin 1 --degree 1",
        "walk --weights 1,1 --bias 1 --split 0.5 --ease 1 --close-enough 0 --image 2x1",
        "walk10 --epochs 1",
        "letters --size 6 --epochs 1",
        "t.csv --positive yes --epochs 1",
        "t.csv --positive yes --epochs 1 --missing fill",
        "changed.toml",
    ]:
        assert cli(f"train {arguments} --json --force --save run.toml").status == 0
        keys |= collect_keys(tomllib.loads(Path("run.toml").read_text("utf-8")))
    expected = {
        "data": """name rows about features features.column features.word features.unit features.fill
            label positive negatives classes other-classes-set-aside columns start-bias hidden-rule image
            rows-left-out columns-to-blame""",
        "test": "name rows rows-left-out",
        "settings": SETTING_NAMES,
        "standardize": "means deviations",
        "change": "step rate values row",
        "position": "step names values",
        "rows": "data test",
    }
    assert keys >= {"format"} | {
        f"{table}.{key}" for table, names in expected.items() for key in names.split()
    }


def test_saved_run_marks_float_tables_as_doubles(cli):
    cli("train - --epochs 1 --save run.toml", stdin="x,y\n0.12345678901234567,1\n-1,0\n")
    assert tomllib.loads(Path("run.toml").read_text("utf-8"))["data"]["doubles"] is True


LESSON = """
title = "Names"
[[page]]
say = "a"
task = "b"
hint = "c"
done = "d"
data = "and"
settings = { no-bias = false }
view = "curve"
check = { wrong-now = 0 }
keys = "G"
[[page]]
say = "a"
task = "b"
choice = [
  { text = "a", right = true, reply = "b", rule = "forwards" },
  { text = "c", rule = "backwards" },
]
[[page]]
say = "a"
task = "b"
answer = 1
within = 0.5
"""


def test_lesson_format_names():
    view_names = {view.name for view in VIEWS}
    assert view_names >= split_names("boundary curve neuron space geometry theorem pictures scores proof")
    assert len(parse_lesson(LESSON, Path("names.toml"), "names", view_names).pages) == 3
    assert set(VARIABLES) >= split_names(
        """step epochs updates rows wrong wrong-now loss rate bias score error test-rows test-wrong
        cycle-start pins pinned-epochs predicted exports seed precision recall training-error test-error
        threshold margin radius bound geometric-margin weights by-hand changed edited what-if separable
        product standardize batch data outcome view learner order start tie"""
    )


def test_lesson_progress_keys(cli, tmp_path):
    path = tmp_path / ".state" / "perceptron-tui" / "lessons.json"
    path.parent.mkdir(parents=True)
    stored = {
        "passed": 2,
        "title": "Mine",
        "pages": 2,
        "begun": "2020-01-02",
        "finished": "2020-01-03",
        "first_tries": {"1": True, "2": False},
    }
    path.write_text(json.dumps({"mine": stored}))
    assert "Mine 2 of 2 2020-01-02 2020-01-03 1 of 2" in " ".join(cli("learn --report").out.split())
    LessonProgress(True).record_pages_passed(load_built_in_lessons()[0], 1)
    written = json.loads(path.read_text())
    assert written["mine"] == stored | {"revision": 1}
    assert set(written["1-rules-and-examples"]) == {*stored, "revision"}
