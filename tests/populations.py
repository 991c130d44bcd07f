"""Seeded, synthetic samples of a population whose groups are of very different sizes. The benchmarks use them too."""

from itertools import product

import numpy as np
import polars as pl

import fairquality as fq
from support import REGISTER

SEXES = {"F": 0.5, "M": 0.5}
RACES = dict(zip("ABCDEFG", [0.57, 0.19, 0.13, 0.067, 0.03, 0.01, 0.003], strict=True))
CELLS = list(product(SEXES, RACES))
SHARES = np.array([SEXES[sex] * RACES[race] for sex, race in CELLS])


def drawn(random, people, ratios, rate=0.3):
    """Counts for so many people in each cell. `ratios` scales the decisions of a sex or a race, as {"sex F": 0.7}."""
    rows = []
    for (sex, race), size in zip(CELLS, people, strict=True):
        scale = ratios.get(f"sex {sex}", 1) * ratios.get(f"race {race}", 1)
        hit, alarm = 0.8 * scale, 0.2 * rate / (1 - rate) * scale  # unscaled, decisions are as common as labels
        chances = [rate * hit, rate * (1 - hit), (1 - rate) * alarm, (1 - rate) * (1 - alarm)]
        counts = random.multinomial(size, chances)
        rows += [(sex, race, y, p, n) for (y, p), n in zip(product([1, 0], [1, 0]), counts.tolist(), strict=True)]
    return pl.DataFrame(rows, schema=["sex", "race", "y", "p", "n"], orient="row")


def audited(table, **keys):
    keys = {"sensitive": ["sex", "race"], "label": "y", "prediction": "p", "count": "n"} | keys
    return fq.audit(table, plugins=REGISTER, **keys)


def verdicts(trials, rows, ratios=None, **keys):
    for seed in range(trials):
        random = np.random.default_rng([seed, rows])
        yield audited(drawn(random, random.multinomial(rows, SHARES), ratios or {}, **keys)).verdict


def settled_by_advice(trials, rows, ratios=None):
    """For each inconclusive audit that advises rows: whether it is decided once they are added."""
    for seed in range(trials):
        random = np.random.default_rng([seed, rows])
        table = drawn(random, random.multinomial(rows, SHARES), ratios or {})
        audit, more = audited(table), np.zeros(len(CELLS), dtype=int)
        advised = [r for r in audit.results if r.effect == "inconclusive" and r.details.get("rows_needed")]
        for result, need in [(each, need) for each in advised for need in each.details["rows_needed"]]:
            wanted = dict(zip(result.by, need["key"], strict=True))
            fits = [wanted.get("sex", sex) == sex and wanted.get("race", race) == race for sex, race in CELLS]
            # A row counts towards every request that it fits.
            short = max(0, need["rows"] - more[fits].sum())
            more += random.multinomial(short, SHARES * fits / (SHARES * fits).sum())
        if advised and audit.verdict == "inconclusive":
            yield audited(pl.concat([table, drawn(random, more, ratios or {})])).verdict != "inconclusive"
