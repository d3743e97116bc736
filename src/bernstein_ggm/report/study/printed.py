"""The paper's printed values, and whether a run meets them."""

from importlib.resources import files

import pandas as pd

from bernstein_ggm.report.study.results import Results, where

PRINTED_N = 20
PROTOCOLS = ["described", "reconstructed"]
TOLERANCE = 0.05
_CELL = ["table", "measure", "p", "operator"]


def printed_values() -> pd.DataFrame:
    """`value` is missing where the paper prints "Not Computable"."""
    with files("bernstein_ggm").joinpath("data/published.csv").open("rb") as file:
        return pd.read_csv(file)


def compare(results: Results) -> pd.DataFrame:
    """One row per protocol and printed cell that the run covers, with `met`."""
    ours = where(results.means, protocol=PROTOCOLS).dropna(subset="table").astype({"table": int})
    if results.cells[0]["n"] != PRINTED_N:
        ours = ours[:0]
    rows = printed_values().merge(ours.drop_duplicates(["protocol", *_CELL]), on=_CELL)
    allowed = TOLERANCE * rows["value"] + 2 * rows["mcse"].fillna(0)
    close = (rows["mean"] - rows["value"]).abs() <= allowed
    return rows.assign(met=close.where(rows["value"].notna(), rows["undefined"] > 0))


def agreement(compared: pd.DataFrame) -> dict[str, dict[str, int]]:
    """Per protocol, how many printed numbers and "Not Computable" cells there are, and are met."""
    return {
        str(protocol): {
            "numbers": int(rows["value"].notna().sum()),
            "numbers_met": int((rows["met"] & rows["value"].notna()).sum()),
            "blanks": int(rows["value"].isna().sum()),
            "blanks_met": int((rows["met"] & rows["value"].isna()).sum()),
        }
        for protocol, rows in compared.groupby("protocol")
    }
