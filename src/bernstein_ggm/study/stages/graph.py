"""Stage 1: the true graph."""

import numpy as np

from bernstein_ggm.core.network import Network
from bernstein_ggm.core.steps import Step
from bernstein_ggm.graphs.generate import Signs, generate
from bernstein_ggm.study.job import Replicate


def graph(replicate: Replicate, *, family: Step, signs: Signs) -> Network:
    rng = np.random.default_rng(replicate.seed_for("graph"))
    return generate(*family, replicate.p, signs, rng)
