"""F1 by group with intervals, from a file to HTML, against a bootstrap."""

from harness import HERE, compare, ours, script, target
from tables import people_file


def run() -> None:
    table = people_file(100_000)
    commands = {
        "fairquality": ours("audit", table, "-c", HERE / "catalogs" / "f1.yaml", "-o", "report.html"),
        "Fairlearn's MetricFrame, 1,000 resamples": script("with_metricframe", table),
    }
    us, fairlearn = compare("F1 by group, 100,000 Parquet rows", commands).values()
    target("the speed-up over MetricFrame", fairlearn.seconds / us.seconds, at_least=100)
