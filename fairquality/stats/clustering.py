"""Several rows for one person say less than as many people would. A design effect is by how much.

For a mean Σa / Σb over K people, each with sums a and b, the variance is K / (K − 1) × Σ (a − mean × b)² / (Σb)². The
effect is that over the same with rows in place of people, and it allows for the variance itself being unsure.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from fairquality.needs.table import Table
from fairquality.needs.tally import Floats, distinct_rows, divide
from fairquality.needs.units import unit_cell, unit_of
from fairquality.query.model import Product
from fairquality.query.parsing import both
from fairquality.query.plan import together
from fairquality.stats.bounds import ALPHA, deviate
from fairquality.stats.strata import adjusted
from fairquality.stats.totals import Totals, Trait


async def design_effects(
    table: Table, totals: Totals, *, are_cells: bool = False, as_copies: bool = False
) -> dict[str | None, Floats]:
    """For each part, by group. It is empty if each row is a person. Cells are groups that will be pooled.

    With `as_copies`, the effect is what it would be if each person's rows were all the same.
    """
    unit = await unit_of(table)
    if unit is None:
        return {}
    table.used.add("unit")
    cell, distinct = unit_cell(table.dataset, unit), list(dict.fromkeys(chain(*totals.traits.values())))
    found = await together(_effects(table, cell, trait, are_cells) for trait in distinct)
    of_trait = dict(zip(distinct, found, strict=True))
    return {name: _largest([of_trait[trait] for trait in traits], as_copies) for name, traits in totals.traits.items()}


async def adjusted_for_strata(table: Table, pooled: Totals, by_stratum: Table, cells: Totals) -> Totals:
    """A person's rows may lie in several strata, so the design effects are those of the pooled rows."""
    strata, effects = len(by_stratum.by) - len(table.by), await design_effects(table, pooled)
    if not (effects and any(part.is_in_units for part in cells.parts.values())):
        return adjusted(cells, strata).loosened(effects)
    # Once the strata's own levels are taken out, what is left may be all that a person's rows have in common.
    # So each person counts once: first within each cell, and then across them.
    copies = await design_effects(table, pooled, as_copies=True)
    loose = cells.loosened(await design_effects(by_stratum, cells, as_copies=True))
    _, group = distinct_rows(cells.codes[:, strata:])
    further = {}
    for name, part in cells.parts.items():
        so_far = divide(np.bincount(group, loose.parts[name].rows[2]), np.bincount(group, part.rows[2]))
        further[name] = np.fmax(1, np.maximum(copies[name], effects[name]) / so_far)
    return adjusted(loose, strata).loosened(further)


def _largest(effects: Sequence[tuple[Floats, Floats]], as_copies: bool) -> Floats:
    """Where no trait varies, nothing shows that a person's rows differ at all, so they count as one."""
    seen, at_most = (np.fmax.reduce(side) for side in zip(*effects, strict=True))
    return np.asarray(np.fmax(1, np.where(np.isnan(seen) | as_copies, at_most, seen)))


async def _effects(table: Table, unit: str, trait: Trait, are_cells: bool) -> tuple[Floats, Floats]:
    """By group: the design effect, or NaN where the trait does not vary; and what it would be if rows were copies."""
    from scipy.special import stdtrit

    people, w, x = table.dataset.people, trait.weight or "1.0", f"({trait.value})"
    has_unit = both(trait.among, f"{unit} IS NOT NULL")
    a, b = people(has_unit, f"{w} * {x}"), people(has_unit, w)
    terms = [f"{w} * {w} * {x} * {x}", f"{w} * {w} * {x}", f"{w} * {w}", None, f"{w} * {x}", w]
    of_units, of_rows = await together(
        [
            table.tally_units(unit, [Product(a, a), Product(a, b), Product(b, b), Product(b)]),
            table.tally_bound(table.by, [f"{unit} IS NULL"], [people(trait.among, term) for term in terms]),
        ]
    )
    *rows, total, weight = map(of_rows.total, of_rows.sums)
    # A row that names nobody is a person of its own.
    nameless = [of_rows.total(sums * of_rows.split[0].to_numpy()) for sums in of_rows.sums[:4]]
    *persons, count = np.array(list(map(of_units.total, of_units.sums))) + nameless
    mean = divide(total, weight)
    plain, clustered = (aa - 2 * mean * ab + mean**2 * bb for aa, ab, bb, *_ in (rows, persons))
    varies = (plain > 1e-9 * rows[0]) & (count > 1)
    effect = np.where(varies, divide(clustered * count, plain * (count - 1)), np.nan)
    if not are_cells:
        freedom = np.fmax(divide(weight**2, persons[2]) - 1, 1)
        effect *= (stdtrit(freedom, ALPHA / 2) / deviate(ALPHA)) ** 2
    return np.minimum(effect, divide(weight**2, rows[2])), divide(persons[2], rows[2])
