"""Rows of which `where` is neither true nor false, since a cell is missing or cannot be read."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from fairquality.needs.table import Table
from fairquality.query.model import Query
from fairquality.query.plan import together
from fairquality.results.model import Result, Rows, Undecided
from fairquality.results.reasons import Reason

Run = Callable[[Table, set[str]], Awaitable[list[Result]]]
"""Runs the checks with these ids on a table."""


async def people(table: Table) -> int:
    dataset = table.dataset
    if not dataset.chosen:
        return 0
    [found] = await Query(dataset.engine, (), (dataset.people(f"({dataset.chosen}) IS NULL"),), dataset.not_empty)
    return round(found.item() or 0)


async def weigh(table: Table, count: int, results: list[Result], run: Run) -> tuple[Undecided, list[Result]]:
    """Their groups and outcomes are known, so a pass stands only if it would stand with them too."""
    wider = replace(table, dataset=table.dataset.with_undecided(), groupings={}, tallies={})
    passing = {result.id for result in results if result.effect == "pass"}
    again = {result.identity: result for result in await run(wider, passing)} if passing else {}
    reason = Reason.of("undecided", rows=count)

    def weighed(result: Result) -> Result:
        if result.rows.used and not result.is_stratum:
            rows = Rows(used=result.rows.used, left_out=result.rows.left_out + count)
            result = result.model_copy(update={"rows": rows})
        other = again.get(result.identity)
        is_overturned = other is not None and other.effect in ("fail", "inconclusive")
        return result.held_back(reason) if result.effect == "pass" and is_overturned else result

    by_group = await together(_by_group(wider, column, str(table.dataset.chosen)) for column in table.dataset.sensitive)
    about = Undecided(rows=count, groups=dict(zip(table.dataset.sensitive, by_group, strict=True)))
    return about, list(map(weighed, results))


async def _by_group(wider: Table, column: str, chosen: str) -> dict[str, int]:
    tally = await replace(wider, keep_missing=True).tally_bound(
        [column], [], [wider.dataset.people(f"({chosen}) IS NULL")]
    )
    return {name: round(n) for [name], n in zip(tally.keys, tally.total(tally.sums[0]), strict=True) if n}
