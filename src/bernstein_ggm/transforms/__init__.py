"""Pre-processing steps."""
