"""Measures of agreement between an estimated and a true set of edges. NaN means undefined."""

import math

import numpy as np

from bernstein_ggm.core.arrays import Mask


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan


def edge_measures(true_positives: int, chosen: int, true: int, pairs: int) -> dict[str, float]:
    """Precision, recall, F and Matthews correlation of `chosen` edges among `pairs` pairs."""
    spread = math.sqrt(float(chosen) * true * (pairs - chosen) * (pairs - true))
    return {
        "precision": ratio(true_positives, chosen),
        "recall": ratio(true_positives, true),
        "f": ratio(2 * true_positives, chosen + true),
        "mcc": ratio(float(true_positives) * pairs - float(chosen) * true, spread),
    }


def average_precision(hits: Mask, true: int, pairs: int) -> float:
    """The area under the precision-recall curve of a ranking, with unranked pairs tied last."""
    places = np.flatnonzero(hits) + 1
    ranked = float((np.arange(1, len(places) + 1) / places).sum())
    return ratio(ranked + (true - len(places)) * true / pairs, true)
