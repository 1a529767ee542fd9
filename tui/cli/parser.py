"""The argument parser and help text. The flags for settings are generated from their option specs."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from itertools import zip_longest
from typing import NoReturn

from perceptron import __version__
from perceptron.datasets.synthetic import GENERATOR_OPTIONS
from perceptron.errors import InputError
from perceptron.learners import OPTIONS
from perceptron.loading import ALL_OPTIONS, COLUMN_OPTIONS
from perceptron.settings.options import OptionSpec
from perceptron.settings.schema import OUTPUT_ACTIVATIONS, Settings

DATA_HELP = "a built-in name (and, walk, xor, moons, iris...), a table file, a saved run, or - for a pipe"
COMMANDS_WITH_OUTPUT_PATH = ("export", "homework")  # where `--output` is also the long form of `-o`
OVERVIEW = """Watch a perceptron learn, one row at a time.

New here? Run it with no arguments and press s, or start the lessons with `learn`.

commands (each has its own --help):
  perceptron-tui [DATA]          open the simulator, on walk by default
  perceptron-tui learn [LESSON]  open the guided lessons
  perceptron-tui train DATA      train with no screen
  perceptron-tui check DATA      prove whether a line can separate the data
  perceptron-tui evaluate FILE   run given weights forward, with no training
  perceptron-tui predict RUN     label new rows with a saved run
  perceptron-tui export DATA     write Python, the steps, a worksheet or a figure
  perceptron-tui homework DATA   write a different sheet for each name on a roster
  perceptron-tui grade KEY FILE  mark sheets, or find why a program's weights differ"""
EXAMPLES = {
    "": [
        "and --rate 0.5",
        "xor --learner network",
        "flowers.csv --label species --positive setosa",
        "train walk --steps",
    ],
    "learn": ["learn", "learn 3", "learn my-lesson.toml", "learn --report"],
    "train": [
        "train walk --steps",
        "train and --tie mistake --rate 1 --json",
        "train data.csv --test held-out.csv --save run.toml",
        "train margin --order shuffle-once --repeat 200",
    ],
    "check": ["check xor", "check data.csv --no-bias --json"],
    "evaluate": [
        "evaluate inputs.csv --weights 2,-1 --bias 0.5",
        "evaluate xor --learner network --hidden 2 --activation relu --output linear "
        '--weights "1,1;1,1;1,-2" --bias "0;-1;0"',
    ],
    "predict": ["predict run.toml new.csv", "predict run.toml < new.csv"],
    "export": [
        "export walk --as python",
        "export and --start random --seed 7 --as worksheet -o sheet.md",
        "export walk --as svg -o walk.svg",
    ],
    "homework": [
        "homework and --roster names.txt -o week1",
        "homework blobs --like mit --roster names.txt -o hw",
    ],
    "grade": ["grade week1 handed-in", "grade run.toml sheet.xlsx", "grade run.toml my-weights.txt"],
}


class _RaisingArgumentParser(ArgumentParser):
    """A parser that raises InputError instead of printing its usage and exiting."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parse_arguments(arguments: list[str]) -> Namespace:
    """Parse `arguments`. The result's `module` names the module in `tui.cli` that runs the command."""
    command = arguments[0] if arguments and arguments[0] in COMMANDS else ""
    module, description, add_arguments = COMMANDS[command]
    examples = "\n".join(f"  perceptron-tui {line}" for line in EXAMPLES[command])
    parser = _RaisingArgumentParser(
        f"perceptron-tui {command}".strip(),
        description=f"{description}\n\nexamples:\n{examples}",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"perceptron-tui {__version__}")
    parser.set_defaults(module=module, command=command)
    add_arguments(parser)
    arguments = _join_negative_values(arguments[1:] if command else arguments)
    if command in COMMANDS_WITH_OUTPUT_PATH:
        arguments = _shorten_output_path_flags(arguments)
    return parser.parse_intermixed_args(arguments)


def get_option_strings(options: Namespace, specs: tuple[OptionSpec, ...]) -> dict[str, str]:
    """Return the unparsed value of each of `specs` that is present in `options`, keyed by option name."""
    option_strings = {}
    for spec in specs:
        value = getattr(options, spec.attribute, None)
        if value is None:
            continue
        text = ",".join(value) if isinstance(value, list) else value  # a column flag may be repeated
        if not text.strip():
            raise InputError(f"--{spec.name}: no value was given")
        option_strings[spec.name] = text
    return option_strings


def _join_negative_values(arguments: list[str]) -> list[str]:
    """Return `arguments` with `--weights -1,2` as `--weights=-1,2`, or argparse would read -1,2 as a flag."""
    flags_with_values = {f"--{spec.name}" for spec in ALL_OPTIONS if not spec.is_switch} | {"--title"}
    joined: list[str] = []
    for argument in arguments:
        has_single_dash = argument.startswith("-") and not argument.startswith("--")
        if has_single_dash and joined and joined[-1] in flags_with_values:
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _shorten_output_path_flags(arguments: list[str]) -> list[str]:
    """Return `arguments` with `--output PATH` as `-o PATH`. `--output relu` remains the setting."""
    shortened = []
    for argument, next_argument in zip_longest(arguments, arguments[1:], fillvalue=""):
        flag, equals_sign, value = argument.partition("=")
        is_path = flag == "--output" and (value if equals_sign else next_argument) not in OUTPUT_ACTIVATIONS
        shortened.append(f"-o{equals_sign}{value}" if is_path else argument)
    return shortened


def _add_data_and_settings_arguments(
    parser: ArgumentParser, usage: str, default_data: str | None = None
) -> None:
    """Set the `usage` line of `parser`, and add DATA and the settings. `default_data` makes DATA optional."""
    parser.usage = f"%(prog)s {usage}"
    parser.add_argument(
        "data", metavar="DATA", nargs="?" if default_data else None, default=default_data, help=DATA_HELP
    )
    _add_settings_arguments(parser)


def _add_settings_arguments(parser: ArgumentParser) -> None:
    """Add a flag for each setting, table option and generator option, in groups at the end of the help."""
    specs_by_group: dict[str, list[OptionSpec]] = {}
    for spec in OPTIONS:
        specs_by_group.setdefault(spec.group, []).append(spec)
    specs_by_group["reading a table"] = list(COLUMN_OPTIONS)
    specs_by_group["generated data"] = list(GENERATOR_OPTIONS)
    defaults = Settings().format_options()
    for title, specs in specs_by_group.items():
        group = parser.add_argument_group(title)
        for spec in specs:
            flag = f"--{spec.name}"
            if spec.is_switch:
                group.add_argument(
                    flag, dest=spec.attribute, action="store_const", const="on", help=spec.help
                )
                continue
            choices = "|".join(spec.choices)
            metavar = spec.metavar or (choices if len(choices) < 30 else "NAME")
            help_text = spec.help
            if spec.choices and metavar != choices:
                help_text += f": {', '.join(spec.choices)}"
            if default := defaults.get(spec.name):
                help_text += f" (default: {default})"
            action = "append" if metavar == "COLS" else "store"
            group.add_argument(flag, dest=spec.attribute, metavar=metavar, help=help_text, action=action)


def _add_terminal_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII characters only")
    parser.add_argument(
        "--kiosk", action="store_true", help="for a shared account: no files, capped size and CPU"
    )
    parser.add_argument("--theme", choices=("dark", "light"), default="dark", help="light suits projectors")


def _add_test_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--test", metavar="FILE", help="held-out rows to score")


def _add_force_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def _add_simulator_arguments(parser: ArgumentParser) -> None:
    _add_data_and_settings_arguments(parser, "[DATA] [SETTINGS] [--ascii] [--kiosk]", default_data="walk")
    _add_test_argument(parser)
    _add_terminal_arguments(parser)


def _add_learn_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "lesson",
        metavar="LESSON",
        nargs="?",
        default="",
        help="a lesson's number or file, or a directory of lessons",
    )
    parser.add_argument(
        "--report", action="store_true", help="print a record of the lessons done, to hand in"
    )
    _add_terminal_arguments(parser)


def _add_train_arguments(parser: ArgumentParser) -> None:
    _add_data_and_settings_arguments(
        parser, "DATA [SETTINGS] [--json] [--steps] [--save RUN.toml] [--test FILE] [--repeat N]"
    )
    parser.add_argument("--json", action="store_true", help="print the record as JSON")
    parser.add_argument("--steps", action="store_true", help="print the table of steps")
    parser.add_argument("--save", metavar="RUN.toml", help="keep the run, to reopen or to predict with")
    _add_force_argument(parser)
    _add_test_argument(parser)
    parser.add_argument("--repeat", metavar="N", help="run over N successive seeds")


def _add_check_arguments(parser: ArgumentParser) -> None:
    _add_data_and_settings_arguments(parser, "DATA [SETTINGS] [--json]")
    parser.add_argument("--json", action="store_true", help="print the verdict and its proof as JSON")
    parser.add_argument(
        "--seconds", metavar="N", default="30", help="say undecided after this long (default: 30)"
    )


def _add_evaluate_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [SETTINGS] [--json]"
    parser.add_argument(
        "data",
        metavar="FILE",
        help="a table in which every column is an input, a built-in name or a saved run",
    )
    _add_settings_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the units' values as JSON")


def _add_predict_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN.toml", help="a run saved by --save or ctrl+s")
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="the rows (default: standard input)"
    )
    parser.add_argument("--sheet", metavar="NAME", default="", help="the workbook's sheet to read")
    parser.add_argument("--encoding", metavar="NAME", default="", help="the file's encoding, such as cp1252")


def _add_export_arguments(parser: ArgumentParser) -> None:
    _add_data_and_settings_arguments(
        parser, "DATA [SETTINGS] --as python|csv|worksheet|answers|svg|png|pdf [-o FILE]"
    )
    kinds = ("python", "csv", "worksheet", "answers", "svg", "png", "pdf")
    parser.add_argument("--as", dest="kind", choices=kinds, required=True, help="what to write")
    from perceptron.figures.views import FIGURE_VIEWS

    parser.add_argument("--view", choices=FIGURE_VIEWS, help="what a figure shows (default: boundary)")
    parser.add_argument("--title", metavar="TEXT", help="a figure's title; an empty one leaves it out")
    parser.add_argument("--weight-vector", action="store_true", help="draw w on the boundary figure")
    parser.add_argument(
        "--previous-line", action="store_true", help="draw the boundary from before the latest update too"
    )
    parser.add_argument("-o", dest="output", metavar="FILE", help="write here instead of standard output")
    _add_force_argument(parser)


def _add_homework_arguments(parser: ArgumentParser) -> None:
    _add_data_and_settings_arguments(parser, "DATA [SETTINGS] --roster FILE -o DIR")
    parser.add_argument(
        "--roster", metavar="FILE", required=True, help="one name a line, or a table with a header"
    )
    parser.add_argument(
        "--name-columns", metavar="COLS", help="the roster's columns that make up a name, in order"
    )
    parser.add_argument("-o", dest="output", metavar="DIR", required=True, help="a new directory for it all")
    parser.add_argument(
        "--force", action="store_true", help="update an earlier homework; the same settings keep its sheets"
    )


def _add_grade_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="a saved run, or a directory from homework")
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="a sheet, weights that a program printed, or a directory or zip archive of them",
    )
    parser.add_argument("--points", metavar="N", default="100", help="the full mark (100)")
    parser.add_argument("--json", action="store_true", help="print the marks as JSON")
    parser.add_argument("-o", "--output", metavar="DIR", help="for the gradebook and the feedback")
    parser.add_argument("--force", action="store_true", help="replace an earlier gradebook and feedback")


# Command name -> (module in tui.cli, description, function that adds the command's arguments).
COMMANDS: dict[str, tuple[str, str, Callable[[ArgumentParser], None]]] = {
    "": ("simulator", OVERVIEW, _add_simulator_arguments),
    "learn": ("simulator", "Open the guided lessons.", _add_learn_arguments),
    "train": ("train", "Train with no screen, and print the result.", _add_train_arguments),
    "check": ("check", "Say whether any line can separate the data, with proof.", _add_check_arguments),
    "evaluate": (
        "evaluate",
        "Run given weights forward, and print each unit's weighted sum and activation.",
        _add_evaluate_arguments,
    ),
    "predict": ("predict", "Label new rows. The output is CSV, with the label last.", _add_predict_arguments),
    "export": (
        "export",
        "Write the model as Python, its steps as CSV, a worksheet, or a figure.",
        _add_export_arguments,
    ),
    "homework": (
        "homework",
        "Write a different sheet for each student, all as much work.",
        _add_homework_arguments,
    ),
    "grade": (
        "grade",
        "Mark sheets with follow-through, or find why a program's weights differ.",
        _add_grade_arguments,
    ),
}
