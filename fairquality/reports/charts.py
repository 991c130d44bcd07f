"""What the charts draw. The templates turn it into SVG and tables."""

import math
from dataclasses import dataclass

from fairquality.results import SEVERITY, Group, Key, Record, Result, name_of

MOST_GROUPS = 30
_MOST_COLUMNS = 10


@dataclass(frozen=True)
class Dots:
    """A dot and an interval for each group, on one axis."""

    groups: list[Group]
    more: int
    start: float
    end: float

    def x(self, value: float) -> str:
        return f"{2 + 96 * (value - self.start) / (self.end - self.start):.1f}%"


def dots(result: Result) -> Dots:
    """The highest and lowest groups, if there are too many."""
    groups = sorted(result.groups, key=lambda group: (group.value is None, -(group.value or 0)))
    if len(groups) > MOST_GROUPS:
        rated = [group for group in groups if group.value is not None]
        half = MOST_GROUPS // 2
        groups = rated[:half] + rated[-half:] if len(rated) > MOST_GROUPS else groups[:MOST_GROUPS]
    ends = [end for group in groups for end in (*(group.interval or ()), group.value) if end is not None]
    low, high = min([0, *ends]), max([0, *ends])
    step = 10 ** math.floor(math.log10(high - low)) if high > low else 1
    end = 1 if 0.5 < high <= 1 or high == low else math.ceil(high / step) * step
    return Dots(groups, len(result.groups) - len(groups), math.floor(low / step) * step, end)


def worth_drawing(results: list[Result], most: int = 12) -> list[Result]:
    """A check may fan out over a thousand columns, so only its worst results are drawn."""
    drawable = [index for index, result in enumerate(results) if result.groups]
    worst = sorted(drawable, key=lambda i: (SEVERITY.index(results[i].verdict), -(results[i].interval or (0, 0))[0]))
    return [results[index] for index in sorted(worst[:most])]


@dataclass(frozen=True)
class Grid:
    """The people in each combination. The last `by` column runs across."""

    by: tuple[str, ...]
    across: list[str]
    rows: dict[str, list[int | str]]
    """A cell is a count, or "none", "withheld" or "n/a"."""
    more: int
    largest: int

    def shade(self, people: int) -> int:
        """From 1 to 4."""
        return 1 + sum(people >= self.largest * share for share in (0.02, 0.15, 0.5))


def grids(record: Record) -> list[Grid]:
    results: dict[tuple[str, ...], Result] = {}
    for result in record.results:
        counts = record.measures[result.measure].needs == "Counts" and result.groups and not result.within
        if counts and "groups_not_listed" not in result.details:
            results[result.by] = result if "absent" in result.details else results.get(result.by, result)
    return [_grid(result) for result in results.values()]


def _grid(result: Result) -> Grid:
    cells: dict[Key, int | str] = {group.key: group.n or "withheld" for group in result.groups}
    cells |= dict.fromkeys(map(tuple, result.details.get("absent", [])), "none")
    rest = "n/a" if len(cells) == result.details.get("possible") else "none"
    largest = max((group.n or 0 for group in result.groups), default=0)
    across = list(dict.fromkeys(key[-1] for key in cells))
    rows: dict[str, list[int | str]]
    if len(result.by) == 1 or len(across) > _MOST_COLUMNS:
        across, rows = [], {name_of(key): [cell] for key, cell in cells.items()}
    else:
        stems = dict.fromkeys(key[:-1] for key in cells)
        rows = {name_of(stem): [cells.get((*stem, last), rest) for last in across] for stem in stems}
    shown = dict(list(rows.items())[: 2 * MOST_GROUPS])
    return Grid(result.by, across, shown, len(rows) - len(shown), largest)
