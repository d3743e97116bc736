import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

from bernstein_ggm import InputError, transform

DATA = np.random.default_rng(0).normal(size=(24, 6))


def test_nonparanormal_matches_pyhuge():
    pyhuge = pytest.importorskip("pyhuge")
    theirs = pyhuge.huge_npn(DATA.round(1), npn_func="shrinkage", verbose=False)
    assert np.corrcoef(transform(DATA.round(1), "nonparanormal").T) == pytest.approx(
        np.corrcoef(theirs.T)
    )


@pytest.mark.parametrize(
    ("kind", "mapped"),
    [
        ("kendall", lambda r: np.sin(np.pi / 2 * r)),
        ("spearman", lambda r: 2 * np.sin(np.pi / 6 * r)),
    ],
)
def test_skeptic_matches_pandas(kind, mapped):
    found = transform(DATA.round(1), "skeptic", correlation=kind).correlation.matrix
    assert found == pytest.approx(mapped(pd.DataFrame(DATA.round(1)).corr(kind).to_numpy()))


def test_adjust_leaves_regression_residuals_and_counts_the_lost_degrees():
    batches, age = list("abc") * 8, stats.norm.rvs(size=24, random_state=1)
    design = pd.get_dummies(batches).assign(age=age)
    adjusted = transform(DATA, "adjust", batches=batches, covariates=age)
    assert adjusted.values == pytest.approx(
        DATA - LinearRegression().fit(design, DATA).predict(design)
    )
    assert adjusted.effective_n == 24 - 3
    with pytest.raises(InputError, match="use up 23 degrees"):
        transform(DATA, "adjust", batches=range(24))


def test_fourier_keeps_slow_waves_and_drops_fast_ones():
    slow, fast = (np.cos(2 * np.pi * k * np.arange(24) / 24)[:, None] for k in (3, 9))
    assert transform(5 + slow + fast, "fourier", keep=0.5) == pytest.approx(5 + slow)


def test_logarithms():
    assert transform(np.exp(DATA), "log") == pytest.approx(DATA)
    counts = np.array([[0.0, 999], [499, 500], [99, 900]])
    assert transform(counts, "log") == pytest.approx(np.log1p(counts))
    assert 2 ** transform(counts, "log_cpm") == pytest.approx(1000 * (counts + 0.5))


def test_a_chain_keeps_a_data_frames_labels():
    frame = pd.DataFrame(np.exp(DATA), columns=list("uvwxyz"))
    result = transform(frame, ["log", {"name": "rescale", "factor": 2}])
    pd.testing.assert_frame_equal(result, 2 * np.log(frame))
