"""One Markov chain, from the empty graph to counts of the edges that it visited."""

from collections.abc import Callable

import numpy as np

from bernstein_ggm.core.jit import kernel
from bernstein_ggm.estimators.bayes.compiled import Nodes, Records
from bernstein_ggm.estimators.bayes.correlations import Correlations
from bernstein_ggm.estimators.bayes.dag import NONE, Dag
from bernstein_ggm.estimators.bayes.learning import Summaries, learn
from bernstein_ggm.estimators.bayes.moves import Drafts, sweep
from bernstein_ggm.estimators.bayes.prior import initial_prior
from bernstein_ggm.estimators.bayes.proposal import Pool
from bernstein_ggm.estimators.bayes.score import Tables
from bernstein_ggm.estimators.bayes.tally import Tally

SWEEPS_PER_ROUND = 2  # a round is one update of the prior, then the sweeps
HELD_ROUNDS = 10  # at the start, the hyperparameters keep their initial values
LEAST_BURN_IN = 25  # rounds
MOVES_PER_CALL = 100_000  # between calls, progress is shown and an interrupt is noticed
MOST_SNAPSHOTS = 240  # graphs that one chain contributes


def run_chain(
    data: Correlations,
    tables: Tables,
    rounds: int,
    rng: np.random.Generator,
    advance: Callable[[int], None],
) -> Tally:
    """`advance` is told of every few rounds that are done."""
    p, max_parents = len(data.shortlists), tables.logs.shape[1]
    state = Dag.empty(p), initial_prior(max_parents)
    scratch = Pool.of(data), Drafts.of(p), Summaries.of(p)
    burn_in = max(rounds // 5, LEAST_BURN_IN)
    snapshots = np.empty((min(rounds - burn_in, MOST_SNAPSHOTS), p, max_parents), np.int32)
    stride = max(1, MOVES_PER_CALL // (p * SWEEPS_PER_ROUND))
    for start in range(0, rounds, stride):
        stop = min(start + stride, rounds)
        _run_rounds(*state, data, tables, *scratch, burn_in, rounds, start, stop, snapshots, rng)
        advance(stop - start)
    return Tally.of(snapshots)


@kernel
def _run_rounds(
    dag: Dag,
    priors: Records,
    data: Correlations,
    tables: Tables,
    pool: Pool,
    drafts: Drafts,
    summaries: Summaries,
    burn_in: int,
    rounds: int,
    start: int,
    stop: int,
    snapshots: Nodes,
    rng: np.random.Generator,
) -> None:
    prior, kept = priors[0], rounds - burn_in
    for done in range(start, stop):
        learn(dag, prior, tables.logs, summaries, done >= HELD_ROUNDS, rng)
        for _ in range(SWEEPS_PER_ROUND):
            sweep(dag, prior, data, tables, pool, drafts, rng)
        if done >= burn_in:
            # With fewer snapshots than rounds, each is overwritten until its last round.
            snapshot = snapshots[(done - burn_in) * len(snapshots) // kept]
            for node in range(len(snapshot)):
                family = dag.families[node]
                for slot in range(prior.max_parents):
                    snapshot[node, slot] = family.parents[slot] if slot < family.size else NONE
