"""The learners as a scikit-learn classifier. No other module imports scikit-learn."""

from __future__ import annotations

from typing import Any, NamedTuple, Self, Unpack

import numpy as np

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "perceptron.estimators needs scikit-learn 1.6 or later; install it with: pip install -U scikit-learn"
    ) from error

from perceptron.api import TrainedRun, parse_keywords, train_run
from perceptron.data.dataset import ClassLabels, Dataset, Feature, Schema
from perceptron.data.matrix import Array, Matrix
from perceptron.errors import InputError
from perceptron.io.tables.arrays import DATASET_NAME
from perceptron.io.tables.limits import MAX_CLASSES, check_shape
from perceptron.keywords import SettingKeywords, expand_signature
from perceptron.learners import MULTICLASS_LEARNER_NAME, NETWORK_LEARNER_NAME
from perceptron.loading import RunOptions
from perceptron.models.model import Model
from perceptron.models.network import NetworkModel, apply_activation
from perceptron.settings.schema import Settings
from perceptron.text_format import quote_text
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run

_SETTING_NAMES = tuple(SettingKeywords.__annotations__)


class _FittedModel(NamedTuple):
    """The result of a run, and the problem that says how to apply it to new rows."""

    problem: TrainingProblem
    model: Model


def _has_probabilities(estimator: PerceptronClassifier) -> bool:
    """Return whether the outputs of the learner that `estimator` selects are probabilities."""
    learner, output = (str(vars(estimator)[name]).strip().lower() for name in ("learner", "output"))
    return learner == "logistic" or (
        learner == NETWORK_LEARNER_NAME and output in ("none", "auto", "sigmoid", "softmax")
    )


class PerceptronClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier that trains any of the learners, in float64.

    The parameters are the settings that `perceptron.train` describes, and None selects a default. With three
    classes or more, the perceptron becomes the multiclass perceptron, a network has an output unit for each
    class, and any other learner is trained once for each class against the rest.

    Attributes:
        classes_: The labels, sorted.
        runs_: The one `TrainedRun`, or a run for each class against the rest.
        run_: The run, if there is only one.
        coef_: A linear model's weights, in the units of `X`: one row for two classes, or one for each class.
        intercept_: The bias for each row of `coef_`.
        n_iter_: The number of epochs of the longest run.
        n_features_in_: The number of columns of `X`.
        feature_names_in_: Their names, if `X` was a DataFrame.
    """

    @expand_signature(SettingKeywords)
    def __init__(self, **settings: Unpack[SettingKeywords]) -> None:
        for name in settings.keys() - _SETTING_NAMES:
            raise TypeError(f"PerceptronClassifier has no parameter {quote_text(name)}")
        for name in _SETTING_NAMES:
            setattr(self, name, settings.get(name))

    def fit(self, X: Any, y: Any) -> Self:
        """Train on the numeric rows `X` and the labels `y`, and return this estimator."""
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        check_shape(*X.shape)
        classes, class_indices = np.unique(y, return_inverse=True)
        if len(classes) == 1:
            raise InputError("y has only one class, and a classifier needs at least two")
        keywords = {name: getattr(self, name) for name in _SETTING_NAMES}
        options = parse_keywords(keywords)
        if len(classes) > 2 and options.settings.get("learner", Settings.learner) == Settings.learner:
            options = parse_keywords(keywords | {"learner": MULTICLASS_LEARNER_NAME})

        matrix, labels = Matrix.from_float_blocks([X], *X.shape), classes.tolist()
        if len(classes) == 2 or options.columns.multiclass:
            label_sets = [(class_indices, labels)]
        else:
            label_sets = [
                (class_indices == index, [f"not {label}", label]) for index, label in enumerate(labels)
            ]
        runs, fitted_models = [], []
        for run_indices, run_labels in label_sets:
            run = self._open_run(options, matrix, run_indices, run_labels)
            runs.append(train_run(run, {str(label): label for label in run_labels}))
            fitted_models.append(_FittedModel(run.problem, run.result_model))
        self.runs_, self._fitted_models = runs, fitted_models
        self.classes_ = classes
        self.n_iter_ = max(run.epochs for run in self.runs_)
        return self

    def predict(self, X: Any) -> Array:
        """Return one of `classes_` for each row of `X`."""
        matrix = self._validate_rows(X)
        if len(self.runs_) > 1:
            class_indices = self._compute_scores(matrix).argmax(axis=1)
        else:
            problem, model = self._fitted_models[0]
            class_indices = problem.decision_rule.predict_labels(model, problem.transform.apply(matrix))
        return np.asarray(self.classes_[class_indices])

    def decision_function(self, X: Any) -> Array:
        """Return a score for each row of `X` and each class; for two classes, one that is > 0 for class 1."""
        scores = self._compute_scores(self._validate_rows(X))
        if scores.shape[1] == 1:
            return scores[:, 0] - self._fitted_models[0].problem.decision_rule.score_threshold
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each of `classes_` for each row of `X`. Each row sums to 1."""
        scores = self._compute_scores(self._validate_rows(X))
        if scores.shape[1] == 1:
            return apply_activation("sigmoid", np.hstack([-scores, scores]))
        model = self._fitted_models[0].model
        if not (isinstance(model, NetworkModel) and model.architecture.output == "softmax"):
            scores = -np.logaddexp(0, -scores)  # the softmax of log-sigmoids normalizes the sigmoids
        return apply_activation("softmax", scores)

    @property
    def run_(self) -> TrainedRun:
        """The trained run. Raises AttributeError if there is one for each class."""
        check_is_fitted(self)
        if len(self.runs_) > 1:
            raise AttributeError("this learner trains one run for each class against the rest; use runs_")
        return self.runs_[0]

    @property
    def coef_(self) -> Array:
        """The weights of the columns of `X`, followed by those of any added products."""
        return self._compute_linear_parameters()[:, :-1]

    @property
    def intercept_(self) -> Array:
        """The bias for each row of `coef_`."""
        return self._compute_linear_parameters()[:, -1]

    def _open_run(self, options: RunOptions, matrix: Matrix, class_indices: Array, labels: list[Any]) -> Run:
        """Return a new run with `options` on `matrix`, whose rows have `class_indices` into `labels`."""
        if len(labels) > MAX_CLASSES:
            raise InputError(
                f"y has {len(labels):,} classes, and this learner takes at most {MAX_CLASSES}; "
                "wrap it in sklearn.multiclass.OneVsRestClassifier"
            )
        names = tuple(map(str, labels))
        classes = ClassLabels(multiclass_names=names) if len(names) > 2 else ClassLabels(names[1], names[:1])
        default_columns = (f"x{number}" for number in range(1, matrix.column_count + 1))
        columns = tuple(getattr(self, "feature_names_in_", default_columns))
        label_column = "y"
        while label_column in columns:
            label_column += "_"
        schema = Schema(tuple(map(Feature, columns)), label_column, classes, (*columns, label_column))
        dataset = Dataset(DATASET_NAME, schema, matrix, class_indices.astype(np.uint8).tobytes())
        return options.open_run(dataset)

    def _validate_rows(self, X: Any) -> Matrix:
        """Return `X` as a matrix. Raises an error if it doesn't match the training rows, or before `fit`."""
        check_is_fitted(self)
        return Matrix(validate_data(self, X, dtype=np.float64, reset=False), None)

    def _compute_scores(self, matrix: Matrix) -> Array:
        """Return the weighted sums for `matrix`, with a column for each output unit of each run."""
        scores = [
            model.compute_float_scores(problem.transform.apply(matrix))
            for problem, model in self._fitted_models
        ]
        return np.vstack(scores).T

    def _compute_linear_parameters(self) -> Array:
        """Return the rows of `coef_`, each followed by its bias. Raises AttributeError unless linear."""
        check_is_fitted(self)
        problem = self._fitted_models[0].problem
        if not problem.is_linear:
            raise AttributeError("coef_ and intercept_ exist only for a linear model")
        parameters = np.vstack([model.scaled_output_weights for _, model in self._fitted_models])
        if problem.transform.means:
            parameters[:, :-1] /= problem.transform.deviations
            parameters[:, -1] -= parameters[:, :-1] @ problem.transform.means
        return parameters[1:] - parameters[:1] if len(parameters) == 2 else parameters
