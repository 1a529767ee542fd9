import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import Perceptron
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import perceptron
from perceptron.estimators import PerceptronClassifier
from perceptron.learners import LEARNERS

IRIS_ROWS, SPECIES = load_iris(return_X_y=True)
ROWS, LABELS = IRIS_ROWS[::3], np.array(["setosa", "versicolor", "virginica"])[SPECIES[::3]]


@pytest.mark.parametrize("learner", [None, "logistic"])
def test_passes_check_estimator(learner):
    check_estimator(PerceptronClassifier(learner=learner, epochs=5), on_skip=None)


def test_every_learner_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), PerceptronClassifier(epochs=8, order="shuffle", rate=0.05))
    search = GridSearchCV(
        pipeline, {"perceptronclassifier__learner": list(LEARNERS)}, cv=2, error_score="raise"
    )
    assert search.fit(ROWS, LABELS).cv_results_["mean_test_score"].min() > 0.6
    assert cross_val_score(pipeline, ROWS, LABELS == "setosa", cv=2, scoring="roc_auc").min() > 0.95


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("learner", LEARNERS)
def test_scores_probabilities_and_coefficients_agree_with_predictions(learner, class_count):
    labels = LABELS if class_count == 3 else LABELS == "virginica"
    model = PerceptronClassifier(learner=learner, epochs=3, standardize=True).fit(ROWS, labels)
    model = pickle.loads(pickle.dumps(model))
    scores, predictions = model.decision_function(ROWS), model.predict(ROWS)
    class_indices = scores.argmax(axis=1) if class_count == 3 else (scores > 0).astype(int)
    assert model.classes_[class_indices].tolist() == predictions.tolist()
    assert hasattr(model, "predict_proba") == (learner in ("logistic", "network"))
    if hasattr(model, "predict_proba"):
        probabilities = model.predict_proba(ROWS)
        assert probabilities.sum(axis=1) == pytest.approx(1)
        assert probabilities.argmax(axis=1).tolist() == class_indices.tolist()
    assert hasattr(model, "coef_") == (learner not in ("kernel", "network"))
    if hasattr(model, "coef_"):
        assert (ROWS @ model.coef_.T + model.intercept_).squeeze() == pytest.approx(scores)


def test_weights_equal_those_of_train_and_of_scikit_learn():
    labels = LABELS == "versicolor"
    model = PerceptronClassifier(like="sklearn", epochs=20).fit(ROWS, labels)
    expected = Perceptron(shuffle=False, tol=None, max_iter=20).fit(ROWS, labels)
    assert model.coef_.tolist() == expected.coef_.tolist()
    assert model.intercept_.tolist() == expected.intercept_.tolist()
    assert model.run_.weights == perceptron.train(ROWS, labels, like="sklearn", epochs=20).weights


def test_three_classes_select_the_multiclass_perceptron_or_one_run_for_each():
    run = PerceptronClassifier(epochs=4).fit(ROWS, LABELS).run_
    assert run.weights == perceptron.train(ROWS, LABELS, learner="multiclass", float=True, epochs=4).weights
    run.save("run.toml")
    assert perceptron.load("run.toml").predict(ROWS) == run.predict(ROWS)
    model = PerceptronClassifier(learner="pocket", epochs=4).fit(ROWS, LABELS)
    assert [run.classes[1] for run in model.runs_] == ["setosa", "versicolor", "virginica"]
    with pytest.raises(AttributeError, match="use runs_"):
        _ = model.run_


def test_invalid_parameter_is_reported():
    with pytest.raises(TypeError, match="no parameter 'max_iter'"):
        PerceptronClassifier(max_iter=5)
    with pytest.raises(ValueError, match="rate= is invalid"):
        PerceptronClassifier(rate=0).fit(ROWS, LABELS)


def test_missing_optional_library_is_named():
    code = """
import sys
sys.modules["sklearn"] = sys.modules["pandas"] = None
import perceptron
for call in (perceptron.train("and").to_frame, lambda: __import__("perceptron.estimators")):
    try:
        call()
    except ImportError as error:
        print(error)
"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "pip install pandas" in output
    assert "pip install -U scikit-learn" in output
