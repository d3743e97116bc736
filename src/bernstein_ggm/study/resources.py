"""What a job asks a scheduler for.

The rates are at least twice those measured on one core; docs/cluster.md has the measurements.
"""

import math

from bernstein_ggm.study.plan import StageJob

BASE_MB = {"graph": 200, "data": 200, "transform": 200, "estimate": 700, "score": 200}
DENSE_MATRICES = {"graph": 0, "data": 4, "transform": 0, "estimate": 12, "score": 1}
START_SECONDS = 60
COMPILE_SECONDS = 240
FIT_SECONDS = {"glasso": 0.25, "bayes": 10.0}  # at n = 20, p = 500
OTHER_FIT_SECONDS = 0.05
FITS_PER_SELECTION = {"stars": 100, "ebic": 10, "path": 2}


def memory_mb(job: StageJob) -> int:
    cell, stage = job.cell, job.stage
    numbers = DENSE_MATRICES[stage] * cell.p**2 + 2 * cell.n**2
    numbers += (len(cell.transforms) + 20) * cell.n * cell.p
    return BASE_MB[stage] + math.ceil(8 * numbers / 1e6)


def minutes(job: StageJob) -> int:
    cell, stage, block = job.cell, job.stage, job.block
    size, samples, replicates = cell.p / 500, max(1.0, cell.n / 20), block[1] - block[0]
    each = 0.02 * max(size, size**2) * samples
    if stage == "transform":
        each *= len(cell.transforms) * samples
    seconds = START_SECONDS + replicates * each
    if stage == "estimate":
        seconds += COMPILE_SECONDS
        for use in cell.settings(stage, block)[0]["fits"].values():
            fit, fits = use["fit"], (use["until"] - block[0]) * len(use["transforms"])
            rate = FIT_SECONDS.get(fit["estimator"], OTHER_FIT_SECONDS)
            rate *= FITS_PER_SELECTION.get(fit["selector"], 1) * samples
            seconds += fits * rate * max(size, size ** (3 if fit["estimator"] == "glasso" else 2))
    return math.ceil(seconds / 60)
