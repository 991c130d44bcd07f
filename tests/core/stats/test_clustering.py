"""Several rows for one person."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import fairquality as fq
from support import audit, gap, one


def panel(people=200, visits=12, seed=0, rates=(0.5, 0.4)):
    """Each person has a chance of their own, which is mostly near 0 or 1."""
    random = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), visits)
    rate = np.array(rates)[np.arange(people) % 2]
    chance = random.beta(rate * 0.3, (1 - rate) * 0.3)[person]
    return pl.DataFrame(
        {
            "customer_id": person,
            "g": np.array(["A", "B"])[person % 2],
            "month": np.tile(np.arange(visits), people),
            "p": random.random(len(person)) < chance,
            "y": random.random(len(person)) < chance,
            "x": 10 * chance + random.normal(size=len(person)),
        }
    )


PANEL = panel()


def test_the_effective_size_is_that_of_the_cluster_robust_variance():
    table = PANEL.sample(fraction=0.6, seed=0)
    a, b = table.filter(g="A").group_by("customer_id").agg(pl.sum("p"), pl.len()).to_numpy()[:, 1:].T
    p, people = a.sum() / b.sum(), len(a)
    variance = people / (people - 1) * ((a - p * b) ** 2).sum() / b.sum() ** 2
    unsure = stats.norm.ppf(0.975) / stats.t.ppf(0.975, b.sum() ** 2 / (b**2).sum() - 1)
    group = gap(table, unit="customer_id").groups[0]
    assert (group.value, group.n, group.effective_n) == approx((p, b.sum(), p * (1 - p) / variance * unsure**2))


@pytest.mark.parametrize(
    "name",
    [
        "customer_id",
        "PatientID",
        "id",
        "Employee No",
        "subject",
        "userid",
        "patient_nbr",
        "NHS Number",
        "Employee Name",
        "USUBJID",
        "Loan Ref",
    ],
)
def test_an_evident_unit_is_used_and_the_audit_says_so(name):
    table = PANEL.rename({"customer_id": name}).sort("month")
    found = audit(table, "independence", by="g", prediction="p")
    assert dict(found.data.unit) == {"column": name, "people": 200, "is_guessed": True, "placeholders": ()}
    assert found.results[0].interval == gap(table, unit=name).interval != gap(table, unit="none").interval
    assert f"200, by {name}" in found.render("html")


@pytest.mark.parametrize(
    "column",
    [
        pl.int_range(pl.len()).alias("id"),
        (pl.int_range(pl.len()) % 49).alias("store_id"),
        (pl.col("g") == "A").cast(int).alias("sex_id"),
        (pl.col("customer_id") % 8).alias("region_id"),
        pl.col("customer_id").alias("income"),
        pl.col("customer_id").alias("branch_id"),
        pl.col("customer_id").alias("number_of_customers"),
    ],
    ids=str,
)
def test_other_columns_are_not_taken_for_units(column):
    assert audit(PANEL.select("g", "p", column), "independence", by="g", prediction="p").data.unit is None


def test_repeats_are_found_in_a_large_table_in_any_order():
    table = panel(250_000, 2).sort("month")
    assert audit(table, "independence", by="g", prediction="p").data.unit.people == 250_000


def test_spellings_and_blanks_do_not_split_a_person_or_join_strangers():
    odd = pl.col("month") % 2 == 1
    name = pl.format("c{}", "customer_id")
    untidy = PANEL.with_columns(
        g=pl.when(odd).then(pl.col("g").str.to_lowercase()).otherwise("g"),
        customer_id=pl.when(odd).then(name.str.to_uppercase() + " ").otherwise(name),
    )
    assert gap(untidy).interval == approx(gap(PANEL).interval)
    is_blank, alone = pl.col("customer_id") < 100, pl.int_range(pl.len()) + 1000
    blanks, strangers = (
        PANEL.with_columns(customer_id=pl.when(is_blank).then(each).otherwise("customer_id")) for each in (None, alone)
    )
    assert gap(blanks).interval == approx(gap(strangers).interval)


def test_people_with_one_outcome_count_once_each():
    assert [g.effective_n for g in gap(PANEL.with_columns(p=pl.col("g") == "A")).groups] == approx([100, 100])


KINDS = {
    "independence": {},
    "separation_tpr": {},
    "f1_parity": {},
    "auc_parity": {},
    "mean_parity": {},
    "median_parity": {},
    "semantic_consistency": {"rule": "x > 5"},
}


@pytest.mark.parametrize("measure", KINDS)
def test_equal_groups_are_seldom_told_apart(measure):
    trials = pl.concat(panel(80, seed=seed, rates=(0.4, 0.4)).with_columns(trial=seed) for seed in range(120))
    keys = {"by": "g", "label": "y", "prediction": "p", "score": "x", "within": "trial", **KINDS[measure]}
    results = audit(trials, measure, unit="customer_id", columns={"trial": {"type": "category"}}, **keys).results[:-1]
    # The intervals of the gaps are corrected for the number of trials, and the groups' own are not.
    groups = [group for result in results for group in result.groups]
    truth = np.mean([group.value for group in groups])
    assert np.mean([group.interval[0] <= truth <= group.interval[1] for group in groups]) >= 0.93


def test_strata_and_the_search_allow_for_a_person_who_is_in_many_cells():
    table = panel(60, rates=(0.4, 0.4), seed=5)
    adjusted = audit(table, "independence", by="g", prediction="p", within="month").results[-1]
    assert adjusted.interval == approx(gap(table).interval, abs=0.01)
    keys = {"by": ["g", "month"], "prediction": "p"}
    tables = [panel(60, 20, seed, rates=(0.4, 0.4)) for seed in range(20)]
    naive, robust = (
        sum(one(t, "worst_subgroup", unit=unit, **keys).interval[0] > 0 for t in tables) for unit in ("none", None)
    )
    assert (naive > 3, robust <= 1) == (True, True)


@pytest.mark.parametrize("placeholder", ["N/A", "UNKNOWN", "0", "99999"])
def test_a_placeholder_is_nobody(placeholder):
    is_lost, name = pl.int_range(pl.len()) % 7 == 0, (pl.col("customer_id") + 1).cast(str)
    blank, coded = (
        PANEL.with_columns(customer_id=pl.when(is_lost).then(pl.lit(each)).otherwise(name))
        for each in (None, placeholder)
    )
    assert gap(coded).interval == gap(blank).interval != gap(blank, unit="none").interval


def test_a_made_up_id_and_other_peoples_ids_do_not_hide_the_unit():
    name = pl.col("customer_id")
    table = PANEL.with_columns(
        customer_id=pl.when(name < 8).then(pl.lit("TBD")).otherwise(name.cast(str)),
        user_id=pl.int_range(pl.len()) % 7,
        manager_employee_id=name % 6,
    )
    for each in (table, table.rename({"customer_id": "id"})):
        assert audit(each, "independence", by="g", prediction="p").data.unit.people == 193


def test_an_id_of_people_who_never_repeat_ends_the_guess():
    table = PANEL.rename({"customer_id": "file_id"}).with_row_index("applicant_id")
    assert audit(table, "independence", by="g", prediction="p").data.unit is None


def test_a_misspelt_or_empty_unit_is_an_error():
    with pytest.raises(fq.InputError, match="names nobody"):
        gap(PANEL.with_columns(none_given=pl.lit(None, pl.String)), unit="none_given")
    with pytest.raises(fq.InputError, match="Did you mean 'customer_id'"):
        gap(PANEL, unit="customer")


def test_many_rows_of_one_person_are_withheld():
    is_alone = pl.col("customer_id") == 0
    table = PANEL.with_columns(
        g=pl.when(is_alone).then(pl.lit("C")).otherwise("g"), x=pl.when(is_alone).then(777).otherwise("x")
    )
    checks = [{"measure": "mean_parity"}, {"measure": "worst_subgroup", "rate": "mean_parity", "by": ["g", "month"]}]
    found = fq.audit(table, {"checks": checks}, sensitive="g", score="x")
    assert [group.units for group in found.results[0].groups] == [99, 100, 1]
    assert "777" not in found.render("csv")
