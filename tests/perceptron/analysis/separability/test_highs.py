import json
from concurrent.futures import ThreadPoolExecutor

import highspy
import pytest

import perceptron
from perceptron.analysis.separability import constraint_generation
from perceptron.analysis.separability.deadline import SearchAbortedError


def solve_with_threads(thread_count):
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", thread_count)
    highs.addVar(0, 1)
    return highs.run()


@pytest.mark.parametrize("caller_solves_first", [True, False])
def test_thread_count_is_independent_of_the_callers_solves(monkeypatch, caller_solves_first):
    monkeypatch.setattr(constraint_generation, "solve_feasibility", None)  # only HiGHS can find the separator

    def run_caller():
        if caller_solves_first:
            assert solve_with_threads(2) == highspy.HighsStatus.kOk
        assert perceptron.check("iris").separable
        assert solve_with_threads(2) == highspy.HighsStatus.kOk

    with ThreadPoolExecutor(1) as executor:
        executor.submit(run_caller).result()


def test_solver_failure_is_reported_if_the_exact_method_times_out(cli, monkeypatch):
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kSolveError)
    assert json.loads(cli("check and --json").out)["separable"]

    def raise_timeout(*_):
        raise SearchAbortedError

    monkeypatch.setattr(constraint_generation, "solve_feasibility", raise_timeout)
    assert "HiGHS failed with the status 'Solve error'" in cli("check and").out
