"""Accuracy of the default estimator beside its peers: `python -m benchmarks.accuracy`."""
