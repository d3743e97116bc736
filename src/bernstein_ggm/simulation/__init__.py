"""Data drawn from a graph, and the defects of real measurements."""
