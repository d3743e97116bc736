import numpy as np
import pytest

from bernstein_ggm import simulate, transform


def _hard_tables():
    rng = np.random.default_rng(11)
    usual = simulate("hub", 60, seed=11).data
    return {
        "usual": usual,
        "tall": simulate("cluster", 40, 150, seed=11).data,
        "five samples": rng.normal(size=(5, 250)),
        "two variables": rng.normal(size=(3, 2)),
        "tied": rng.integers(0, 3, (8, 60)).astype(float),
        "duplicated": np.column_stack([usual, usual[:, :20], -3 * usual[:, :5]]),
        "nearly duplicated": np.column_stack([usual, usual + 1e-7 * rng.normal(size=usual.shape)]),
        "some constant": np.column_stack([np.full(20, 0.1), usual[:, :30], np.zeros(20)]),
        "all constant": np.ones((6, 4)),
        "one factor": rng.normal(size=(40, 70)) + 4 * rng.normal(size=(40, 1)),
        "low rank": rng.normal(size=(50, 4)) @ rng.normal(size=(4, 40)),
        **{name: transform(usual, name) for name in ("bernstein", "szasz", "bbh", "mkz")},
    }


HARD_TABLES = _hard_tables()


@pytest.fixture(params=HARD_TABLES)
def hard_table(request):
    return HARD_TABLES[request.param]
