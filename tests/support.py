"""Short ways to build a table and run one check on it."""

from pathlib import Path

import polars as pl

import fairquality as fq

ROOT = Path(__file__).parent.parent
REGISTER = fq.Register()
COMPAS = {
    "label": "two_year_recid",
    "prediction": "decile_score >= 5",
    "where": "days_b_screening_arrest between -30 and 30",
}
DATA_KEYS = {
    *(
        "where",
        "sensitive",
        "label",
        "prediction",
        "favourable",
        "score",
        "unit",
        "derive",
        "count",
        "weight",
        "missing",
        "columns",
    ),
    *("impossible", "read", "plugins", "tables", "as_of", "failures", "baseline", "ignore"),
}


def audit(table, measure, params=(), **keys):
    """Keys of the `data` section go there, and the rest, with `params`, into the check."""
    data = {"plugins": REGISTER} | {key: keys.pop(key) for key in DATA_KEYS & set(keys)}
    return fq.audit(table, {"checks": [{"measure": measure, **keys, **dict(params)}]}, **data)


def one(table, measure, **keys):
    """The check's result, without those of the declarations."""
    results = audit(table, measure, **keys).results
    [result] = [result for result in results if result.id == results[0].id]
    return result


def selected(**groups):
    """A table with columns g and p, from each group's (selected, people)."""
    rows = [(name, int(index < k)) for name, (k, n) in groups.items() for index in range(n)]
    return pl.DataFrame(rows, schema=["g", "p"], orient="row")


def gap(table, measure="independence", **keys):
    return one(table, measure, **{"by": "g", "prediction": "p"} | keys)


def values(result):
    return {" / ".join(group.key): group.value for group in result.groups}
