"""A small study through Slurm must give the tables of a local run with another block size.

    ./run python tests/on_slurm.py SHARED_FOLDER

Run it where `sbatch` works. It submits four short jobs for the study and one for a network.
"""

import sys
import tempfile
from pathlib import Path

from runs import ROOT, snakemake, tables, write_config

with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
    local, cluster = Path(scratch, "local").resolve(), Path(scratch, "cluster").resolve()
    write_config(local, block_size=3)
    snakemake(local)
    table = {"table": str(ROOT / "examples/expression.csv"), "name": "my genes", "top": 20}
    write_config(cluster, block_size=2, tables=[table])
    printed = snakemake(cluster, "--profile", ROOT / "profiles/slurm")
    assert printed.count("submitted with SLURM jobid") == 5, printed
    assert tables(cluster) == tables(local)
print("The tables are identical.")
