"""python examples/reproduce_study.py DATA_FOLDER OUTPUT_FOLDER

Audits the six public data sets of the maximum-completeness paper, and writes study.html.
The catalogs beside this file credit each one.
"""

import sys
from pathlib import Path

import polars as pl
import yaml

import fairquality as fq
from fairquality_study.study import METRICS, page_of

HERE = Path(__file__).parent
JUVENILE = [
    "V1_sexe",
    "V2_estranger",
    "V3_nacionalitat",
    "V4_nacionalitat_agrupat",
    "V5_edat_fet_agrupat",
    "V8_edat_fet",
]
# Only a fifth of the juvenile records have a risk rating, so that set gets a baseline too.
UNRATED = {
    "where": None,
    "prediction": None,
    "score": None,
    "ignore": ["V56_@R1_resum_risc_global_reverse", "V60_SAVRY_total_score"],
}
STUDY = {
    "compas": ("compas.csv", ["race", "sex", "age_cat"], {}),
    "catalonia": ("catalonia.xlsx", JUVENILE, UNRATED),
    "credit-cards": ("default of credit card clients.csv", ["SEX", "EDUCATION"], {"columns": {}}),
    "adult": ("adult.data", ["education", "race", "sex", "native-country"], {}),
    "german": ("german.csv", ["personal_status", "sex", "foreign_worker"], {"read": {}}),
    "students": ("student-por.csv", ["sex", "age", "Mjob", "Fjob", "Medu", "Fedu"], {"ignore": ["G1", "G2"]}),
}


def audit(folder: Path, name: str) -> fq.Audit:
    file, columns, changes = STUDY[name]
    example, table = yaml.safe_load((HERE / f"{name}.yaml").read_bytes()), folder / file
    if name == "german":
        table = pl.read_csv(table).with_columns(
            sex=pl.when(personal_status="A92").then(pl.lit("F")).otherwise(pl.lit("M"))
        )
    data = example["data"] | changes | {"sensitive": columns}
    checks = [{"measure": m, "by": c, "keep_missing": True} for m in ("max_completeness", *METRICS) for c in columns]
    return fq.audit(
        table, {"title": example["title"], "data": data, "checks": checks}, baseline=not data.get("prediction")
    )


if __name__ == "__main__":
    folder, output = map(Path, sys.argv[1:])
    audits = {name: audit(folder, name) for name in STUDY}
    for name, found in audits.items():
        found.save(output / f"{name}.json")
    page = page_of(list(audits.values()))
    page.save(output / "study.html")
    print(page.conclusion)
