"""The compiled numerical core of the penalised estimators and selectors."""
