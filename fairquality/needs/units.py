"""Finds the column whose equal values are one person: the one that was named, or else one that plainly is."""

import re
from collections import Counter
from collections.abc import Sequence

from fairquality.basics.errors import InputError
from fairquality.basics.text import LIKELY_MISSING, fold, named_like, words_of
from fairquality.needs.table import Table
from fairquality.query.dataset import Dataset
from fairquality.query.model import Facet, Product, Sum
from fairquality.query.parsing import literal
from fairquality.query.plan import together
from fairquality.results.model import Group, Key, Unit

_IDS = "u?u?id|guid|key|no|nr|nbr|num(ber)?|ref(erence)?|identifier"
_PEOPLE = (
    "person(nel)?|people|individual|customer|cust|client|patient|pat|user|member|employee|empl?|worker|staff|payroll|"
    "applicant|candidate|student|pupil|subject|u?subj|participant|respondent|borrower|claimant|defendant|driver|"
    "household|account|badge|nhs|personal|kunden|patienten"
)
_PERSONAL = "ssn|mrn|nino|e?mail|username|fullname|pidp?|eid|pernr"
_THINGS = (
    "branch|store|shop|site|office|region|area|district|state|country|city|zip|dept|department|division|team|manager|"
    "supervisor|company|school|hospital|job|role|product|category|type|group|batch|of|count"
)
_NUMBERS_FOR_NOBODY = ("0", "-1", *("9" * digits for digits in range(3, 11)))
_ALL_ROWS = 200_000
"""In a larger table, repeats are looked for among as many of the values as make about so many rows."""
_FEW_UNITS = 20
_SLIPS = 0.1
"""One person's rows may disagree on a group a tenth as often as strangers' do, since people age and clerks slip."""


def unit_cell(dataset: Dataset, unit: Unit) -> str:
    facet: Facet = "value" if dataset.engine.storage[unit.column] == "integer" else "key"
    return dataset.view.cell(facet, unit.column, without=unit.placeholders)


async def unit_of(table: Table) -> Unit | None:
    dataset = table.dataset.whole
    if not dataset.units:
        found = await _as_unit(dataset, dataset.unit) if dataset.unit else await _evident(dataset)
        if found and not found.people:
            raise InputError(f"The unit column '{found.column}' names nobody: all of its cells are missing.")
        dataset.units.append(found)
    return dataset.units[0]


async def _as_unit(dataset: Dataset, column: str) -> Unit:
    unit = Unit(column=column, people=0, is_guessed=not dataset.unit, placeholders=await _placeholders(dataset, column))
    cell = unit_cell(dataset, unit)
    [people] = await dataset.query([], [Product(Sum())], f"{cell} IS NOT NULL", unit=cell)
    return unit.model_copy(update={"people": round(people.item())})


async def _placeholders(dataset: Dataset, column: str) -> tuple[str, ...]:
    """Words for missing, and numbers such as 0 or 9999 if their rows are of several groups."""
    cell, words = dataset.view.cell("key", column), set(map(fold, LIKELY_MISSING))
    likely = f"CASE WHEN {cell} IN ({', '.join(map(literal, sorted({*words, *_NUMBERS_FOR_NOBODY})))}) THEN {cell} END"
    keys = [[likely], *([likely, _group_cell(dataset, group)] for group in dataset.compared_by)]
    (present, _), *by_group = await together(dataset.query(each, [Sum()]) for each in keys)
    groups = [Counter(values.filter(groups.is_not_null())) for values, groups, _ in by_group]
    return tuple(sorted(v for v in present.drop_nulls() if v in words or (groups and all(n[v] > 1 for n in groups))))


def _group_cell(dataset: Dataset, column: str) -> str:
    return dataset.view.cell("key", column, without=LIKELY_MISSING)


async def _evident(dataset: Dataset) -> Unit | None:
    """It is named like an ID, its values repeat, and groups stay the same within it. Of several, the widest."""
    columns = [] if dataset.data.unit or dataset.count else _candidates(dataset)
    if not columns:
        return None
    [records] = await dataset.query([], [Sum()])
    if dataset.units:  # another check has got here first
        return dataset.units[0]
    repeating = [column for column in columns if dataset.has_repeats(column, max(1, records.item() // _ALL_ROWS))]
    found = list(filter(None, await together(_if_steady(dataset, column) for column in repeating)))
    personal = [unit for unit in found if _names_people(unit.column)]
    is_each_row_a_person = any(_names_people(column) and column not in repeating for column in columns)
    return min(personal if personal or is_each_row_a_person else found, key=lambda unit: unit.people, default=None)


def _candidates(dataset: Dataset) -> list[str]:
    outcomes = (column for definition in dataset.outcomes.values() for column in definition.reads)
    taken, storage = {*dataset.compared_by, *dataset.roles.values(), *outcomes}, dataset.engine.storage
    free = (name for name in dataset.view.columns if name not in taken and storage[name] not in ("boolean", "date"))
    return [name for name in free if _names_people(name) or _names_an_id(name)]


def _names_people(name: str) -> bool:
    pattern = f"({_PEOPLE})s?({_IDS}|nummer|code|name)?|{_PERSONAL}"
    words = words_of(name)
    return any(re.fullmatch(pattern, "".join(words[start:])) for start in range(len(words))) and not named_like(
        name, _THINGS
    )


def _names_an_id(name: str) -> bool:
    words = words_of(name)
    is_id = bool(words) and (
        re.fullmatch(_IDS, words[-1]) or words[0] == "id" or words == ["name"] or re.fullmatch("[A-Z]{2,}ID", name)
    )
    return bool(is_id) and not named_like(name, _THINGS)


async def _if_steady(dataset: Dataset, column: str) -> Unit | None:
    """A person's age or department may change, so one steady group will do. Any other ID needs all of them."""
    unit, is_personal = await _as_unit(dataset, column), _names_people(column)
    groups = [group for group in dataset.compared_by if is_personal or not dataset.view.declared(group).bins]
    steady = await together(_is_steady(dataset, unit, group) for group in groups or dataset.compared_by)
    if is_personal:
        return unit if any(steady) else None
    # A few values are more likely codes than people.
    return unit if steady and all(steady) and unit.people >= _FEW_UNITS else None


async def _is_steady(dataset: Dataset, unit: Unit, column: str) -> bool:
    """Counts the pairs of rows that share a unit, and those of them that share a group too."""
    cell, group = unit_cell(dataset, unit), _group_cell(dataset, column)
    known, squared = f"{cell} IS NOT NULL AND {group} IS NOT NULL", [Product(Sum(), Sum()), Product(Sum())]
    (squares, units), (_, agreeing, units_by_group), (_, sizes) = await together(
        [
            dataset.query([], squared, known, unit=cell),
            dataset.query([group], squared, known, unit=cell),
            dataset.query([group], [Sum()], known),
        ]
    )
    rows = float(sizes.sum())
    pairs, disagreeing = squares.item() - rows, squares.item() - float(agreeing.sum())
    by_chance = 1 - float(((sizes / max(rows, 1)) ** 2).sum())
    if pairs <= 0 or unit.people <= len(sizes):
        return False
    # One made-up ID that many people share has most of the pairs, so the units that are split are counted too.
    split, least_repeating = float(units_by_group.sum()) - units.item(), (rows - units.item()) ** 2 / pairs
    return bool(min(disagreeing / pairs, split / least_repeating) <= _SLIPS * by_chance)


async def with_units(table: Table, groups: Sequence[Group]) -> Sequence[Group]:
    """With the people in each group, so that twelve rows of one person are not taken for a group that can be shown."""
    unit = await unit_of(table) if table.by and groups else None
    if unit is None or any(len(group.key) != len(table.by) for group in groups):
        return groups

    def fixed(group: Group) -> dict[str, str]:
        """A search leaves some columns open."""
        return {column: value for column, value in zip(table.by, group.key, strict=True) if value != "*"}

    crossings = list(dict.fromkeys(tuple(fixed(group)) for group in groups))
    found = await together(_people(table.grouped_by(by), unit_cell(table.dataset, unit)) for by in crossings)
    people = dict(zip(crossings, found, strict=True))
    return [g.model_copy(update={"units": people[tuple(fixed(g))].get(tuple(fixed(g).values()))}) for g in groups]


async def _people(table: Table, cell: str) -> dict[Key, int]:
    rows, nameless = table.dataset.people(f"{cell} IS NOT NULL"), table.dataset.people(f"{cell} IS NULL")
    named, others = await together(
        [table.tally_units(cell, [Product(rows)]), table.tally_bound(table.by, [], [nameless])]
    )
    people = named.total(named.sums[0]) + others.total(others.sums[0])
    return dict(zip(named.keys, map(round, people.tolist()), strict=True))
