"""Timing a whole command."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.measure import BenchmarkError


class Usage(NamedTuple):
    wall: float
    cpu: float  # of the command and all that it started
    megabytes: float  # of the largest of these processes


def bernstein_ggm(*arguments: object, folder: Path) -> Usage:
    command = [Path(sys.executable).with_name("bernstein-ggm"), *map(str, arguments)]
    with (folder / "output.txt").open("w") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise BenchmarkError((folder / "output.txt").read_text()[-2000:])
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
