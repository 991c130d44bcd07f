"""How alike are the records? These use the numeric features of a seeded sample of complete records."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality.declarations import about, all_of, single_records

ROWS = 5000
ABOUT: dict[str, Any] = about() | {
    "better": None,
    "method": f"Take a seeded sample of up to {ROWS:,} records' numeric features.",
}


@dataclass(frozen=True)
class Features(fq.Need):
    centred: fq.Floats
    """Without the columns that do not vary."""
    rows: tk.Rows

    @classmethod
    async def gather(cls, table: fq.Table) -> Self:
        single_records(table)
        numbers = [f"NUMBER({column})" for column in table.features if column.kind == "number"]
        if not numbers:
            raise fq.Lacks("numeric features")
        [everyone] = await table.count("TRUE")
        x = (await table.sample(numbers, rows=ROWS, where=all_of(f"{n} IS NOT NULL" for n in numbers))).to_numpy(float)
        x = x[:, (x != x[:1]).any(axis=0)]
        if not x.size:
            raise fq.Undefined("The numeric features do not vary among the complete records.")
        return cls(x - x.mean(axis=0), tk.Rows(used=len(x), left_out=everyone - len(x)))

    @property
    def standardised(self) -> fq.Floats:
        return np.asarray(self.centred / self.centred.std(axis=0))

    def describe(self, found: fq.Value) -> fq.Value:
        return replace(found, rows=self.rows)


def _eigenvalues(x: fq.Floats) -> fq.Floats:
    return np.asarray(np.linalg.eigvalsh(x.T @ x / len(x)).clip(min=0)[::-1])


@fq.measure(**{**ABOUT, "misleads": "It rises with the size of the sample."})
def sample_similarity(features: Features, *, eps: Annotated[float, Field(gt=0)] = 0.5) -> fq.Value:
    """One less the clusters for each record. Records within `eps` standard deviations of each other share a cluster."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    tree = KDTree(np.unique(features.standardised, axis=0))
    pairs = tree.query_pairs(eps, output_type="ndarray")
    clusters, _ = connected_components(
        coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), (tree.n, tree.n)), directed=False
    )
    return fq.Value.ratio(int(clusters), len(features.centred), complement=True)


@fq.measure(**ABOUT)
def sample_tightness(features: Features) -> float:
    """The spread of the eigenvalues of XᵀX / n, with X's columns centred and its rows scaled to length 1."""
    lengths = np.linalg.norm(features.centred, axis=1, keepdims=True)
    return float(np.ptp(_eigenvalues(features.centred / np.where(lengths > 0, lengths, 1))))


@fq.measure(**ABOUT)
def sample_independency(features: Features) -> fq.Value:
    """The principal components that hold 95% of the standardised features' variance, for each feature."""
    variances = _eigenvalues(features.standardised)
    return fq.Value.ratio(int(np.searchsorted(np.cumsum(variances), 0.95 * variances.sum())) + 1, len(variances))
