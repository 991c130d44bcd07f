"""What counts as positive and as negative. It stops an audit whose outcome is not what the user meant."""

import re
from collections import Counter
from typing import Any

from fairquality.basics.errors import InputError, listed, located
from fairquality.basics.text import LIKELY_MISSING, fold, tidy
from fairquality.needs.grouping import FEW
from fairquality.needs.table import Table
from fairquality.query.binding import Mention
from fairquality.query.dataset import Dataset, Definition
from fairquality.query.model import Query, Sum, TooManyGroups
from fairquality.query.parsing import literal, quoted
from fairquality.query.plan import together
from fairquality.results.model import Outcome, Side

_MANY = 2 * FEW
_COMMON = 5
"""A value that so many people share says nothing about one of them."""
_REFUSALS = r"(?i)^(n|0|no[nt]?|nein|un.+|dis.+|neg.*|rej.*|den.*|decl.*|refus.*|fail.*|bad|abgelehnt)\b"


async def outcome(table: Table, role: str, place: str | None) -> Outcome | None:
    dataset = table.dataset
    definition = dataset.outcomes.get(role)
    if definition is None:
        return None
    with located(place):
        if definition.sql is None:
            classes = await table.tally(by=[str(definition.column)])
            names = tuple(name for [name] in classes.keys)
            return Outcome(definition=definition.text, classes=names, left_out=classes.ungrouped)
        mentions = (_check_mention(dataset, role, mention) for mention in definition.mentions)
        found, *_ = await together([_sides(table, role, definition), *mentions])
    return found


async def _sides(table: Table, role: str, definition: Definition) -> Outcome:
    dataset = table.dataset
    # A pattern is for searching free text, whose cells are nobody's business.
    mentioned = {mention.column for mention in definition.mentions if not mention.is_pattern}
    column = definition.column or (mentioned.pop() if len(mentioned) == 1 else None)
    truth = dataset.bind(str(definition.sql))
    sides, by_value = await together([_people(dataset, [truth]), _people_by_value(dataset, column, truth)])
    if definition.column:
        unreadable = f"{dataset.view.cell('filled', definition.column)} AND {truth} IS NULL"
        is_dirty = any(side is None and text is not None for side, text in by_value)
        if is_dirty or (not by_value and (await dataset.query([], [Sum(unreadable)]))[0].item()):
            raise await _not_two_valued(table, role, definition.column)
    is_nameable = _are_nameable({text: people for (_, text), people in by_value.items() if text is not None})

    def side(which: bool) -> Side:
        values = sorted({tidy(text) for its, text in by_value if its is which and text is not None})
        return Side(rows=sides.get((which,), 0), values=tuple(values) if is_nameable else ())

    return Outcome(
        definition=definition.text, positive=side(True), negative=side(False), left_out=sides.get((None,), 0)
    )


async def _people(dataset: Dataset, keys: list[str]) -> dict[tuple[Any, ...], int]:
    *values, people = (series.to_list() for series in await dataset.query(keys, [dataset.people()]))
    return {key: round(count) for key, count in zip(zip(*values, strict=True), people, strict=True) if count}


async def _people_by_value(dataset: Dataset, column: str | None, *keys: str) -> dict[tuple[Any, ...], int]:
    """By the keys and the column's text. It is empty if the column has many values."""
    if column is None:
        return {}
    text = dataset.view.cell("text", column)
    # The first rows can prove that there are many, which spares counting them all.
    if dataset.engine.rows([text], dataset.chosen, 1000)[0].n_unique() > _MANY:
        return {}
    try:
        found = await _people(dataset, [*keys, text])
    except TooManyGroups:
        return {}
    return found if len({key[-1] for key in found}) <= _MANY else {}


def _are_nameable(people: dict[str, int]) -> bool:
    """Whether the values are the names of outcomes, and not what was written about somebody."""
    totals: Counter[str] = Counter()
    for text, count in people.items():
        totals[fold(text)] += count
    rare = [text for text, count in totals.items() if count < _COMMON and text not in LIKELY_MISSING]
    are_words = len(totals) <= _COMMON and all(re.fullmatch(r"[^\W\d_]{1,20}|-?\d", text) for text in rare)
    return len(totals) <= FEW and (not rare or are_words)


async def _values(dataset: Dataset, column: str) -> list[str]:
    """The column's values, the commonest first, if they can be named."""
    people = {text: n for [text], n in (await _people_by_value(dataset, column)).items() if text is not None}
    return sorted(people, key=lambda text: (-people[text], text)) if _are_nameable(people) else []


async def _not_two_valued(table: Table, role: str, column: str) -> InputError:
    values = await _values(table.dataset, column)
    regression = ""
    if table.column(column).kind == "number" and not 0 < len(values) <= 2:
        truth, predicted = (column, "PREDICTED") if role == "label" else ("TRUE", column)
        regression = (
            f" If it is a number to be predicted, audit it as a regression: give --outcome {truth} --score {predicted} "
            "(in Python, outcome= and score=) in place of the label and the prediction."
        )
    return InputError(
        f"The {role} column '{column}' holds {listed(values, FEW) or 'other values'}, not just 0/1, true/false, "
        f"yes/no or Y/N. Say what is positive with a condition, such as {await _example(table, column, values)}. "
        f"Declare codes for missing values under `missing`, or ask for `{role}: {{classes: ...}}`.{regression}"
    )


async def _example(table: Table, column: str, values: list[str]) -> str:
    """A condition that is true for some rows and false for others."""
    name = quoted(column)
    if table.column(column).kind == "number":
        low, mean, high = await table.select(*(f"{function}(NUMBER({name}))" for function in ("MIN", "AVG", "MAX")))
        if len(values) == 2 and low != high:
            return f"{name} = {low:g} or {name} = {high:g}"
        for digits in range(1, 16):
            if mean is not None and low < (threshold := float(f"{mean:.{digits}g}")) <= high:
                return f"{name} >= {threshold:.15g}"
    likely = [value for value in values if value not in LIKELY_MISSING and not re.match(_REFUSALS, value)]
    return f"{name} = {literal(likely[0].strip() if likely else 'VALUE')}"


async def _check_mention(dataset: Dataset, role: str, mention: Mention) -> None:
    """A typo must not pass as "nobody was selected"."""
    declared = dataset.view.declared(mention.column).values
    if fold(mention.text) in map(fold, declared):
        return
    if (await dataset.query([], [Sum(mention.sql)]))[0].item():
        return
    if (await Query(dataset.engine, (), (Sum(mention.sql),), None))[0].item():
        return  # `where` has left it out
    values = await _values(dataset, mention.column)
    found = f"The values found are {listed(values, FEW)}. " if values else ""
    raise InputError(
        f"The {role} names '{mention.text}', which no row of '{mention.column}' has. {found}"
        "If it is right, declare it with the column's other `values`."
    )
