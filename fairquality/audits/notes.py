"""What the audit points out about the cells that its checks read."""

from collections.abc import Iterator
from contextlib import suppress

from fairquality.basics.errors import Lacks, listed
from fairquality.basics.text import LIKELY_MISSING, fold
from fairquality.needs.table import Table
from fairquality.query.model import Facet, Query, Sum
from fairquality.query.parsing import literal
from fairquality.query.plan import together

_READ_AS: dict[Facet, str] = {"number": "a number", "date": "a date", "span": "a length of time"}


class Notes:
    """Likely codes for missing, likely misspellings, and cells that cannot be read."""

    def __init__(self, table: Table) -> None:
        self.table, self.dataset = table, table.dataset
        self.unmatched: list[str] = []
        self.found: dict[tuple[str, Facet], str | None] = {}

    @property
    def texts(self) -> tuple[str, ...]:
        return (
            *self.unmatched,
            *filter(None, self.found.values()),
            *self._misspellings(),
            *self._percentages(),
            *self._hidden_rows(),
        )

    async def update(self) -> None:
        engine, view = self.dataset.engine, self.dataset.view
        wanted: dict[tuple[str, Facet], None] = {}
        for cell in (engine.cells[name] for name in list(self.dataset.read_cells) if name in engine.cells):
            if view.is_text(cell.column):
                wanted[cell.column, "text"] = None
            if cell.facet in _READ_AS and (view.is_text(cell.column) or cell.formats):
                wanted[cell.column, cell.facet] = None
        fresh = [key for key in wanted if key not in self.found]
        tasks = (self._codes(column) if facet == "text" else self._unreadable(column, facet) for column, facet in fresh)
        with suppress(Lacks):  # the checks that read such a column say so themselves
            self.found |= zip(fresh, await together(tasks), strict=True)

    async def check_where(self) -> None:
        """A typo there chooses other rows than were meant."""
        mentions = list(dict.fromkeys(self.dataset.mentions))
        found = await together(Query(self.dataset.engine, (), (Sum(each.sql),), None) for each in mentions)
        self.unmatched = [
            f"A condition names '{each.text}', which no row of '{each.column}' has."
            for each, [rows] in zip(mentions, found, strict=True)
            if not rows.item()
        ]

    async def _codes(self, column: str) -> str | None:
        dataset = self.dataset
        text, declared = dataset.view.cell("text", column), set(map(fold, dataset.view.declared(column).values))
        likely = f"{text} IN ({', '.join(literal(code) for code in LIKELY_MISSING if fold(code) not in declared)})"
        if not (await dataset.query([], [dataset.people(likely)]))[0].item():
            return None
        codes, counts = await dataset.query([f"CASE WHEN {likely} THEN {text} END"], [dataset.people()])
        found = sorted(f"'{code}' ({round(count):,})" for code, count in zip(codes, counts, strict=True) if code)
        return (
            f"Column '{column}' holds {listed(found)}, which may mean missing but counted as a value. "
            "If it is missing, declare it under `missing`."
        )

    async def _unreadable(self, column: str, facet: Facet) -> str | None:
        view = self.dataset.view
        dirty = f"{view.cell('filled', column)} AND {view.cell(facet, column)} IS NULL"
        cells = round((await self.dataset.query([], [self.dataset.people(dirty)]))[0].item() or 0)
        return f"In column '{column}', {cells:,} filled cells cannot be read as {_READ_AS[facet]}." if cells else None

    def _misspellings(self) -> Iterator[str]:
        for column, grouping in self.table.groupings.items():
            if pairs := [f"'{rare}' of '{usual}'" for rare, usual in grouping.misspelt.items()]:
                yield (
                    f"Column '{column}' holds a likely misspelling, counted as a group of its own: {listed(pairs)}. "
                    "Mend it in the data."
                )

    def _percentages(self) -> Iterator[str]:
        if columns := [name for name, found in self.dataset.view.spellings.items() if found.get("sign") == "%"]:
            yield f"In {listed(map(repr, columns))}, a cell such as 45% is read as 45."

    def _hidden_rows(self) -> Iterator[str]:
        if self.dataset.engine.read_as.get("row_security"):
            yield "Only the rows that row-level security shows to this role were audited."
