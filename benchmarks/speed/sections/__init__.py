"""One module per table of docs/speed.md.

A module's docstring says how it measures, and its `run(settings)` yields the table's rows.
"""

SECTIONS = {
    "lasso": "Neighbourhood selection",
    "glasso": "Graphical lasso",
    "selectors": "Selectors",
    "simulation": "Simulation",
    "methods": "Every method, and its growth",
    "memory": "Peak memory",
    "threads": "Two threads",
    "compilation": "Compile time",
    "commands": "The command line",
    "workflow": "The full study",
}
