"""The operators against their known moments, and the transforms against direct sums."""

import numpy as np
import pytest
from scipy import special, stats

from bernstein_ggm import transform
from bernstein_ggm.transforms.operators import BBH, BERNSTEIN, MKZ, SZASZ

X = np.array([0.0, 0.03, 0.4, 0.8])
DEGREES = [1, 19, 5000]

# name: (distribution of k, node), straight from the definitions.
DEFINITIONS = {
    "bernstein": (lambda m, x: stats.binom(m, x), lambda m, k: k / m),
    "szasz": (lambda m, x: stats.poisson(m * x), lambda m, k: k / m),
    "bbh": (lambda m, x: stats.binom(m, x / (1 + x)), lambda m, k: k / np.maximum(m + 1 - k, 1)),
    "mkz": (lambda m, x: stats.nbinom(m + 1, 1 - x), lambda m, k: k / (m + k)),
}


def apply(operator, m, f, x=X):
    terms = m + 1 if operator in (BERNSTEIN, BBH) else 6 * m + 400
    return operator.weights(m, x, terms) @ f(operator.nodes(m, terms))


def close(expected):
    return pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("m", DEGREES)
@pytest.mark.parametrize("operator", [BERNSTEIN, SZASZ, BBH, MKZ])
def test_constants_are_kept(operator, m):
    assert apply(operator, m, np.ones_like) == close(1)


@pytest.mark.parametrize("m", DEGREES)
def test_known_moments(m):
    for operator in (BERNSTEIN, SZASZ, MKZ):
        assert apply(operator, m, lambda t: t) == close(X)
    assert apply(BERNSTEIN, m, np.square) == close(X**2 + X * (1 - X) / m)
    assert apply(BERNSTEIN, m, np.square, np.array([1.0])) == close(1)
    assert apply(SZASZ, m, np.square) == close(X**2 + X / m)
    series = special.hyp2f1(1, 2, m + 2, X)
    assert apply(MKZ, m, np.square) == close(X**2 + X * (1 - X) ** 2 * series / (m + 1))
    q = X / (1 + X)
    assert apply(BBH, m, lambda t: t) == close(X - X * q**m)
    assert apply(BBH, m, lambda t: t / (1 + t)) == close(m * q / (m + 1))


def test_bbh_error_follows_its_asymptotic_formula():
    error = 5000 * (apply(BBH, 5000, np.sin) - np.sin(X))
    assert error == pytest.approx(-X * (1 + X) ** 2 / 2 * np.sin(X), abs=2e-3)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_smoothing_matrix_holds_the_unscaled_weights(name):
    t = np.linspace(0, 1, 20)[:, None]
    x = t / (1 + t) if name == "mkz" else t
    assert transform(np.eye(20), name) == close(DEFINITIONS[name][0](19, x).pmf(np.arange(20)))


@pytest.mark.parametrize("degree", [3, 11, 200])
def test_bernstein_keeps_a_line_at_any_degree(degree):
    line = np.outer(np.arange(12.0), [1, -2]) + 5
    assert transform(line, "bernstein", degree=degree) == close(line)


def test_fourier_keeps_slow_waves_only():
    angle = 2 * np.pi * np.arange(20)[:, None] / 20
    slow = 3 + np.sin(2 * angle)
    assert transform(slow + np.cos(7 * angle), "fourier") == close(slow)
    assert transform(slow + np.cos(3 * angle), "fourier", keep=0.2) == close(slow)


@pytest.mark.parametrize("degree", [None, 4])
@pytest.mark.parametrize("name", DEFINITIONS)
def test_smoothed_distribution_function_equals_the_direct_sum(name, degree):
    values = np.random.default_rng(5).normal(size=(12, 3))
    values[:, 2] = [0, 0, 1, 2, 2, 3, 5, 8, 9, 10, 11, 11]  # ties, and values on nodes
    m, (distribution, node), k = degree or 11, DEFINITIONS[name], np.arange(20_000)
    result = transform(values, f"{name}_cdf", degree=degree)
    for gene, column in enumerate(values.T):
        t = (column - column.min()) / np.ptp(column)
        cdf = stats.ecdf(t).cdf.evaluate(node(m, k) + 1e-13)
        levels = [1 if name == "mkz" and x == 1 else distribution(m, x).pmf(k) @ cdf for x in t]
        assert result[:, gene] == close(stats.norm.ppf(np.clip(levels, 1 / 24, 23 / 24)))


def test_mkz_cdf_copes_with_two_nearly_equal_maxima():
    column = np.array([[0.0], [0.2], [0.5], [1 - 1e-9], [1 - 1e-12], [1.0]])
    assert (np.diff(transform(column, "mkz_cdf")[:, 0]) >= 0).all()
