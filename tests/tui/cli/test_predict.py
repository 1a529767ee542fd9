from tests.helpers import load_exported_function

JOINER_CATEGORIES = ["a\u00adb", "a?b", "a\u200cb", "می\u200cخواهم", "👩\u200d🔬"]


def test_predict_with_categories_missing_values_and_extra_columns(cli):
    cli("train - --save run.toml", stdin="sky,windy,play\nsun,no,Go\nrain,no,Bed\nsun,yes,Bed\n")
    result = cli("predict run.toml", stdin="who;WINDY;sky\nAl, Jr;no;SUN\nBo;;sun\nCy;0;snow\n")
    assert result.out == 'who,WINDY,sky,prediction\n"Al, Jr",no,SUN,Go\nBo,,sun,\nCy,0,snow,Bed\n'
    assert "line 3" in result.err
    assert "snow" in result.err
    assert cli("predict run.toml", stdin="sun,no\n").out == "sun,no,Go\n"
    assert "line 2" in cli("predict run.toml", stdin="sky,windy\nsun,\nrain,no\n").err
    assert "'windy'" in cli("predict run.toml", stdin="sky,wind,x\nsun,no,1\n").err
    assert load_exported_function(cli("export run.toml --as python").out)(" Sun", 0) == 1


def test_invalid_cell_leaves_only_its_own_row_unpredicted(cli):
    cli("train walk --save run.toml")
    result = cli("predict run.toml", stdin="sun,rain\n1,0\nO,1\n0,1\n")
    assert result.out == "sun,rain,prediction\n1,0,1\nO,1,\n0,1,0\n"
    assert "line 3, column 'sun'" in result.err
    assert cli("predict run.toml", stdin="sun,rain\nO,1\n").status == 2


def test_categories_with_joiners_stay_distinct(cli):
    labels = ["نمی\u200cشود", "no", "no", "no", "نمی\u200cشود"]
    rows = "".join(f"{category},{label}\n" for category, label in zip(JOINER_CATEGORIES, labels, strict=True))
    assert "converged" in cli("train - --words w --save run.toml", stdin="w,y\n" + rows * 2).out
    assert (
        cli("predict run.toml -", stdin="\n".join(["w", *JOINER_CATEGORIES])).out == "w,prediction\n" + rows
    )
    assert "\na?[2J?b?," in cli("predict run.toml -", stdin="w\na\x1b[2J\u202eb\x9b\n").out


def test_run_saved_with_masked_joiners_matches_its_categories(cli):
    cli("train - --words n?m --positive y?s --save run.toml", stdin="n?m,y\n" + "a?b,y?s\nc,no\n" * 2)
    assert cli("predict run.toml -", stdin="n\u200cm\na\u200cb\nc\n").out.endswith("a\u200cb,y?s\nc,no\n")


def test_invalid_row_gets_an_empty_prediction_and_one_notice(cli):
    cli("train and --save run.toml")
    result = cli("predict run.toml -", stdin="1,1\n4,4,1,9\n0,0\nx,2\nx,2\n")
    assert (result.status, result.out) == (0, '1,1,1\n4,"4,1,9",\n0,0,0\nx,2,\nx,2,\n')
    assert "too many cells: line 2" in result.err
    assert "can't be read: lines 4 and 5" in result.err
    assert "missing" not in result.err
