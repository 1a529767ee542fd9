from perceptron.analysis.separability.iterative_refinement import refine_certificate


def test_multipliers_are_the_smallest_integers():
    assert refine_certificate([[-1, -1, 0], [7, 0, 0], [0, 3, 0]]) == [21, 3, 7]


def test_linearly_independent_rows_have_no_certificate():
    assert refine_certificate([[3, 1, 1], [1, 0, 0], [0, 1, 0]]) is None
