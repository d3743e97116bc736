"""The four operators L(f; x) = Σ_k w_k(x) f(node_k) of degree m, each defined once.

All four have weights of the form w_k(x) = coefficient_k · base(x)^k · scale(x). Working with
the logarithms of these factors keeps them accurate at degrees in the thousands.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np
from annotated_types import Interval

from bernstein_ggm.core.arrays import Floats, Indices

Degree = Annotated[int, Interval(ge=1, le=100_000)]

LOG_ZERO = -1024.0  # its exponential is 0, and unlike -inf it can be multiplied by 0


@dataclass(frozen=True)
class Operator:
    """`far_weight(m, x, t)` is the weight of all nodes from t up, if the nodes never reach 1."""

    log_coefficient: Callable[[int, Indices], Floats]
    log_base: Callable[[int, Floats], Floats]
    log_scale: Callable[[int, Floats], Floats]
    node: Callable[[int, Indices], Floats]
    far_weight: Callable[[int, Floats, Floats], Floats] | None = None

    def weights(self, m: int, x: Floats, terms: int) -> Floats:
        """w_k(x) for k < terms, along a new last axis."""
        logs = self.log_base(m, x)[..., None] * np.arange(float(terms))
        logs += self.log_scale(m, x)[..., None]
        logs += _log_coefficients(self, m, terms)
        return np.exp(logs, out=logs)

    def nodes(self, m: int, terms: int) -> Floats:
        return self.node(m, np.arange(terms))


@lru_cache(maxsize=16)
def _log_coefficients(operator: Operator, m: int, terms: int) -> Floats:
    return operator.log_coefficient(m, np.arange(terms))


def _log(x: Floats) -> Floats:
    return np.log(x, out=np.full(np.shape(x), LOG_ZERO), where=x > 0)


def _log_factorial(k: Indices | int) -> Floats:
    return np.vectorize(math.lgamma, otypes=[float])(k + 1)


def _log_binomial(m: Indices | int, k: Indices) -> Floats:
    return _log_factorial(m) - _log_factorial(k) - _log_factorial(m - k)


def _negative_binomial_tail(m: int, x: Floats, t: Floats) -> Floats:
    from scipy.special import betainc

    return betainc(np.ceil(m * t / (1 - t)), m + 1, x)


BERNSTEIN = Operator(  # Binomial(m, x)
    log_coefficient=_log_binomial,
    log_base=lambda m, x: _log(x) - _log(1 - x),
    log_scale=lambda m, x: m * _log(1 - x),
    node=lambda m, k: k / m,
)
SZASZ = Operator(  # Poisson(mx)
    log_coefficient=lambda m, k: -_log_factorial(k),
    log_base=lambda m, x: _log(m * x),
    log_scale=lambda m, x: -m * x,
    node=lambda m, k: k / m,
)
BBH = Operator(  # Binomial(m, x / (1 + x))
    log_coefficient=_log_binomial,
    log_base=lambda m, x: _log(x),
    log_scale=lambda m, x: -m * np.log1p(x),
    node=lambda m, k: k / (m + 1 - k),
)
MKZ = Operator(  # negative binomial: successes of probability x before failure m + 1
    log_coefficient=lambda m, k: _log_binomial(m + k, k),
    log_base=lambda m, x: _log(x),
    log_scale=lambda m, x: (m + 1) * _log(1 - x),
    node=lambda m, k: k / (m + k),
    far_weight=_negative_binomial_tail,
)
