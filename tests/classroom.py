"""Simulated students, and helpers for setting homework and handing it in.

The students know only what their sheets say, and share no code with the product.
"""

import csv
import io
import json
import re
from fractions import Fraction
from math import exp, tanh
from pathlib import Path
from unittest.mock import patch

NAMES = [f"Student {number}" for number in range(1, 31)]


def create_homework(cli, flags="and", names=NAMES, roster=None):
    """Write homework to hw/, for `names` or the text of a `roster`. Typesetting is skipped, for speed."""
    Path("roster.txt").write_text(roster or "\n".join(names), "utf-8")
    with patch("perceptron.homework.assignment.render_pdf", return_value=b"%PDF"):
        result = cli(f"homework {flags} --roster roster.txt -o hw")
    assert result.status == 0, result.err
    return result


def parse_csv(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def read_csv(path):
    return parse_csv(Path(path).read_text("utf-8"))


def read_records(path):
    header, *rows = read_csv(path)
    return [dict(zip(header, row, strict=True)) for row in rows]


def read_files(directory):
    paths = (path for path in Path(directory).rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def export_answers(cli, stem):
    return parse_csv(cli("export --as csv", f"hw/keys/{stem}.toml").out)


def format_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def write_csv(path, rows, delimiter=",", encoding="utf-8"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(format_csv(rows, delimiter).encode(encoding))
    return path


def grade_json(cli, *arguments):
    result = cli("grade --json", *arguments)
    assert result.status == 0, result.err
    return json.loads(result.out)


def grade_class(cli, solve, names=NAMES):
    """Hand in `solve(name)` for each of `names`, and return the JSON records."""
    paths = [write_csv(f"in/{name}.csv", solve(name)) for name in names]
    return grade_json(cli, "hw", *paths)


class Sheet:
    """A sheet in hw/sheets, for a perceptron, Hebb's rule, Adaline, logistic regression or a tanh network."""

    def __init__(self, stem):
        self.text = Path(f"hw/sheets/{stem}.md").read_text("utf-8")
        self.header, *self.rows = read_csv(f"hw/sheets/{stem}.csv")
        start_row = self.text.split("## Start")[1].strip().splitlines()[2]
        self.start = [Fraction(cell) for cell in start_row.strip("| ").split(" | ")]
        self.rate_index = self.header.index("η" if "η" in self.header else "rate")
        self.weight_headings = self.header[-len(self.start) :]
        self.is_float = "decimal places" in self.text
        places = re.search(r"keep (\d) in the weights", self.text)
        self.weight_places = int(places[1]) if places else 2


def solve_sheet(stem, learner="perceptron", *, slip=None, change=None, extra_places=None):
    """Return the CSV sheet of `stem`, filled in.

    `slip(step, heading, value, previous)` returns what the student writes and continues from; `previous` is
    the old weight, or for a score the bias. `change(rate, error, x)` replaces the update's product. In
    floats, the student keeps `extra_places` more decimal places than they write, or all if that is None.
    """
    sheet = Sheet(stem)
    weights, pending = list(sheet.start), [0] * len(sheet.start)
    is_bipolar, is_batch = "η" in sheet.header, "This is a batch" in sheet.text
    margin = re.search(r"y × score ≤ ([\d.]+)", sheet.text)
    change = change or (lambda rate, error, x: rate * error * x)
    table = [sheet.header]
    for row, next_row in zip(sheet.rows, [*sheet.rows[1:], None], strict=True):
        *inputs, target, rate = map(Fraction, row[3 : sheet.rate_index + 1])
        y, cells = 1 if target == 1 else -1, {}

        def write(heading, value, previous=None, places=2, row=row, cells=cells):
            value = slip(int(row[0]), heading, value, previous) if slip else value
            if sheet.is_float:
                value = value if extra_places is None else round(float(value), places + extra_places)
                cells[heading] = f"{float(value):.{places}f}"
            else:
                cells[heading] = f"{float(value):.12g}"
            return value

        size = len(inputs) + 1
        hidden_count = (len(weights) - 1) // (size + 1) if learner == "network" else 0
        hidden_units = [weights[unit * size : (unit + 1) * size] for unit in range(hidden_count)]
        hidden = [write(f"h{k}", tanh(_dot(unit, inputs))) for k, unit in enumerate(hidden_units, 1)]
        output_unit = weights[hidden_count * size :]
        score = write("score", _dot(output_unit, hidden or inputs), output_unit[-1])
        if "y·score" in sheet.header:
            is_mistake = write("update", int(write("y·score", y * score) <= 0))
            cells["update"], error = "yes" if is_mistake else "no", y * is_mistake
        else:
            prediction = write("says", int(score > 0))
            cells["says"] = str(2 * prediction - 1 if is_bipolar else prediction).removesuffix(".0")
            if learner in ("logistic", "network"):
                error = (y + 1) // 2 - write("probability", 1 / (1 + exp(-score)))
            elif margin:
                error = y if y * score <= Fraction(margin[1]) else 0
            else:
                error = {"perceptron": (y + 1) // 2 - prediction, "hebb": y, "adaline": y - score}[learner]
            error = write("error", error)

        factors = [
            (error * w * (1 - h * h), x)
            for w, h in zip(output_unit, hidden, strict=False)
            for x in (*inputs, 1)
        ]
        factors += [(error, x) for x in (*(hidden or inputs), 1)]
        pending = [
            total + (change(rate, *factor) if error else 0)
            for total, factor in zip(pending, factors, strict=True)
        ]
        if "The bias never changes" in sheet.text:
            pending[-1] = 0
        is_due = not (is_batch and next_row and next_row[1] == row[1])
        weights = [
            write(heading, old + total if is_due else old, old, sheet.weight_places)
            for heading, old, total in zip(sheet.weight_headings, weights, pending, strict=True)
        ]
        pending = [0] * len(weights) if is_due else pending
        table.append(
            row[: sheet.rate_index + 1] + [cells[name] for name in sheet.header[sheet.rate_index + 1 :]]
        )
    return table


def _dot(unit, inputs):
    return sum(weight * x for weight, x in zip(unit, (*inputs, 1), strict=True))


def slip_once(at_step, at_heading, alter):
    """Return a `slip` that applies `alter(value, previous)` to one cell."""
    return lambda step, heading, value, previous: (
        alter(value, previous) if (step, heading) == (at_step, at_heading) else value
    )


def slip_throughout(headings, alter):
    """Return a `slip` that applies `alter(value, previous)` to every cell under `headings`."""
    return lambda step, heading, value, previous: alter(value, previous) if heading in headings else value


def mark_unchanged_weights(table, stem, mark):
    """Return `table` with `mark` in place of each weight that is the same as in the row above."""
    start = Sheet(stem).start
    header, *rows = table
    count, previous, marked_rows = len(start), start, []
    for row in rows:
        weights = list(map(Fraction, row[-count:]))
        cells = [
            mark if new == old else cell
            for new, old, cell in zip(weights, previous, row[-count:], strict=True)
        ]
        marked_rows.append(row[:-count] + cells)
        previous = weights
    return [header, *marked_rows]
