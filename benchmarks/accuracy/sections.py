"""The measurements. A section's docstring is its method; it returns a table and its verdicts."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np

from benchmarks.accuracy import cases, peers
from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.cost import cost_of, factor_table
from benchmarks.speed.measure import Row, duration
from bernstein_ggm import infer, simulate
from bernstein_ggm.core.network import Network
from bernstein_ggm.selection.posterior import best_f

Result = tuple[list[Row], list[str]]

BDGRAPH_CASES = (
    *(f"{graph} 0.9, p = {p}" for graph in ("scale_free", "hub") for p in (50, 100)),
    "ecoli70",
)
DATASETS_FOR_A_RATE = 100


@dataclass(frozen=True)
class Settings:
    seed: int
    folder: Path | None


@dataclass(frozen=True)
class Cell:
    """One case: F by method and replicate, and the default rule's edges in all replicates."""

    name: str
    f: dict[str, list[float]]
    chosen: int
    false: int

    @property
    def ratio(self) -> float:
        return fmean(self.f["best_f"]) / fmean(self.peer)

    @property
    def peer(self) -> list[float]:
        return max(self.f["RIC"], self.f["StARS"], key=fmean)

    @property
    def log_ratio_variance(self) -> float:
        """By the delta method, with the two methods paired by dataset."""
        own, peer = np.array(self.f["best_f"]), np.array(self.peer)
        return float(np.var(own / own.mean() - peer / peer.mean(), ddof=1) / len(own))

    def row(self) -> Row:
        own = self.f["best_f"]
        error = f" ± {np.std(own, ddof=1) / len(own) ** 0.5:.3f}"
        means = {method: fmean(scores) for method, scores in self.f.items()}
        best = max(means.values())
        shown = {m: f"**{f:.3f}**" if f == best else f"{f:.3f}" for m, f in means.items()}
        return {
            "Data": self.name,
            "Runs": len(own),
            **shown,
            "best_f": shown["best_f"] + error,
            "Ratio": f"{self.ratio:.2f}",
            "Default: edges": f"{self.chosen / len(own):.1f}",
            "Default: false": f"{self.false / self.chosen:.2f}" if self.chosen else "",
        }


def paper(settings: Settings) -> Result:
    """The paper's graphs and strengths, with n = 20."""
    return _simulations(cases.paper(), settings, 3)


def mixed(settings: Settings) -> Result:
    """The same graphs at p = 100 and n = 20, with a random sign on each edge."""
    return _simulations(cases.mixed_signs(), settings, 1.9)


def loops(settings: Settings) -> Result:
    """p = 100 and strength 0.9. The band has width 2. The yeast graphs are connected parts of the
    protein interactions of von Mering et al. (2002, Nature 417), with simulated samples.
    """
    return _simulations(cases.loops(settings.folder), settings, 1.15, 0.95)


def false_discoveries(settings: Settings) -> Result:
    """The cells above with p = 100 and n ≤ 30 yield too few default edges to judge a rate by, so
    here they have more datasets. The share is of all their edges together, ± its standard error.
    """
    chosen = [
        *(case for case in cases.paper() if case.name.endswith("p = 100")),
        *(replace(case, name=f"{case.name}, mixed signs") for case in cases.mixed_signs()),
        *(case for case in cases.loops(settings.folder) if case.name.endswith("n = 30")),
    ]
    rows: list[Row] = []
    rates = []
    for case in chosen:
        edges, false = np.zeros((2, DATASETS_FOR_A_RATE))
        datasets = replace(case, replicates=DATASETS_FOR_A_RATE).datasets(settings.seed)
        for replicate, (values, truth) in enumerate(datasets):
            network = infer(values, seed=settings.seed + replicate, threads=2)
            edges[replicate] = len(network)
            false[replicate] = len(network) - _common(network, truth)
        rates.append(false.sum() / edges.sum())
        error = np.std(false - rates[-1] * edges, ddof=1) / edges.mean() / len(edges) ** 0.5
        rows.append(
            {
                "Data": case.name,
                "Datasets": len(edges),
                "Mean edges": f"{edges.mean():.1f}",
                "False": f"{rates[-1]:.3f} ± {error:.3f}",
            }
        )
    return rows, [_false_share("Largest false share", max(rates))]


def references(settings: Settings) -> Result:
    """`dream4` is the multifactorial challenge of Marbach et al. (2010, PNAS 107:6286), 100 × 100;
    its data are not Gaussian and its edges are regulations. `ecoli70` is 200 × 46, simulated from
    Schäfer and Strimmer's network. `sachs` is 50 cells of one random condition of Sachs et al.
    (2005, Science 308:523); on its 11 proteins the complete graph already scores 0.53.
    The runs on `dream4` and `ecoli70` differ in the sampler's seed alone; each peer runs once.
    These datasets are not fresh: they were consulted in choosing the prior's share of weak edges,
    and a loss on `sachs` prompted the prior's correction for small tables.
    """
    cells = [_measure(case, settings.seed) for case in cases.references(settings.folder)]
    verdicts = [
        _mean_ratio(f"`{name}`", [cell for cell in cells if name in cell.name], target)
        for name, target in (("dream4", 1.1), ("ecoli70", 1.1), ("sachs", 1.0))
    ]
    return [cell.row() for cell in cells], verdicts


def bdgraph(settings: Settings) -> Result:
    """BDgraph's two samplers, with 5,000 iterations, `g.prior` = 2/p and edges of probability over
    one half. They take minutes, so each row is the first dataset of its case alone, and small
    differences in F mean nothing. Each entry is F, then CPU time.
    """
    rows: list[Row] = []
    speedups = []
    for case in (*cases.paper(), *cases.references(settings.folder)):
        for values, truth in islice(case.datasets(settings.seed), case.name in BDGRAPH_CASES):
            start = time.process_time()
            own = infer(values, select="best_f")
            fits = {"best_f": (own, time.process_time() - start)}
            fits |= {name: peers.cached(name, values) for name in ("bdgraph", "bdgraph.mpl")}
            shown = {m: f"{f_score(fit, truth):.3f}, {duration(t)}" for m, (fit, t) in fits.items()}
            rows.append({"Data": case.name, **shown})
            if truth.p == 100:
                speedups.append(fits["bdgraph"][1] / fits["best_f"][1])
    return rows, [_at_least("Least speed-up over `bdgraph` at p = 100", min(speedups), 50)]


def noise(settings: Settings) -> Result:
    """The default rule on independent Gaussian variables, where every edge is false."""
    rows: list[Row] = []
    means = []
    for (p, replicates), n in product(((100, 10), (500, 4), (2000, 2)), (10, 20, 100)):
        tables = np.random.default_rng([settings.seed, n, p]).standard_normal((replicates, n, p))
        means.append(fmean(len(infer(values)) for values in tables))
        rows.append({"n": n, "p": p, "Datasets": replicates, "Mean edges": f"{means[-1]:.2f}"})
    return rows, [_verdict("Largest mean", max(means), "under 1", max(means) < 1)]


def stability(settings: Settings) -> Result:
    """The default networks of two seeds, on the 500 most variable genes of `bladder` (n = 57;
    J. Leek, Bioconductor `bladderbatch`) and of `riboflavin` (n = 71; Bühlmann, Kalisch and Meier
    2014).
    """
    assert settings.folder
    rows: list[Row] = []
    scores = []
    for name in ("bladder", "riboflavin"):
        table = cases.most_variable(settings.folder, name, 500)
        start = time.process_time()
        runs = [infer(table, seed=settings.seed + run) for run in range(2)]
        scores.append(f_score(*runs))
        rows.append(
            {
                "Data": name,
                "F between seeds": f"{scores[-1]:.3f}",
                "Edges": ", ".join(str(len(run)) for run in runs),
                "Chains": ", ".join(str(run.details["chains"]) for run in runs),
                "Agreement": ", ".join(f"{run.details['agreement']:.3f}" for run in runs),
                "CPU time of a run": duration((time.process_time() - start) / 2),
            }
        )
    return rows, [_at_least("Lower F", min(scores), 0.85)]


def cost(settings: Settings) -> Result:
    """`infer(data, threads=2)` in a new process, once the code is compiled. Wall time includes the
    start of Python and the imports; CPU time is that of the call alone. The widest table follows
    hidden factors, on which the chains disagree and spend their whole budget.
    """
    tables = {
        f"scale_free, {n} × {p}": simulate("scale_free", p, n, seed=settings.seed).data
        for n, p in ((20, 100), (100, 100), (20, 500))
    }
    if settings.folder:
        riboflavin = cases.most_variable(settings.folder, "riboflavin")
        tables["riboflavin, 71 × 4,088"] = riboflavin.to_numpy()
    tables["factors, 50 × 20,000"] = factor_table(50, 20_000, settings.seed)
    load = os.getloadavg()[0]
    costs = {name: cost_of(values) for name, values in tables.items()}
    rows: list[Row] = [
        {
            "Data": name,
            "Wall time": duration(spent.wall),
            "CPU time": duration(spent.cpu),
            "Peak memory": f"{spent.kilobytes / 1000:,.0f} MB",
            "Chains": f"{spent.chains:.0f}",
            "Agreement": f"{spent.agreement:.2f}",
        }
        for name, spent in costs.items()
    ]
    seconds = costs["scale_free, 20 × 500"].cpu
    return rows, [
        _verdict("CPU seconds at 20 × 500", seconds, "at most 1.5", seconds <= 1.5),
        f"The machine's load average at the start was {load:.1f}.",
    ]


SECTIONS: dict[str, tuple[str, Callable[[Settings], Result]]] = {
    "paper": ("The paper's cells", paper),
    "mixed": ("Mixed signs", mixed),
    "loops": ("Graphs with loops", loops),
    "false": ("False discoveries from few samples", false_discoveries),
    "references": ("Reference networks", references),
    "bdgraph": ("BDgraph", bdgraph),
    "noise": ("Pure noise", noise),
    "stability": ("Agreement between seeds", stability),
    "cost": ("Time and memory", cost),
}
NEED_DATA = ("references", "stability")


def f_score(network: Network, truth: Network) -> float:
    return 2 * _common(network, truth) / (len(network) + len(truth))


def _common(one: Network, other: Network) -> int:
    return len(np.intersect1d(one.pairs, other.pairs))


def _measure(case: Case, seed: int) -> Cell:
    scores: dict[str, list[float]] = {}
    chosen = false = 0
    for replicate, (values, truth) in enumerate(case.datasets(seed)):
        default = infer(values, seed=seed + replicate)
        assert default.candidates is not None
        networks = {
            "best_f": best_f(default.candidates),
            "RIC": peers.cached("RIC", values)[0],
            "StARS": peers.cached("StARS", values)[0],
            "Tree": peers.chow_liu(values),
            "Correlation": peers.thresholded_correlation(values),
        }
        for method, network in networks.items():
            scores.setdefault(method, []).append(f_score(network, truth))
        chosen, false = chosen + len(default), false + len(default) - _common(default, truth)
    return Cell(case.name, scores, chosen, false)


def _simulations(
    chosen: Sequence[Case], settings: Settings, mean: float, least: float | None = None
) -> Result:
    cells = [_measure(case, settings.seed) for case in chosen]
    ratios = [cell.ratio for cell in cells]
    overall = sum(cell.false for cell in cells) / sum(cell.chosen for cell in cells)
    verdicts = [
        _mean_ratio("Geometric mean of the ratios", cells, mean),
        *([_at_least("Lowest ratio", min(ratios), least)] if least else []),
        _false_share("False share of the default rule, over all cells", overall),
    ]
    return [cell.row() for cell in cells], verdicts


def _mean_ratio(what: str, cells: Sequence[Cell], target: float) -> str:
    mean = geometric_mean(cell.ratio for cell in cells)
    error = mean * sum(cell.log_ratio_variance for cell in cells) ** 0.5 / len(cells)
    return f"{_at_least(what, mean, target)} Its standard error is {error:.2g}."


def _false_share(what: str, rate: float) -> str:
    return _verdict(what, rate, "at most 0.15", rate <= 0.15)


def _at_least(what: str, reached: float, target: float) -> str:
    return _verdict(what, reached, f"at least {target:g}", reached >= target)


def _verdict(what: str, reached: float, target: str, met: bool) -> str:
    return f"{what}: {reached:.3g} (target: {target}; {'met' if met else '**missed**'})."
