"""Network estimators."""
