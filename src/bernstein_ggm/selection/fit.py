"""A fit: an estimator with the rule that picks one network from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bernstein_ggm.core import registry
from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import InputError, unknown_choice
from bernstein_ggm.core.methods import METHODS, Family
from bernstein_ggm.core.network import Network
from bernstein_ggm.core.own import call_own

DEFAULT_SELECTORS: dict[Family | None, str] = {"posterior": "fdr", "penalised": "ric"}


@dataclass(frozen=True)
class Fit:
    """Build it with `Fit.of`, which refuses pairs and options that cannot work."""

    estimator: str
    selector: str | None = None
    penalty: float | None = None
    estimator_options: Mapping[str, Any] = field(default_factory=dict)
    selector_options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        estimator: str,
        selector: str | None = None,
        penalty: float | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> "Fit":
        """Fill in the default selector, and hand each option to the method that declares it."""
        family = registry.find("estimator", estimator).family
        if penalty is not None:
            if selector is not None:
                raise InputError("Give a penalty or a selector, not both.")
            require_penalised(estimator)
            penalty = float(checked_penalties([penalty])[0])
        elif selector is None:
            selector = DEFAULT_SELECTORS.get(family)
        elif registry.find("selector", selector).family != family:
            fitting = [name for name, s in METHODS["selector"].items() if s.family == family]
            raise InputError(
                f"The selector {selector!r} does not work with the estimator {estimator!r}, "
                f"which takes {', '.join(fitting) or 'no selector'}."
            )
        of_estimator = registry.option_parameters(registry.find("estimator", estimator).target)
        of_selector = (
            registry.option_parameters(registry.find("selector", selector).target)
            if selector
            else {}
        )
        options = options or {}
        for option in options:
            if option not in of_estimator and option not in of_selector:
                raise InputError(unknown_choice("option", option, [*of_estimator, *of_selector]))
        own = {key: value for key, value in options.items() if key in of_estimator}
        rest = {key: value for key, value in options.items() if key not in of_estimator}
        return cls(
            estimator,
            selector,
            penalty,
            registry.checked_options("estimator", estimator, own),
            registry.checked_options("selector", selector, rest) if selector else {},
        )

    @property
    def family(self) -> Family | None:
        return registry.find("estimator", self.estimator).family

    def run(self, data: Dataset, **context: Any) -> Network:
        """The chosen network. The context is any of seed, threads and progress."""
        estimator = bind_estimator(self.estimator, self.estimator_options, **context)
        if self.penalty is not None:
            network = estimator(data, np.array([self.penalty]))[0]
        elif self.family == "penalised":
            network = self.select(data, estimator, **context)
        else:
            network = self.select(estimator(data), **context)
        return named(network, data)

    def select(self, *offered: Any, **context: Any) -> Network:
        """Apply the selector to a posterior, or to a dataset and a penalised estimator."""
        if self.selector is None:
            return offered[0]
        return registry.bind("selector", self.selector, self.selector_options, **context)(*offered)


def bind_estimator(name: str, options: Mapping[str, Any], **context: Any) -> Callable[..., Any]:
    """A function of a dataset and, if the estimator is penalised, of falling penalties."""
    function = registry.bind("estimator", name, options, **context)
    if not registry.is_own(name):
        return function

    def own_network(data: Dataset, **penalty: float) -> Network:
        data.require_rows(name)
        matrix = call_own(name, function, data.values, (data.p, data.p), **penalty)
        stronger = np.where(np.abs(matrix) >= np.abs(matrix.T), matrix, matrix.T)
        source, target = np.nonzero(np.triu(stronger, 1))
        weight = stronger[source, target]
        return Network(data.p, source, target, weight, penalty=penalty.get("penalty"))

    if registry.find("estimator", name).family == "direct":
        return own_network
    return lambda data, penalties: [own_network(data, penalty=float(at)) for at in penalties]


def require_penalised(estimator: str) -> None:
    if registry.find("estimator", estimator).family != "penalised":
        fitting = [name for name, e in METHODS["estimator"].items() if e.family == "penalised"]
        raise InputError(
            f"The estimator {estimator!r} takes no penalty; these do: {', '.join(fitting)}."
        )


def checked_penalties(penalties: Any) -> Floats:
    try:
        values = np.array(penalties, dtype=np.float64, ndmin=1)
    except (TypeError, ValueError):
        values = np.array([np.nan])
    if values.ndim != 1 or len(values) == 0 or not 0 < values.min() <= values.max() < np.inf:
        raise InputError(f"A penalty must be a positive number; found {penalties!r}.")
    return values


def named(network: Network, data: Dataset) -> Network:
    """The network, and its candidates, with the dataset's names."""
    if data.names is None:
        return network
    candidates = None if network.candidates is None else named(network.candidates, data)
    return replace(network, names=data.names, candidates=candidates)
