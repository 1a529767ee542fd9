import csv
import io
from pathlib import Path

from tests.helpers import load_exported_function, open_saved_run

TABLE_WITH_MARKUP = '"=1+1","a""); import os #",class,2nd|<b>,int,"[red]x[/]",y\n'
TABLE_WITH_MARKUP += "1,0,0,1,0,2,=cmd\n0,1,1,0,1,3,ok\n2,1,0,1,1,1,ok\n"


def test_exported_python_keeps_an_exact_tie(cli):
    source = cli("export walk --as python").out
    assert "def should_go_outside(sun, rain):" in source
    assert [load_exported_function(source)(sun=True, rain=rain) for rain in (False, True)] == [1, 0]


def test_column_and_class_names_are_escaped_in_every_export(cli):
    Path("t.csv").write_text(TABLE_WITH_MARKUP)
    assert cli("train t.csv --label y --save run.toml").status == 0
    assert open_saved_run("run.toml").problem.input_names[1] == 'a"); import os #'
    assert load_exported_function(cli("export run.toml --as python").out)(0, 1, 1, 0, 1, 3) == 1
    for text in (cli("export run.toml --as csv").out, cli("predict run.toml t.csv").out):
        assert not [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith("=")]
    sheet = cli("export run.toml --as worksheet").out
    assert r"2nd\|&lt;b&gt;" in sheet
    assert "[red]" not in sheet
