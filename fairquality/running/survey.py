"""What the audit says of the table itself, whatever its checks are. It also stops an audit that would mislead."""

from contextlib import suppress

from fairquality.errors import InputError, Lacks, listed, located
from fairquality.needs.grouping import FEW, looks_like_identifier
from fairquality.needs.table import Table
from fairquality.query.binding import Mention
from fairquality.query.dataset import Dataset, Definition
from fairquality.query.model import Query, Sum
from fairquality.query.parsing import literal, quoted
from fairquality.query.plan import together
from fairquality.results import Outcome, Side
from fairquality.text import LIKELY_MISSING, fold, tidy


async def size(dataset: Dataset) -> tuple[int, int]:
    """The records, and the people that they stand for."""
    faults = {}
    if count := dataset.count:
        faults["count", "a whole number of 0 or more"] = (
            f"NOT COALESCE({count} >= 0 AND {count} = FLOOR({count}), FALSE)"
        )
    if column := dataset.roles.get("weight"):
        filled, weight = dataset.view.cell("filled", column), dataset.view.cell("number", column)
        faults["weight", "a number of 0 or more"] = f"{filled} AND NOT COALESCE({weight} >= 0, FALSE)"
    try:
        answer = await dataset.query([], [Sum(), dataset.people(), *map(Sum, faults.values())])
    except (InputError, Lacks):
        raise
    except Exception as error:
        raise InputError(f"Cannot read {dataset.engine.name} ({type(error).__name__}).") from None
    records, people, *wrong = (round(series.item() or 0) for series in answer)
    for (role, expected), rows in zip(faults, wrong, strict=True):
        if rows:
            raise InputError(
                f"The {role} column '{dataset.roles[role]}' should hold {expected}, but {rows:,} rows do not."
            )
    if not people:
        cause = f" that meet `{dataset.data.where}`" if dataset.data.where else ""
        raise InputError(f"There are no rows{cause} in {dataset.engine.name}.")
    return records, people


async def outcome(table: Table, role: str, place: str | None) -> Outcome | None:
    """Which values count as positive and as negative."""
    dataset = table.dataset
    definition = dataset.outcomes.get(role)
    if definition is None:
        return None
    with located(place):
        if definition.sql is None:
            classes = await table.tally(by=[str(definition.column)])
            names = tuple(name for [name] in classes.keys)
            return Outcome(definition=definition.text, classes=names, left_out=classes.ungrouped)
        found, *_ = await together(
            [
                _sides(dataset, role, definition),
                *(_check_mention(dataset, role, m) for m in definition.mentions),
            ]
        )
    return found


async def _sides(dataset: Dataset, role: str, definition: Definition) -> Outcome:
    mentioned = {mention.column for mention in definition.mentions}
    column = definition.column or (mentioned.pop() if len(mentioned) == 1 else None)
    if column and not definition.column and len(set(dataset.view.peek(column))) > FEW:
        column = None
    keys = [dataset.bind(str(definition.sql)), *([dataset.view.cell("text", column)] if column else [])]
    truths, *texts, counts = (series.to_list() for series in await dataset.query(keys, [dataset.people()]))
    rows = list(zip(truths, texts[0] if texts else [None] * len(truths), counts, strict=True))
    if definition.column and any(truth is None and text is not None for truth, text, _ in rows):
        values = await _values(dataset, definition.column)
        example = f"= {literal(values[0])}" if values and dataset.view.kind(definition.column) != "number" else ">= 1"
        raise InputError(
            f"The {role} column '{definition.column}' holds {listed(values, FEW) or 'many different values'}, not just "
            f"0/1, true/false or yes/no. Say what is positive with a condition, such as {quoted(definition.column)} "
            f"{example}. Declare codes for missing values under `missing`, or ask for `{role}: {{classes: ...}}`."
        )

    def side(which: bool | None) -> Side:
        values = sorted({tidy(text) for truth, text, _ in rows if truth is which and text is not None})
        people = round(sum(count for truth, _, count in rows if truth is which))
        return Side(rows=people, values=tuple(values) if len(rows) <= 2 * FEW else ())

    return Outcome(definition=definition.text, positive=side(True), negative=side(False), left_out=side(None).rows)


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
    raise InputError(
        f"The {role} names '{mention.text}', which no row of '{mention.column}' has. "
        + (f"The values found are {listed(values, FEW)}. " if values else "")
        + "If it is right, list it under the column's `values`."
    )


async def _values(dataset: Dataset, column: str) -> list[str]:
    """The column's values, the commonest first, unless they may be identifiers or measurements."""
    texts, counts = await dataset.query([dataset.view.cell("text", column)], [Sum()])
    found = sorted((-count, text) for text, count in zip(texts, counts, strict=True) if text is not None)
    is_measurement = len(found) > FEW and dataset.view.kind(column) != "text"
    return [] if is_measurement or looks_like_identifier([-n for n, _ in found]) else [text for _, text in found]


class Notes:
    """Points out, in the columns that checks read, likely missing codes and cells that cannot be read."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.found: dict[tuple[str, str], str | None] = {}

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(filter(None, self.found.values()))

    async def update(self) -> None:
        engine = self.dataset.engine
        cells = [engine.cells[name] for name in list(self.dataset.read_cells) if name in engine.cells]
        texts = [cell for cell in cells if engine.storage[cell.column] == "text"]
        wanted = [(cell.column, "codes") for cell in texts]
        wanted += [(cell.column, cell.facet) for cell in texts if cell.facet in ("number", "date")]
        fresh = [key for key in dict.fromkeys(wanted) if key not in self.found]
        tasks = (self._codes(column) if what == "codes" else self._unreadable(column, what) for column, what in fresh)
        with suppress(Lacks):  # the checks that read such a column say so themselves
            self.found |= zip(fresh, await together(tasks), strict=True)

    async def _codes(self, column: str) -> str | None:
        dataset = self.dataset
        text, declared = (
            dataset.view.cell("text", column),
            set(map(fold, dataset.view.declared(column).values)),
        )
        likely = f"{text} IN ({', '.join(literal(code) for code in LIKELY_MISSING if fold(code) not in declared)})"
        if not (await dataset.query([], [dataset.people(likely)]))[0].item():
            return None
        codes, counts = await dataset.query([f"CASE WHEN {likely} THEN {text} END"], [dataset.people()])
        found = sorted(f"'{code}' ({round(count):,})" for code, count in zip(codes, counts, strict=True) if code)
        return (
            f"Column '{column}' holds {listed(found)}, which may mean missing but counted as a value. "
            "If it is missing, declare it under `missing`."
        )

    async def _unreadable(self, column: str, facet: str) -> str | None:
        view = self.dataset.view
        dirty = (
            f"{view.cell('filled', column)} AND {view.cell('number' if facet == 'number' else 'date', column)} IS NULL"
        )
        cells = round((await self.dataset.query([], [self.dataset.people(dirty)]))[0].item() or 0)
        return f"In column '{column}', {cells:,} filled cells cannot be read as a {facet}." if cells else None
