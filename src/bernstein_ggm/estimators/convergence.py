"""Telling the user that a solver stopped short."""

import warnings

from bernstein_ggm.core.errors import ConvergenceWarning
from bernstein_ggm.core.network import Network


def warn_if_unconverged(solver: str, networks: list[Network]) -> list[Network]:
    """The same networks, after one warning for all that have not converged."""
    failed = [f"{network.penalty:.3g}" for network in networks if not network.converged]
    if failed:
        message = (
            f"{solver} did not converge at penalty {', '.join(failed)}, so some edges may be "
            "wrong. A larger penalty is easier to solve."
        )
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return networks
