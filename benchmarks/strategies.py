"""Not a timing: `corrected` against `uncertainty` at the same budget, over the last five days."""

import yaml

from fairquality_collection import simulate
from fairquality_collection.findings import summary
from harness import DATA, HERE, target

ADULT = yaml.safe_load((HERE.parent / "examples" / "adult.yaml").read_bytes())["data"]
TABLES = {
    "fraud.csv.gz": {"sensitive": "gender", "label": "is_fraud", "ignore": ["hour"]},
    "adult.data": ADULT | {"sensitive": "sex"},
}


def run() -> None:
    for name, data in TABLES.items():
        grid = {"alert_rate": [0.01, 0.05, 0.1], "strategy": ["uncertainty", "corrected"], "repeats": 20, "seed": 11}
        for rows in summary(simulate(DATA / name, **data, **grid).table).partition_by("alert_rate"):
            theirs, ours = rows.rows(named=True)
            cells = (f"{ours[k]:.3f} / {theirs[k]:.3f}" for k in ("gap", "worst_fnr", "caught_late", "worst_fpr"))
            print(f"| {name} | {ours['alert_rate']:.0%} | {' | '.join(cells)} |")
            target("the share of the gap", ours["gap"] / theirs["gap"], at_most=0.5)
            target("the ratio of the worst FNRs", ours["worst_fnr"] / theirs["worst_fnr"], at_most=1)
            target("the share caught", ours["caught_late"] / theirs["caught_late"], at_least=0.95)
