"""Stage 3: every transform of the same data."""

from dataclasses import replace

from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.steps import Step
from bernstein_ggm.study.job import Replicate
from bernstein_ggm.transforms.chain import apply_chain


def transform(
    replicate: Replicate, data: Dataset, *, transforms: dict[str, list[Step]]
) -> dict[str, Dataset]:
    seed = replicate.seed_for("transform") % 2**32
    # `replace` leaves cached correlations behind, which are not worth storing.
    return {label: replace(apply_chain(data, steps, seed)) for label, steps in transforms.items()}
