"""The `check` command."""

from tests.tui.cli.helpers import parse_json_output


def test_check_reports_the_proof(cli):
    assert (
        parse_json_output(cli("check xor --json")).items()
        >= {"separable": False, "conflict": [1, 2, 3, 4]}.items()
    )
    assert (
        parse_json_output(cli("check and --json")).items()
        >= {"weights": [2, 2], "bias": -3, "mistake_bound": 51}.items()
    )
    assert "mistake_bound" not in parse_json_output(cli("check walk --json"))
    assert parse_json_output(cli("check and --seconds 0 --json"))["separable"] is None
    assert "row 4 needs w1 + w2 + b ≤ 0" in cli("check xor").out


def test_oversized_proof_does_not_suggest_more_time(cli, monkeypatch):
    monkeypatch.setattr("perceptron.analysis.separability.constraint_generation.MAX_SOLVER_CELLS", 30)
    status, out, _ = cli("check circle --size 500 --product --seed 1")
    assert (status, "too many rows" in out, "--seconds" in out) == (0, True, False)
