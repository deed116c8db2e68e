"""Eleven balanced perceptrons beside eleven of scikit-learn's, on a training fold of each microarray.

Each of scikit-learn's gets the epochs that one of ours took. Both times include validating the input.
The microarrays are downloaded on first use.

Run: python -m tests.benchmarks.perceptrons
"""

import time

import numpy as np
from sklearn.linear_model import Perceptron
from threadpoolctl import threadpool_limits

from committee.perceptrons import PerceptronEnsembleClassifier, VersionSpaceReductionClassifier
from committee.replication.enes import problems
from committee.replication.enes.protocol import Partitions

ROUNDS = 15


def milliseconds(work):
    """CPU time of the median round. The first call may compile, and is not timed."""
    work()
    seconds = []
    for _ in range(ROUNDS):
        began = time.process_time()
        work()
        seconds.append(time.process_time() - began)
    return 1000 * np.median(seconds)


def row(name):
    data = Partitions().prepare(*problems.load(name))
    train, _ = Partitions().split(data.signs, 0, 0)
    X, y = data.X[train], data.signs[train].astype(int)
    ensemble = PerceptronEnsembleClassifier(random_state=0)
    epochs = ensemble.fit(X, y).solutions_[0].epochs
    peers = [Perceptron(eta0=0.05, tol=None, max_iter=n, random_state=k) for k, n in enumerate(epochs)]
    theirs = milliseconds(lambda: [peer.fit(X, y) for peer in peers])
    ours = milliseconds(lambda: ensemble.fit(X, y))
    reduction = milliseconds(lambda: VersionSpaceReductionClassifier(random_state=0).fit(X, y))
    times = f"{theirs:.0f}", f"{ours:.1f}", f"{theirs / ours:.0f}", f"{reduction:.0f}"
    return name, "{} × {}".format(*X.shape), f"{epochs.mean():.0f}", *times


if __name__ == "__main__":
    header = "Dataset", "Size", "Mean epochs", "scikit-learn (ms)", "Ours (ms)", "Times faster", "VSRM (ms)"
    with threadpool_limits(1):
        for cells in (header, ["---"] * len(header), *map(row, problems.MICROARRAYS)):
            print("| " + " | ".join(cells) + " |")
