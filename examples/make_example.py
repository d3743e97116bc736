"""Write the simulated example: python examples/make_example.py [FOLDER]"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from bernstein_ggm import simulate

GENES, SAMPLES = 60, 40


def write_example(folder: Path) -> None:
    """Log expression from a network of three hubs, measured in two batches."""
    simulation = simulate("hub", p=GENES, n=SAMPLES, strength=0.9, seed=1)
    rng = np.random.default_rng(1)
    genes = np.array([f"gene{i + 1:02}" for i in range(GENES)])
    samples = [f"sample{i + 1:02}" for i in range(SAMPLES)]
    batch = np.arange(SAMPLES) % 2
    values = rng.uniform(6, 12, GENES) + simulation.data + rng.normal(0, 1, (2, GENES))[batch]
    table = pd.DataFrame(values.T, pd.Index(genes, name="gene"), samples)
    table.round(3).to_csv(folder / "expression.csv")
    sheet = pd.DataFrame({"sample": samples, "batch": np.array(["A", "B"])[batch]})
    sheet.to_csv(folder / "samples.csv", index=False)
    source, target = np.nonzero(np.triu(simulation.adjacency.toarray()))
    edges = pd.DataFrame({"source": genes[source], "target": genes[target]})
    edges.to_csv(folder / "true_edges.csv", index=False)


if __name__ == "__main__":
    write_example(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
