"""Finds the column whose equal values are one person: the one that was named, or else one that plainly is."""

from collections.abc import Sequence

from fairquality.basics.text import named_like
from fairquality.needs.table import Table
from fairquality.query.dataset import Dataset
from fairquality.query.model import Product, Sum
from fairquality.query.plan import together
from fairquality.results.model import Group, Key, Unit

_IDS = "u?u?id|guid|key|no|nr|num(ber)?|ref(erence)?|identifier|code"
_PEOPLE = (
    "person|people|individual|customer|cust|client|patient|pat|user|member|employee|emp|worker|staff|applicant|"
    "candidate|student|pupil|subject|participant|respondent|borrower|claimant|defendant|driver|household|account"
)
_PERSONAL = "ssn|mrn|nino|e?mail|username|pid|pidp|eid|(personal|kunden|patienten)(nummer|nr)"
_ALL_ROWS = 200_000
"""In a larger table, repeats are looked for among as many of the values as make about so many rows."""
_FEW_UNITS = 20
_SLIPS = 0.1
"""One person's rows may disagree on a group a tenth as often as strangers' do, since people age and clerks slip."""


def unit_cell(dataset: Dataset, column: str) -> str:
    return dataset.view.cell("value" if dataset.engine.storage[column] == "integer" else "key", column)


async def unit_of(table: Table) -> Unit | None:
    dataset = table.dataset.whole
    if not dataset.units:
        found = await _named(dataset, dataset.unit) if dataset.unit else await _evident(dataset)
        dataset.units.append(found)
    return dataset.units[0]


async def _named(dataset: Dataset, column: str) -> Unit:
    cell = unit_cell(dataset, column)
    [people] = await dataset.query([], [Product(Sum())], f"{cell} IS NOT NULL", unit=cell)
    return Unit(column=column, people=round(people.item()), is_guessed=False)


async def _evident(dataset: Dataset) -> Unit | None:
    """It is named like an ID, its values repeat, and a group stays the same within it. Of several, the widest."""
    columns = [] if dataset.data.unit or dataset.count else _candidates(dataset)
    if not columns:
        return None
    [records] = await dataset.query([], [Sum()])
    if dataset.units:  # another check has got here first
        return dataset.units[0]
    repeating = [column for column in columns if dataset.has_repeats(column, max(1, records.item() // _ALL_ROWS))]
    pairs = [(column, group) for column in repeating for group in dataset.compared_by]
    found = await together(_if_steady(dataset, column, group) for column, group in pairs)
    return min(filter(None, found), key=lambda unit: unit.people, default=None)


def _candidates(dataset: Dataset) -> list[str]:
    view = dataset.view
    taken = {
        *dataset.compared_by,
        *dataset.roles.values(),
        *(c for each in dataset.outcomes.values() for c in each.reads),
    }
    return [
        name
        for name in view.columns
        if _is_named_like_an_id(name) and name not in taken and view.engine.storage[name] not in ("boolean", "date")
    ]


def _is_named_like_an_id(name: str) -> bool:
    is_only_a_person = (
        named_like(name.lower(), _PEOPLE) and name.isalpha() and name in (name.lower(), name.title(), name.upper())
    )
    is_numbered_person = (
        named_like(name, _PEOPLE) and named_like(name, _IDS) and not name.lower().startswith(("num", "no_"))
    )
    return is_only_a_person or is_numbered_person or named_like(name, f"u?u?id|guid|({_PEOPLE})_?({_IDS})|{_PERSONAL}")


async def _if_steady(dataset: Dataset, column: str, group_column: str) -> Unit | None:
    """Counts the pairs of rows that share a value, and those of them that share a group too."""
    cell, group = unit_cell(dataset, column), dataset.view.cell("key", group_column)
    known, values = f"{cell} IS NOT NULL AND {group} IS NOT NULL", [Product(Sum(), Sum()), Product(Sum())]
    (squares, units), (_, agreeing, _), (_, sizes) = await together(
        [
            dataset.query([], values, known, unit=cell),
            dataset.query([group], values, known, unit=cell),
            dataset.query([group], [Sum()], known),
        ]
    )
    rows = float(sizes.sum())
    pairs, disagreeing = squares.item() - rows, squares.item() - float(agreeing.sum())
    by_chance = 1 - float(((sizes / max(rows, 1)) ** 2).sum())
    # A few values are more likely codes of departments or regions, unless the name speaks of people.
    least = len(sizes) + 1 if named_like(column, f"({_PEOPLE})_?({_IDS})?") else max(_FEW_UNITS, len(sizes) + 1)
    if pairs > 0 and units.item() >= least and disagreeing < _SLIPS * by_chance * pairs:
        return (await _named(dataset, column)).model_copy(update={"is_guessed": True})
    return None


async def with_units(table: Table, groups: Sequence[Group]) -> Sequence[Group]:
    """With the people in each group, so that twelve rows of one person are not taken for a group that can be shown."""
    unit = await unit_of(table) if table.by and groups else None
    if unit is None or any(len(group.key) != len(table.by) for group in groups):
        return groups

    def fixed(group: Group) -> dict[str, str]:
        """A search leaves some columns open."""
        return {column: value for column, value in zip(table.by, group.key, strict=True) if value != "*"}

    crossings = list(dict.fromkeys(tuple(fixed(group)) for group in groups))
    found = await together(_people(table.grouped_by(by), unit_cell(table.dataset, unit.column)) for by in crossings)
    people = dict(zip(crossings, found, strict=True))
    return [g.model_copy(update={"units": people[tuple(fixed(g))].get(tuple(fixed(g).values()))}) for g in groups]


async def _people(table: Table, cell: str) -> dict[Key, int]:
    rows, nameless = table.dataset.people(f"{cell} IS NOT NULL"), table.dataset.people(f"{cell} IS NULL")
    named, others = await together(
        [table.tally_units(cell, [Product(rows)]), table.tally_bound(table.by, [], [nameless])]
    )
    people = named.total(named.sums[0]) + others.total(others.sums[0])
    return dict(zip(named.keys, map(round, people.tolist()), strict=True))
