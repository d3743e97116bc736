"""The types that every stage shares, and the table of methods."""
