"""Where the workflow's folders are."""

from pathlib import Path

from bernstein_ggm.core.sources import PACKAGE


def workflow_root() -> Path:
    """The folder that holds the Snakefile: inside an installed wheel, or the checkout."""
    packaged = PACKAGE / "_workflow"
    return packaged if packaged.is_dir() else PACKAGE.parents[1]
