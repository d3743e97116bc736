"""One table, from its file to the finished network and report."""
