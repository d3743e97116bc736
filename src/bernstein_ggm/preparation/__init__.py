"""From a user's table to data that an estimator can take."""
