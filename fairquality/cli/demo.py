"""A seeded, synthetic hiring table with planted faults. No row describes a real person."""

import numpy as np
import polars as pl

CATALOG = {
    "title": "Hiring audit (synthetic data)",
    "include": ["default"],
    "data": {
        "sensitive": ["gender", "age"],
        "label": "qualified",
        "prediction": "score >= 0.5",
        "score": "score",
        "columns": {"gender": {"values": ["Female", "Male", "Non-binary"]}, "age": {"bins": [30, 55]}},
    },
    "checks": [
        {
            "id": "experience-by-age",
            "measure": "attribute_completeness",
            "column": "experience",
            "by": "age",
            "max": 0.05,
        },
        {
            "id": "experience-fits-age",
            "measure": "semantic_consistency",
            "rule": "experience <= age - 14",
            "min": 1,
        },
    ],
}


def table(rows: int = 6000) -> pl.DataFrame:
    random = np.random.default_rng(7)
    gender = random.choice(["Female", "Male", "Non-binary"], rows, p=[0.44, 0.55, 0.01])
    age = random.triangular(19, 30, 67, rows).astype(int)
    skill = random.normal(size=rows)
    # Planted: equally skilled women score lower.
    merit = skill + random.normal(0, 0.5, rows) - 0.6 * (gender == "Female") - 0.2
    experience = (random.uniform(0, 0.8, rows) * (age - 18)).round()
    # Planted: a few impossible careers, and gaps in the records of older applicants.
    experience[random.choice(rows, 25, replace=False)] = 60
    experience[random.random(rows) < np.where(age >= 55, 0.3, 0.01)] = np.nan
    frame = pl.DataFrame(
        {
            "gender": gender,
            "age": age,
            "region": random.choice(["North", "South", "East", "West"], rows),
            "experience": experience,
            "score": (1 / (1 + np.exp(-2 * merit))).round(3),
            "qualified": skill > 0.2,
        }
    )
    # Planted: no older non-binary applicant.
    return frame.filter((pl.col("gender") != "Non-binary") | (pl.col("age") < 55))
