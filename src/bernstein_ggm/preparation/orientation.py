"""Whether genes are in rows or in columns, from labels and never from the shape."""

import re
from collections.abc import Collection, Sequence

from bernstein_ggm.io.labels import GENE_TITLE, SAMPLE_TITLE, plain
from bernstein_ggm.io.table import Columns, GenesIn
from bernstein_ggm.preparation.matching import match_samples, name_column

_GENE_ID = re.compile(
    r"ENS[A-Z]*[GTP]\d{6,}.*|.+_(at|st)|ILMN_\d+|A_\d+_P\d+|AT[1-5CM]G\d{5}.*|FBgn\d+|WBGene\d+"
    r"|Y[A-P][LR]\d{3}[WC].*|[NX][MR]_\d+.*|(gene|probe|protein|transcript)[-_. ]?\d+",
    re.IGNORECASE,
)
_COMMON_GENE = re.compile(
    r"ACTB|GAPDH|TP53|MYC|EGFR|BRCA[12]|PTEN|KRAS|B2M|HPRT1?|VIM|STAT\d|RP[LS]\d+A?|ZNF\d+"
    r"|SLC\d+A\d+|COL\d+A\d|MAPK\d+|CDKN\d[A-D]|CXCL\d+",
    re.IGNORECASE,
)
_SAMPLE_ID = re.compile(
    r"(GSM|[SED]R[RXS]|SAM[NED]A?)\d{4,}.*|(TCGA|GTEX)[-.].+|.+\.(cel|bam|sam|cram|fastq)(\.gz)?"
    r"|(sample|patient|subject|donor)[-_. ]?\d+.*",
    re.IGNORECASE,
)
_GENE_LIKE = re.compile(r"G[-_.]?\d+", re.IGNORECASE)
_SAMPLE_LIKE = re.compile(
    r"S[-_.]?\d+|(.*[-_. ])?(ctrl|control|treated|trt|wt|ko|tumou?r|normal|rep)([-_. \d].*)?",
    re.IGNORECASE,
)
_PROOF, _HINT = 2, 1


def proven_orientation(
    rows: Sequence[str],
    columns: Sequence[str],
    corner: str,
    sheet: Columns | None,
    wanted_genes: Collection[str] | None,
) -> tuple[GenesIn, str] | None:
    """One proof or two hints, with nothing against them. Returns the evidence too.

    The title above the row names is only a hint: transposing a table leaves it in place.
    """
    votes: list[tuple[GenesIn, int, str]] = []
    axes: list[tuple[Sequence[str], GenesIn, GenesIn]] = [
        (rows, "rows", "columns"),
        (columns, "columns", "rows"),
    ]
    for names, here, across in axes:
        if _most_match(_GENE_ID, names) or sum(map(bool, map(_COMMON_GENE.fullmatch, names))) > 2:
            votes.append((here, _PROOF, f"the {here} are named like genes"))
        if _most_match(_SAMPLE_ID, names):
            votes.append((across, _PROOF, f"the {here} are named like samples"))
        if {"chr", "chromosome"} & (titles := set(map(plain, names))) and "start" in titles:
            votes.append((across, _PROOF, f"there are {here} of genome positions"))
        if sheet and _sheet_names_most(names, sheet):
            votes.append((across, _PROOF, f"the sample sheet names the {here}"))
        if wanted_genes and 2 * len(set(wanted_genes) & set(names)) > len(wanted_genes):
            votes.append((here, _PROOF, f"the gene list names the {here}"))
        if _most_match(_GENE_LIKE, names):
            votes.append((here, _HINT, f"the {here} are named like genes"))
        if _most_match(_SAMPLE_LIKE, names):
            votes.append((across, _HINT, f"the {here} are named like samples"))
    proofs = [vote for vote in votes if vote[1] == _PROOF]
    if GENE_TITLE.fullmatch(plain(corner)):
        votes.append(("rows", _HINT, f"the row names are titled {corner!r}"))
    elif SAMPLE_TITLE.fullmatch(plain(corner)):
        votes.append(("columns", _HINT, f"the row names are titled {corner!r}"))
    votes = proofs or votes
    if len({vote[0] for vote in votes}) != 1 or sum(vote[1] for vote in votes) < _PROOF:
        return None
    return votes[0][0], " and ".join(vote[2] for vote in votes[: 1 if proofs else 2])


def _sheet_names_most(names: Sequence[str], sheet: Columns) -> bool:
    if len(names) >= 2 * max(map(len, sheet.values())):
        return False
    rows = match_samples(names, sheet[name_column(names, sheet)])
    return 2 * sum(row is not None for row in rows) > len(names)


def _most_match(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    some = names[:: 1 + len(names) // 2000]
    return 2 * sum(pattern.fullmatch(name) is not None for name in some) > len(some)
