"""Every built-in method, by name. Config checks, `--help` and the contract tests read this."""

from typing import Literal, NamedTuple

Kind = Literal["graph", "defect", "transform", "estimator", "selector", "scorer"]

# What an estimator returns: a network per penalty, edge probabilities, or one finished network.
Family = Literal["penalised", "posterior", "direct"]


class Method(NamedTuple):
    """`target` is "module:function". The function's keyword-only parameters are its options."""

    target: str
    summary: str
    citation: str
    family: Family | None = None  # of an estimator, or of the estimators that a selector takes
    sound: bool = True  # False if the network that follows can change with units or row order


HUGE = "Zhao, Liu, Roeder, Lafferty and Wasserman (2012), JMLR 13:1059"
SMOOTH_CDF = "Babu, Canty and Chaubey (2002), J. Statist. Plann. Inference 105:377"
BERNSTEIN = "Bernstein (1912), Comm. Soc. Math. Kharkov 13:1"
SZASZ = "Szász (1950), J. Res. Natl. Bur. Stand. 45:239"
BBH = "Bleimann, Butzer and Hahn (1980), Indag. Math. 42:255"
MKZ = "Meyer-König and Zeller (1960), Studia Math. 19:89"
COMBAT = "Johnson, Li and Rabinovic (2007), Biostatistics 8:118"
NONPARANORMAL = "Liu, Lafferty and Wasserman (2009), JMLR 10:2295"
OURS = "This project; see the manual"


def _builtin(
    target: str, summary: str, citation: str, family: Family | None = None, *, sound: bool = True
) -> Method:
    return Method(f"bernstein_ggm.{target}", summary, citation, family, sound)


# fmt: off
METHODS: dict[Kind, dict[str, Method]] = {
    "graph": {
        "scale_free": _builtin("graphs.families:scale_free",
            "a tree grown by preferential attachment",
            "Barabási and Albert (1999), Science 286:509"),
        "hub": _builtin("graphs.families:hub", "stars of about 20 nodes", HUGE),
        "cluster": _builtin("graphs.families:cluster", "dense groups of about 20 nodes", HUGE),
        "band": _builtin("graphs.families:band", "each node joined to its next neighbours", HUGE),
        "random": _builtin("graphs.families:random", "independent edges",
            "Gilbert (1959), Ann. Math. Statist. 30:1141"),
        "edge_list": _builtin("graphs.subgraph:edge_list",
            "a connected part of the network in a file",
            "Van den Bulcke et al. (2006), BMC Bioinformatics 7:43"),
    },
    "defect": {
        "batch": _builtin("simulation.defects:batch",
            "a shift and a scale per batch and gene", COMBAT),
        "drift": _builtin("simulation.defects:drift", "a linear trend along the rows",
            "Leek et al. (2010), Nat. Rev. Genet. 11:733"),
        "lognormal": _builtin("simulation.defects:lognormal", "log-normal margins", NONPARANORMAL),
        "heavy_tails": _builtin("simulation.defects:heavy_tails", "multivariate t samples",
            "Finegold and Drton (2011), Ann. Appl. Stat. 5:1057"),
        "outliers": _builtin("simulation.defects:outliers", "gross errors in single cells",
            "Alqallaf, Van Aelst, Yohai and Zamar (2009), Ann. Statist. 37:311"),
        "counts": _builtin("simulation.defects:counts",
            "Poisson log-normal counts with unequal library sizes",
            "Aitchison and Ho (1989), Biometrika 76:643"),
        "smooth_signal": _builtin("simulation.defects:smooth_signal",
            "a signal that is smooth along the rows, under independent noise",
            "Rasmussen and Williams (2006), Gaussian Processes for Machine Learning"),
    },
    "transform": {
        "none": _builtin("transforms.basic:unchanged", "the data as they are", OURS),
        "rescale": _builtin("transforms.basic:rescale", "times a constant, as a control", OURS),
        "bernstein": _builtin("transforms.smoothing:bernstein",
            "Bernstein smoothing along the samples", BERNSTEIN, sound=False),
        "szasz": _builtin("transforms.smoothing:szasz",
            "Szász smoothing along the samples", SZASZ, sound=False),
        "bbh": _builtin("transforms.smoothing:bbh",
            "BBH smoothing along the samples", BBH, sound=False),
        "mkz": _builtin("transforms.smoothing:mkz",
            "MKZ smoothing along the samples", MKZ, sound=False),
        "fourier": _builtin("transforms.smoothing:fourier",
            "low-pass filter along the samples",
            "Bloomfield (2000), Fourier Analysis of Time Series", sound=False),
        "bernstein_cdf": _builtin("transforms.cdf:bernstein_cdf",
            "normal scores of a Bernstein-smoothed distribution function", SMOOTH_CDF),
        "szasz_cdf": _builtin("transforms.cdf:szasz_cdf",
            "normal scores of a Szász-smoothed distribution function", f"{SZASZ}; {SMOOTH_CDF}"),
        "bbh_cdf": _builtin("transforms.cdf:bbh_cdf",
            "normal scores of a BBH-smoothed distribution function", f"{BBH}; {SMOOTH_CDF}"),
        "mkz_cdf": _builtin("transforms.cdf:mkz_cdf",
            "normal scores of an MKZ-smoothed distribution function", f"{MKZ}; {SMOOTH_CDF}"),
        "nonparanormal": _builtin("transforms.basic:nonparanormal",
            "normal scores of the ranks", NONPARANORMAL),
        "auto_normal": _builtin("transforms.margins:auto_normal",
            "normal scores, but only where the data are clearly not Gaussian", NONPARANORMAL),
        "skeptic": _builtin("transforms.basic:skeptic",
            "estimate from Kendall's or Spearman's rank correlation",
            "Liu, Han, Yuan, Lafferty and Wasserman (2012), Ann. Statist. 40:2293"),
        "log": _builtin("transforms.basic:log", "the logarithm",
            "Box and Cox (1964), JRSS B 26:211", sound=False),
        "log_cpm": _builtin("transforms.basic:log_cpm", "log counts per million",
            "Law, Chen, Shi and Smyth (2014), Genome Biol. 15:R29", sound=False),
        "adjust": _builtin("transforms.adjust:adjust",
            "residuals from known batches and covariates",
            "Frisch and Waugh (1933), Econometrica 1:387"),
    },
    "estimator": {
        "bayes": _builtin("estimators.bayes.estimator:bayes",
            "edge probabilities from a hierarchical model (recommended)", OURS, "posterior"),
        "mb": _builtin("estimators.neighbourhood:mb", "neighbourhood selection by the lasso",
            "Meinshausen and Bühlmann (2006), Ann. Statist. 34:1436", "penalised"),
        "adaptive_lasso": _builtin("estimators.neighbourhood:adaptive_lasso",
            "neighbourhood selection by the adaptive lasso",
            "Zou (2006), JASA 101:1418", "penalised"),
        "elastic_net": _builtin("estimators.neighbourhood:elastic_net",
            "neighbourhood selection by the elastic net",
            "Zou and Hastie (2005), JRSS B 67:301", "penalised"),
        "glasso": _builtin("estimators.glasso:glasso", "the graphical lasso",
            "Friedman, Hastie and Tibshirani (2008), Biostatistics 9:432", "penalised"),
        "correlation": _builtin("estimators.threshold:thresholded_correlation",
            "thresholded correlation, as a baseline",
            "Butte et al. (2000), PNAS 97:12182", "penalised"),
    },
    "selector": {
        "fdr": _builtin("selection.posterior:false_discovery_rate",
            "the most edges within a Bayesian false discovery rate",
            "Newton, Noueiry, Sarkar and Ahlquist (2004), Biostatistics 5:155", "posterior"),
        "best_f": _builtin("selection.posterior:best_f", "the edges that maximise expected F",
            "Ye, Chai, Lee and Chieu (2012), ICML", "posterior"),
        "ric": _builtin("selection.ric:ric", "the rotation information criterion", HUGE,
            "penalised"),
        "ric_2016": _builtin("selection.ric:ric_2016",
            "the rotation criterion of huge 1.2.7, for the paper's study only", HUGE,
            "penalised", sound=False),
        "stars": _builtin("selection.stars:stars", "stability under subsampling",
            "Liu, Roeder and Wasserman (2010), NeurIPS 23", "penalised"),
        "ebic": _builtin("selection.ebic:ebic", "the extended Bayesian information criterion",
            "Foygel and Drton (2010), NeurIPS 23", "penalised"),
    },
    "scorer": {
        "edges": _builtin("scoring.scorers:edges", "the chosen edges against the true graph",
            "Matthews (1975), Biochim. Biophys. Acta 405:442"),
        "ranking": _builtin("scoring.scorers:ranking",
            "the whole ranking of edges against the true graph",
            "Davis and Goadrich (2006), ICML"),
        "calibration": _builtin("scoring.scorers:calibration",
            "how often edges of each probability are true",
            "Murphy and Winkler (1977), JRSS C 26:41"),
        "shuffled_edges": _builtin("scoring.scorers:shuffled_edges",
            "the paper's Eq. 18 against the relabelled true graph", OURS),
        "shuffled_rates": _builtin("scoring.scorers:shuffled_rates",
            "precision from rates, against the relabelled true graph", HUGE),
    },
}
# fmt: on
