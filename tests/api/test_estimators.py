from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from jaxbearing import FeatureTransformer, InputError, MethodClassifier, Network, energy_matrix
from jaxbearing.models.mlp import MLP


@pytest.fixture(scope="module")
def windows(ringing):
    rows = [ringing(*label).samples.reshape(16, 1024) for label in ringing.classes[:3]]
    return np.concatenate(rows), np.repeat([10, 9, -1], 16)


def test_the_transformer_gives_a_methods_features(windows):
    X, y = windows
    centred = X - X.mean(axis=1, keepdims=True)
    expected = np.log(np.asarray(energy_matrix(centred.astype("f4"))).reshape(48, 256) + 1e-5)
    transformer = FeatureTransformer("ahdcnn", fs=12_000)
    np.testing.assert_allclose(transformer.fit_transform(X + 5), expected, atol=1e-2)
    pipeline = make_pipeline(transformer, StandardScaler(), LogisticRegression())
    assert cross_val_score(pipeline, X, y, cv=2).tolist() == [1, 1]


def test_the_classifier_works_in_pipelines_and_searches(windows, quick_method):
    X, y = windows
    network = replace(quick_method, learner=Network(MLP, epochs=20, learning_rate=0.01))
    pipeline = make_pipeline(FunctionTransformer(np.negative), MethodClassifier(network, fs=12_000))
    assert cross_val_score(pipeline, X, y, cv=2).tolist() == [1, 1]
    search = GridSearchCV(MethodClassifier(quick_method), {"fs": [12_000]}, cv=2).fit(
        X, y.astype(str)
    )
    assert search.predict(X[:1]).tolist() == ["10"]
    chances = search.predict_proba(X)
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert (search.classes_[chances.argmax(axis=1)] == y.astype(str)).all()


def test_misuse_is_explained(windows, quick_method):
    X, y = windows
    classifier = MethodClassifier(quick_method, fs=12_000).fit(X, y)
    with pytest.raises(NotFittedError):
        clone(classifier).predict(X)
    with pytest.raises(ValueError, match="expecting 1024"):
        classifier.predict(X[:, :512])
    with pytest.raises(InputError, match="sample rate"):
        MethodClassifier(quick_method).fit(X, y)
