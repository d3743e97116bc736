"""Starting the packaged workflow in the current folder."""

import os
import sys
from pathlib import Path

from bernstein_ggm.core.layout import workflow_root


def run_workflow(args: list[str]) -> int:
    """Become Snakemake. `profiles/slurm` means the packaged profile, unless there is one here."""
    root = workflow_root()
    packaged = {
        f"{option}profiles/{profile.name}": f"{option}{profile}"
        for profile in (root / "profiles").iterdir()
        for option in ("", "--profile=")
        if not Path("profiles", profile.name).exists()
    }
    own = [packaged.get(argument, argument) for argument in args]
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile"), *own]
    os.execv(sys.executable, command)
