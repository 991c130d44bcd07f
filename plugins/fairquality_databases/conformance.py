"""One suite for all engines: every built-in measure on dirty data, with Polars as the reference.

An engine's author writes a function that stores Polars frames there and audits them, and gives it to `check_engine`.
"""

from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

import fairquality as fq
from fairquality.toolkit import first_difference

AuditThere = Callable[..., fq.Audit]
"""Like `fq.audit`, but it first stores the table, and any `tables`, on the engine."""
ROWS = 240
RULES = [
    '"a.b" / "select" = 0.5 OR "a.b" / ("select" - 2) > 1',
    '"a.b" % 3 = -1 OR ROUND("a.b" / 2) = 3',
    'LENGTH("*") / LENGTH(code) > 0.4',
    r"code ~ '^[A-Z]\d{2}$' OR code ~ '(?i)^(x|é)[a-c-]+\b'",
    r"""code LIKE '%''%' OR code ILIKE 'É_%' OR code = '${env:HOME}\'""",
    "UPPER(TRIM(code)) || 'x' < 'a' AND SUBSTRING(code, 2, 1) <> '1'",
    "typed_date - stored_date > 20 AND moment < '2024-02-20 12:00'",
    "DATE(worded) >= '2024-03-01' OR DATE(stamp) > '2024-03-01 10:45'",
    "amount > 1000 OR comma < 2 OR price = 1.5 OR single = 0.7",
    "CASE WHEN flag THEN big > 9e15 ELSE COALESCE(score, 1) > 0.5 END",
    "TEXT(score) = '0.5' OR TEXT(wide) IN ('12345678', '0.0001') OR TEXT(moment) LIKE '%:30:00' OR TEXT(flag) = 'true'",
    "FLOOR(wide) = CEIL(wide)",
    "paid + 2.20 = 3.30 OR paid < -4 OR paid > '$1,000' OR ROUND(paid, 2) = 1.01",
    "share >= '5%' AND share % 0.1 = 0",
    "serial = big OR serial - big = 1 OR serial % 2 = 1",
    "wait > '5 days' OR clock < '10:00' OR stored_date + wait > typed_date",
    "day_number >= '2024-03-01'",
    'LN("a.b") > 1 OR SQRT("a.b" - 1) = 2 OR EXP("a.b" * 200) < 1 OR POWER("a.b", "select" / 4) > 2',
    "YEAR(typed_date) + MONTH(stamp) + DAY(stored_date) > 2040 OR HOUR(moment) = 12 OR QUARTER(worded) = 2",
    "EXTRACT(ISODOW FROM typed_date) = 5 OR EXTRACT(WEEK FROM stored_date) = 9 OR MINUTE(stamp) = 30",
]
PARAMETERS: dict[str, dict[str, Any]] = {
    "semantic_accuracy": {"table": "test", "column": ["amount", "flag", "code"]},
    "source_credibility": {"column": "site", "trusted": "x"},
    "value_occurrence": {"column": "site", "value": "x", "expected": 100},
    "file_completeness": {"expected": 100},
    "update_frequency": {"column": "stored_date", "every": 7},
    "regulatory_compliance": {"rule": "amount > 40", "regulation": "a policy"},
    "error_parity": {"outcome": "amount"},
    **{name: {"rule": "amount > 40"} for name in ("semantic_consistency", "ml_semantic_consistency")},
    **{name: {"column": "stored_date", "after": "typed_date"} for name in ("update_timeliness", "item_timeliness")},
}
DATA = {
    "sensitive": ["Größe", "age"],
    "label": "label",
    "prediction": "decision = 'Sí'",
    "score": "score",
    "missing": ["?", "-99"],
    "as_of": "2024-04-01",
    "impossible": [{"site": "y", "age": ">=50"}],
    "columns": {
        "id": {"key": True, "references": "test.id"},
        "age": {"type": "integer", "min": 18, "bins": [30, 50]},
        "Größe": {"population": {"女性": 1, "Männlich": 1}},
        "site": {"values": ["x", "y"], "required": True},
        "code": {"pattern": r"(?i)[a-z]\d\d", "unique": True},
        "amount": {"type": "number", "min": 30, "precision": 1},
        "typed_date": {"type": "date", "max_age": 60},
    },
}


def dirty(rows: int = ROWS, seed: int = 0) -> pl.DataFrame:
    """A synthetic table of every type, spelled in every way."""
    random = np.random.default_rng(seed)

    def some(*values: Any, dtype: Any = None) -> pl.Series:
        return pl.Series([values[index] for index in random.integers(0, len(values), rows)], dtype=dtype)

    start = datetime(2024, 2, 20, 11, 30)
    columns = {
        "id": random.integers(0, 2 * rows, rows),
        "Größe": some("女性", " 女性", "Männlich", "Männlich", "MA\u0308NNLICH\xa0", "", " ", None, "NaN", "?"),
        "age": some(17, 25, 30, 45, 50, 70, -99, None),
        "site": some("x", "x", "X", "y", "ｙ"),
        "label": some("yes", "No", "TRUE ", "0", "1.0", "no", None),
        "decision": some("Sí", "SI\u0301", "no", "no", None),
        "score": some(*np.round(np.linspace(0, 1, 21), 2).tolist(), float("nan"), None),
        "chance": some(1.0, 0.5, 0.25),
        "amount": some("41.5", " 7 ", "1,234.5", "−3", "1e3", "1e999", "abc", "inf", "+.5", "", "55", "60.25", None),
        "comma": some("1,5", "1.234,5", "3", "2,25", "x"),
        "code": some("A12", "b34", "A12\n", "o'k", "Éa-b", "xab c", "${env:HOME}\\", "Ã©\x07", "A١٢", None),
        "typed_date": some("13/02/2024", "01/03/2024", "31/02/2024", "2024-03-15", "5/1/2024", "soon", None),
        "worded": some("1 March 2024", "29 Feb 2024", "30 Feb 2024", "3 Marchx 2024", "4-Apr-24"),
        "stamp": some(
            "2024-03-01T10:30:00.25Z", "2024-03-01T10:30:00-01:00", "2024-03-01 11:00 AM", "2024-03-01 25:00"
        ),
        "stored_date": some(date(2024, 1, 5), date(2024, 2, 29), date(2024, 3, 20), None),
        "moment": some(
            start, start + timedelta(hours=1, milliseconds=5), datetime(2024, 1, 1), None
        ).dt.replace_time_zone("UTC"),
        "flag": some(True, False, None),
        "price": some(Decimal("1.50"), Decimal("20.00"), None, dtype=pl.Decimal(10, 2)),
        "single": some(0.7, 0.25, dtype=pl.Float32),
        "big": some(2**53 + 1, 2**53, 5),
        "wide": some(12345678.0, 0.0001, -2.5, float("inf")),
        "paid": some("$1.10", "$1,200.50", "($5.00)", "-$4", "$1.005", "＄７", "€3", "12", None),
        "share": some("5%", "12.3 %", "0.25%", "40%", "0", "0.5", None),
        "serial": some(str(2**53), str(2**53 + 1), str(2**53 + 2), "５", "x"),
        "wait": some(timedelta(days=10), timedelta(hours=3), None),
        "clock": some("9:30", "17:00", "2 days 01:00:00", "late", None),
        "day_number": some("45300", "45400.5", "45500", "2024-01-01", None),
        "a.b": some(1, -7, 5, 6, dtype=pl.Int32),
        "select": some(2, 4),
        "*": some("a", "bb", "é"),
        'x"y`z %s': some(None, dtype=pl.String),
    }
    table = pl.DataFrame(columns)
    return pl.concat([table, table[:5], table.clear(2)])


def differences(audit_there: AuditThere, table: pl.DataFrame, catalog: Any, **keys: Any) -> list[str]:
    """A line for each result that the engine gives otherwise than Polars."""
    theirs, ours = audit_there(table, catalog, **keys), fq.audit(table, catalog, **keys)
    found = [f"{result.id}: {result.reason}" for result in ours.results if result.verdict == "error"]
    pairs: list[Any] = [(ours.data, theirs.data), *zip(ours.results, theirs.results, strict=True)]
    for pair in pairs:
        expected, given = (each.model_dump(exclude={"name", "fingerprint", "read"}) for each in pair)
        if change := first_difference(expected, given):
            found.append(f"{expected.get('id', 'the table')} {expected.get('column') or ''}: {change}")
    return found


def _every_measure() -> list[dict[str, Any]]:
    computed = [e.name for e in fq.Register().measures if e.meta.source != "declared" and e.meta.plugin in _BUILT_IN]
    checks: list[dict[str, Any]] = [{"id": name, "measure": name, **PARAMETERS.get(name, {})} for name in computed]
    checks += [{"measure": "semantic_consistency", "rule": rule} for rule in RULES]
    checks += [
        {"measure": "equalized_odds", "by": "Größe", "within": "site"},
        {"measure": "complete_records", "by": "*"},
    ]
    return checks + [
        {"measure": "gini_balance", "by": name, "keep_missing": True} for name in ("wide", "moment", "price", "*")
    ]


_BUILT_IN = {f"fairquality_{name}" for name in ("collection.entries", "coverage", "fairness", "quality", "search")}
_DERIVED: Mapping[str, Any] = {
    "data": {
        "unit": "id",
        "weight": "chance",
        "label": "label",
        "prediction": "high",
        "score": "score",
        "derive": {
            "high": "score > 0.5",
            "twice": "amount * 2",
            "later": "typed_date + 30",
            "delay": "wait + '1 hour'",
            "place": "CASE WHEN site = 'X' THEN 'North' ELSE code END",
        },
        "columns": {"later": {"bins": ["2024-03-15"]}, "twice": {"min": 0}},
    },
    "checks": [
        {"measure": "f1_parity", "by": "Größe"},
        {"measure": "impact_ratio", "by": "later", "where": "site = 'y'", "prediction": "twice > 100"},
        {"measure": "median_parity", "by": "place", "outcome": "twice"},
        {"measure": "mean_parity", "by": "high", "outcome": "delay", "within": "site"},
        {"measure": "semantic_consistency", "rule": "TEXT(later) LIKE '2024-03%'", "by": "site"},
    ],
}


def check_engine(audit_there: AuditThere) -> None:
    """Raise AssertionError unless the engine gives Polars' results for every measure, condition and kind of column."""
    catalog = {"data": DATA | {"unit": "none"}, "checks": _every_measure()}
    found = differences(audit_there, dirty(), catalog, tables={"test": dirty(80, 1)})
    if found := found + differences(audit_there, dirty(), _DERIVED):
        raise AssertionError("\n".join(["The engine differs from Polars.", *found]))
