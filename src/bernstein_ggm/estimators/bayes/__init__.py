"""The default estimator: a hierarchical model of sparse graphs, and its sampler."""
