"""Rules that choose one network from what an estimator offers."""
