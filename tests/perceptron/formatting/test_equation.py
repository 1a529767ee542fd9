import pytest

from perceptron.formatting.equation import format_equation
from tests.helpers import make_run


@pytest.mark.parametrize(
    ("options", "width", "expected"),
    [
        ({"weights": "0.3,-0.1", "bias": "-0.2"}, 40, "0.3×sun - 0.1×rain - 0.2 = 0"),
        ({"weights": "-2,0", "bias": "0"}, 40, "-2×sun + 0×rain = 0"),
        ({"weights": "0.12345,1", "bias": "1"}, 27, "0.123×sun + 1×rain + 1 ≈ 0"),
        ({"weights": "1,2", "bias": "3"}, 16, "1x + 2y + 3 = 0"),
        ({"weights": "1,2", "bias": "3"}, 9, "1x+2y+3=0"),
        ({"weights": "1,2", "bias": "3"}, 8, ""),
        ({"weights": "0,0", "bias": "3"}, 40, ""),
        ({"weights": "1,2", "bias": "3", "standardize": "on"}, 40, "1×z(sun) + 2×z(rain) + 3 = 0"),
        ({"weights": "1,2,-4", "bias": "3", "product": "on"}, 40, "1×sun + 2×rain - 4×sun×rain + 3 = 0"),
        (
            {"weights": "1,2", "bias": "3", "learner": "logistic", "threshold": "0.8"},
            40,
            "1×sun + 2×rain + 3 = 1.386",
        ),
        ({"learner": "network"}, 200, ""),
    ],
)
def test_equation_is_the_fullest_form_that_fits(options, width, expected):
    snapshot = make_run("walk", **options).take_snapshot()
    assert format_equation(snapshot.problem, snapshot.model, width) == expected
