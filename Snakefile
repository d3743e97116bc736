include: "workflow/Snakefile"


# An included file cannot set the default target.
if workflow.is_rule("all"):
    workflow.default_target = "all"
