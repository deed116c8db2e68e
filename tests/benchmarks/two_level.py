"""CPU time of the two-level classifiers beside scikit-learn's: python -m tests.benchmarks.two_level"""

import time

from sklearn import ensemble
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, TargetEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from committee import (
    C45Classifier,
    CascadeClassifier,
    PairwiseLinearSVC,
    StackingClassifier,
    ValueDifferenceEncoder,
    datasets,
)

ENCODERS = {"VDM": ValueDifferenceEncoder(), "TargetEncoder": TargetEncoder(smooth=0.0)}
CLASSIFIERS = {
    "Cascade": CascadeClassifier(),
    "Stacking": StackingClassifier(C45Classifier(binary_splits=True), PairwiseLinearSVC(), random_state=0),
    "scikit-learn's Stacking": make_pipeline(
        OneHotEncoder(sparse_output=False),
        ensemble.StackingClassifier([("tree", DecisionTreeClassifier())], SVC(kernel="linear"), cv=10),
    ),
}


def milliseconds(model, X, y):
    """The best of three runs of fitting to all the rows and then encoding or predicting them."""
    times = []
    for _ in range(3):
        start = time.process_time()
        model.fit(X, y)
        getattr(model, "transform" if hasattr(model, "transform") else "predict")(X)
        times.append(time.process_time() - start)
    return f"{1000 * min(times):.0f}"


def main():
    models = ENCODERS | CLASSIFIERS
    print(f"| ms | {' | '.join(models)} |\n|---|{'---:|' * len(models)}")
    for name in ["tic-tac-toe", "car", "kr-vs-kp", "splice"]:
        X, y = datasets.load(name)
        print(
            f"| {name} | {' | '.join(milliseconds(model, X, y.astype(str)) for model in models.values())} |"
        )


if __name__ == "__main__":
    main()
