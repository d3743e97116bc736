"""What one call of `infer(data)` costs. Each measurement needs a process of its own."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bernstein_ggm.core.arrays import Floats

THREADS = 2

_PROGRAM = f"""
import sys, time, numpy, bernstein_ggm
values = numpy.load(sys.argv[1])
bernstein_ggm.infer(values[:8, :3], effort=0.01)
start = time.process_time()
details = bernstein_ggm.infer(values, threads={THREADS}).details
print(time.process_time() - start, details["chains"], details["agreement"])
print(*(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


class Cost(NamedTuple):
    wall: float  # with Python's start, the imports and loading the compiled code
    cpu: float  # of the call alone
    chains: float
    agreement: float
    kilobytes: float


def cost_of(values: Floats) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "values.npy")
        np.save(file, values)
        command = [sys.executable, "-W", "ignore", "-c", _PROGRAM, str(file)]
        start = time.perf_counter()
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return Cost(time.perf_counter() - start, *map(float, printed.split()))


def factor_table(n: int, p: int, seed: int) -> Floats:
    """Genes that each follow about three of 15 hidden factors. Chains stick on such data."""
    rng = np.random.default_rng(seed)
    loadings = rng.standard_normal((15, p)) * (rng.random((15, p)) < 0.2)
    noise = rng.standard_normal((n, p)) * rng.lognormal(-0.5, 0.5, p)
    return rng.standard_normal((n, 15)) @ loadings + noise
