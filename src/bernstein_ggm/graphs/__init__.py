"""Graph families."""
