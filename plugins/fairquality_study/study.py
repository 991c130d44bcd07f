"""Does low maximum completeness go with unfairness, or only with the noise of small groups?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk

METRICS = (
    "independence",
    "separation_tpr",
    "separation_fpr",
    "sufficiency_ppv",
    "sufficiency_npv",
    "accuracy_equality",
)
SYNTHESES = ("kmeans", "dbscan", "minmax", "range")
BANDS = {"high": "Completeness under 0.33", "low": "Completeness over 0.66"}


@dataclass(frozen=True)
class Attribute:
    audit: str
    column: str
    completeness: float
    risk: str
    groups: int
    gaps: dict[tuple[str, str], tuple[float, float]]
    """By metric and synthesis: the gap, and its level by chance."""


def attributes(audits: Sequence[fq.Audit]) -> list[Attribute]:
    """Each sensitive column that has a maximum completeness and a metric. The gaps come from its groups' rates."""
    register, found = fq.Register(), []
    for audit in audits:
        results = {(r.measure, r.by): r for r in reversed(audit.results) if not (r.within or r.table)}
        for (measure, by), result in reversed(results.items()):
            if measure == "max_completeness" and len(by) == 1 and result.value is not None:
                gaps = {
                    (metric, name): pair
                    for metric in METRICS
                    if (metric, by) in results
                    for name, pair in _gaps(results[metric, by], register)
                }
                risk, groups = result.details["risk"], len(result.groups)
                found += [Attribute(audit.title, by[0], result.value, risk, groups, gaps)] if gaps else []
    return found


def _gaps(result: fq.Result, register: fq.Register) -> Iterator[tuple[str, tuple[float, float]]]:
    groups = [g for g in result.groups if g.value is not None and not g.excluded]
    if len(groups) > 1:
        p, n = np.array([(g.value, g.effective_n or g.n) for g in groups], dtype=float).T
        rates = fq.Rates([g.key for g in groups], p, n, n)
        draws = list(rates.alike(200, np.random.default_rng(0)))
        for name in SYNTHESES:
            seen, *drawn = (fq.Value.of(register.syntheses[name](each)).value or 0 for each in (rates, *draws))
            yield name, (seen, float(np.mean(drawn)))


def correlations(found: Sequence[Attribute], metric: str, synthesis: str = "range") -> list[float | None]:
    """Spearman's ρ between completeness and the gap, its level by chance, and the gap less that level."""
    from scipy.stats import spearmanr

    rows = [(a.completeness, *a.gaps[metric, synthesis]) for a in found if (metric, synthesis) in a.gaps]
    if len(rows) < 3:
        return [None] * 3
    x, seen, chance = np.array(rows).T
    return [
        float(spearmanr(x, y).statistic) if np.ptp(x) and np.ptp(y) else None for y in (seen, chance, seen - chance)
    ]


def _boxes(found: Sequence[Attribute], metric: str, synthesis: str) -> fq.Dots:
    dots = []
    for risk, band in BANDS.items():
        pairs = [a.gaps[metric, synthesis] for a in found if a.risk == risk and (metric, synthesis) in a.gaps]
        for name, values in zip((band, "the same, by chance"), zip(*pairs, strict=True), strict=False):
            low, first, median, third, high = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist()
            note = tk.wording.counted(len(values), "attribute") if name == band else ""
            dots.append(fq.Dot(name=name, value=median, box=(first, third), interval=(low, high), note=note))
    return fq.Dots(title=f"{metric}, by {synthesis}", items=tuple(dots), axis=(0, 1))


def _shown(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.2f}"


def page_of(audits: Sequence[fq.Audit]) -> fq.Page:
    found = attributes(audits)
    if not found:
        raise fq.InputError(
            "No audit has `max_completeness` and a fairness metric for one column. "
            "Audit with the default catalog, and a prediction or --baseline."
        )
    seen, chance, excess = correlations(found, "independence")
    conclusion = (
        f"Over {len(found)} attributes, the rank correlation between maximum completeness and the gap in decisions is "
        f"{_shown(seen)}. Chance alone would give {_shown(chance)}, "
        f"and for the gap beyond chance it is {_shown(excess)}."
    )
    rows = (fq.Row(cells=(m, s, *map(_shown, correlations(found, m, s)))) for s in reversed(SYNTHESES) for m in METRICS)
    header = "Metric", "Synthesis", "Gap", "By chance", "Beyond chance"
    each = (
        fq.Row(cells=(a.audit, a.column, str(a.groups), _shown(a.completeness), a.risk, *map(_shown, gap)))
        for a in sorted(found, key=lambda a: a.completeness)
        for gap in [a.gaps.get(("independence", "range"), (None, None))]
    )
    names = "Audit", "Column", "Groups", "Completeness", "Risk", "Gap in decisions", "By chance"
    how = (
        "A box spans the middle half of the attributes, its line all of them, and the dot is the median. "
        "“By chance” is the mean gap if groups of the same sizes were all treated alike. "
        "A column with two values cannot score under 0.5 for completeness, and minmax always gives it 0."
    )
    sections = [
        fq.Section(
            title="Attributes", figures=(fq.Listing(title="The least complete first", header=names, items=tuple(each)),)
        ),
        *(fq.Section(title=s, text=(how,), figures=tuple(_boxes(found, m, s) for m in METRICS)) for s in SYNTHESES[:3]),
        fq.Section(
            title="Correlations",
            figures=(fq.Listing(title="Spearman's ρ with completeness", header=header, items=tuple(rows)),),
        ),
    ]
    return fq.Page(title="Completeness against unfairness", conclusion=conclusion, sections=tuple(sections))
