"""How often each kind of estimate's 95% interval holds the truth, on seeded synthetic people."""

import numpy as np
import polars as pl
from sklearn.metrics import log_loss, mean_squared_error

import fairquality as fq
from harness import target

METRICS = [fq.metric(log_loss, of="score"), fq.metric(mean_squared_error, of="score")]
KINDS = {
    "separation_tpr": {},
    "f1_parity": {},
    "mcc_parity": {},
    "balanced_accuracy_parity": {},
    "auc_parity": {},
    "calibration_parity": {},
    "mean_parity": {"outcome": "pay"},
    "median_parity": {"outcome": "pay"},
    "log_loss": {},
    "mean_squared_error": {"outcome": "label"},
}
SETTINGS = {"20 rows": (20, 1), "100 rows": (100, 1), "1,000 rows": (1000, 1), "50 people of 12 rows": (50, 12)}
DATA = {"label": "label", "prediction": "score >= 0.5", "score": "score", "columns": {"group": {"type": "category"}}}


def people(groups: int, size: int, visits: int, seed: int) -> pl.DataFrame:
    """Four fifths of the variance of skill, of the model's error and of log pay is between people."""
    random, person = np.random.default_rng(seed), np.repeat(np.arange(groups * size), visits)
    skill, error, wage = 0.8**0.5 * random.normal(size=(3, groups * size))[:, person] + 0.2**0.5 * random.normal(
        size=(3, len(person))
    )
    score = (1 / (1 + np.exp(0.6 - 1.5 * skill - error))).clip(0.01, 0.99).round(2)
    pay = np.exp(10 + 0.5 * wage).round(-1)
    return pl.DataFrame({"group": person // size, "person": person, "label": skill > 0.5, "score": score, "pay": pay})


def groups_of(measure: str, table: pl.DataFrame, unit: str) -> tuple[fq.Group, ...]:
    check = {"measure": measure, "by": "group", **KINDS[measure]}
    return fq.audit(table, {"checks": [check]}, unit=unit, plugins=METRICS, **DATA).results[0].groups


def coverage(measure: str, size: int, visits: int, truth: float) -> float:
    batches = 2 if measure in (entry.name for entry in METRICS) else 10
    tables = (people(200, size, visits, seed) for seed in range(1, batches + 1))
    found = (group for table in tables for group in groups_of(measure, table, "person" if visits > 1 else "none"))
    return 100 * np.mean([group.interval[0] <= truth <= group.interval[1] for group in found if group.interval])


def false_verdicts(unit: str | None, audits: int = 400) -> float:
    """The share of audits that pass or fail where the true gap is exactly at its limit."""
    wrong, person = 0, np.repeat(np.arange(400), 12)
    for seed in range(audits):
        random, rate = np.random.default_rng(seed), np.where(np.arange(400) % 2, 0.4, 0.5)
        chance = random.beta(0.3 * rate, 0.3 * (1 - rate))[person]
        table = {"customer_id": person, "g": person % 2, "p": random.random(len(person)) < chance}
        check = {"measure": "independence", "by": "g", "max": 0.1}
        wrong += fq.audit(table, {"checks": [check]}, prediction="p", unit=unit).verdict != "inconclusive"
    return 100 * wrong / audits


def run() -> None:
    print(f"\n| Estimate | {' | '.join(SETTINGS)} |\n|---|{'--:|' * len(SETTINGS)}")
    population, least = people(1, 2_000_000, 1, seed=0), 100.0
    for measure in KINDS:
        [everyone] = groups_of(measure, population, "none")
        held = [coverage(measure, size, visits, everyone.value) for size, visits in SETTINGS.values()]
        least = min(least, *held)
        print(f"| `{measure}` | {' | '.join(f'{share:.1f}' for share in held)} |", flush=True)
    target("the lowest coverage, in per cent", least, at_least=93)
    print(f"With `unit: none`, {false_verdicts('none'):.1f}% of the verdicts at the limit are false.")
    target("the per cent of false verdicts with the unit guessed", false_verdicts(None), at_most=7)
