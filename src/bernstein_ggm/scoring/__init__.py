"""Estimates against the true graph, and their Monte Carlo summaries."""
