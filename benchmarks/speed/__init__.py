"""The speed benchmark: `python -m benchmarks.speed`."""

import os

# Before any library is loaded, and for every child process.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_variable] = "1"
