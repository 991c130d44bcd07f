"""Python as people write it."""

import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx
from sklearn.metrics import mean_absolute_error

import fairquality as fq
from support import selected, values

TABLE = selected(A=(300, 600), B=(100, 400), C=(1, 3)).with_columns(y=pl.int_range(pl.len()) % 2).to_pandas()
AUDIT = fq.audit(TABLE, sensitive="g", label="y", prediction="p")
FORMS = {
    "series": lambda cells: cells,
    "numpy": lambda cells: cells.to_numpy(),
    "column vector": lambda cells: cells.to_numpy()[:, None],
    "list": list,
    "polars": pl.from_pandas,
    "arrow": pa.array,
    "categorical": pd.Categorical,
}


def figures(audit):
    return [(r.id, r.verdict, r.value, r.interval) for r in audit.results if r.synthesis and r.uses]


@pytest.mark.parametrize("form", FORMS)
def test_arrays_with_or_without_a_table(form, tmp_path):
    g, y, p = (FORMS[form](TABLE[name]) for name in "gyp")
    TABLE.to_csv(path := tmp_path / "t.csv", index=False)
    audits = [fq.audit(sensitive=g, label=y, prediction=p)]
    audits += [fq.audit(table, sensitive="g", label=y, prediction=p) for table in (TABLE, pl.from_pandas(TABLE), path)]
    assert list(map(figures, audits)) == [figures(AUDIT)] * 4


def test_several_groups_keep_their_names_and_two_series_may_share_one():
    for groups in (
        TABLE[["g", "y"]],
        {"g": TABLE.g, "y": list(TABLE.y)},
        [TABLE.g, TABLE.y],
        pd.MultiIndex.from_frame(TABLE[["g", "y"]]),
    ):
        found = fq.audit(sensitive=groups, label=TABLE.y, prediction=TABLE.p.rename("y"))
        assert [result.by for result in found["impact-ratio"]] == [("g",), ("y",), ("g", "y")]
        assert found["impact-ratio"][0].value == AUDIT["impact-ratio"][0].value


def test_lengths_and_indexes_must_agree():
    with pytest.raises(fq.InputError, match="`prediction` has 5, the table has 1,003"):
        fq.audit(TABLE, sensitive="g", prediction=TABLE.p.to_numpy()[:5])
    for table, groups in ((TABLE, "g"), (None, TABLE.g)):
        with pytest.raises(fq.InputError, match=r"indexes of .* disagree"):
            fq.audit(table, sensitive=groups, prediction=TABLE.p.sort_values())
    with pytest.raises(fq.InputError, match=r"\[:, 1\]"):
        fq.audit(TABLE, sensitive="g", score=np.zeros((len(TABLE), 2)))


def test_any_arrow_stream():
    class Stream:
        def __arrow_c_stream__(self, requested_schema=None):
            return pa.table(TABLE).__arrow_c_stream__(requested_schema)

    for table in (Stream(), pa.table(TABLE).to_reader(100)):
        assert figures(fq.audit(table, sensitive="g", label="y", prediction="p")) == figures(AUDIT)


def test_results_by_id_groups_and_flat_metrics():
    assert [result.value for result in AUDIT["impact-ratio"]] == [0.5]
    with pytest.raises(KeyError, match="Did you mean 'impact-ratio'"):
        AUDIT["impact_ratio"]
    rows = AUDIT.groups().query("id == 'impact-ratio'")
    assert rows[["group", "count", "n"]].to_numpy().tolist() == [["A", 300, 600], ["B", 100, 400], ["C", 1, 3]]
    flat = AUDIT.metrics()
    assert (flat["impact-ratio/g/value"], flat["impact-ratio/g/group/B"], flat["passed"]) == (0.5, 0.25, 0)
    assert "impact-ratio/g/group/C" not in flat
    assert all(re.fullmatch(r"[\w/-]+", name) and isinstance(value, float) for name, value in flat.items())


def test_an_audit_can_be_pickled():
    again = pickle.loads(pickle.dumps(AUDIT))
    assert (again, again.render("html")) == (AUDIT, AUDIT.render("html"))


def test_a_regression_is_audited_like_a_classifier_and_the_error_says_how():
    random = np.random.default_rng(0)
    g, price = random.choice(["A", "B"], 4000), random.lognormal(12, 0.3, 4000)
    guess = price + random.normal(size=4000) * np.where(g == "A", 1e4, 2e4)
    with pytest.raises(fq.InputError, match="regression: give --outcome label --score"):
        fq.audit(sensitive=g, label=price, prediction=guess)
    found = fq.audit(sensitive=g, outcome=price, score=guess)
    expected = {name: mean_absolute_error(price[g == name], guess[g == name]) for name in "AB"}
    assert (found.verdict, values(found["error-ratio"][0])) == ("fail", approx(expected))
    assert fq.audit(sensitive=g, outcome=price, score=price + random.normal(size=4000) * 1e4).verdict == "pass"
    biased = fq.audit(
        sensitive=g, outcome=price, score=price + np.where(g == "A", 1e3, -1e3) + random.normal(size=4000)
    )
    assert "mean signed error differs" in fq.Report(biased).findings[0].headline
    assert fq.audit(sensitive=g, outcome=price).verdict == "inconclusive"
