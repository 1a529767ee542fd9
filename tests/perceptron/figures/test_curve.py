from matplotlib.figure import Figure

from perceptron.figures import FigureData
from perceptron.figures.curve import draw_learning_curve
from tests.helpers import train_to_end


def test_curves_end_at_the_training_and_test_error_rates():
    figure, snapshot = Figure(), train_to_end("flipped", epochs="5", split="0.3")
    draw_learning_curve(figure, FigureData(snapshot))
    training_errors, test_errors = (line.get_ydata() for axes in figure.axes for line in axes.lines)
    assert training_errors[-1] == 100 * snapshot.result_evaluation.error_rate
    assert test_errors[-1] == 100 * snapshot.test_evaluation.error_rate
