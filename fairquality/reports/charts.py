"""What the charts draw. The templates turn it into SVG and tables."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from fairquality.results.figures import Dots, Line, Lines
from fairquality.results.model import SEVERITY, AuditFile, Group, Key, Result, name_of

MOST_GROUPS = 30
_MOST_COLUMNS = 10
_COLOURS = ("#1f4e79", "#d55e00", "#009e73", "#a8477f", "#56606b", "#3a9fd8", "#a67c00", "#000000")
_DASHES = ("none", "6 4", "1 3.5", "9 3 1 3", "3 3", "12 4", "6 3 1 3 1 3", "1 6")


@dataclass(frozen=True)
class Axis:
    """Round ticks that span some values, and where on the drawing its ends lie."""

    ticks: list[float]
    first: float = 2
    last: float = 98

    @classmethod
    def over(cls, values: Iterable[float | None], first: float = 2, last: float = 98) -> Self:
        known = [value for value in values if value is not None] or [0]
        low, high = min(known), max(known)
        high = high if high > low else low + max(1, abs(low))
        unit = 10.0 ** math.floor(math.log10((high - low) / 5))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 5 >= (high - low) * (1 - 1e-9))
        step = max(step, 1) if high - low >= 2 and all(float(value).is_integer() for value in known) else step
        steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
        return cls([float(f"{index * step:.12g}") for index in steps], first, last)

    @property
    def start(self) -> float:
        return self.ticks[0]

    @property
    def end(self) -> float:
        return self.ticks[-1]

    def at(self, value: float) -> float:
        return round(self.first + (self.last - self.first) * (value - self.start) / (self.end - self.start or 1), 1)


def dots(result: Result) -> tuple[list[Group], Axis]:
    """The groups to draw, which are the highest and lowest if there are too many."""
    ranked = any("*" in group.key for group in result.groups)
    groups = sorted(result.groups, key=lambda group: (group.value is None, 0 if ranked else -(group.value or 0)))
    if len(groups) > MOST_GROUPS:
        rated = [group for group in groups if group.value is not None]
        half = MOST_GROUPS // 2
        groups = rated[:half] + rated[-half:] if len(rated) > MOST_GROUPS else groups[:MOST_GROUPS]
    return groups, Axis.over([0, *(end for group in groups for end in (*(group.interval or ()), group.value))])


def axis_of(figure: Dots) -> Axis:
    ends = (end for dot in figure.items for end in (dot.value, *(dot.interval or ())))
    return Axis.over([*(figure.axis or [0]), *ends])


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    styled: list[tuple[Line, str, str]]
    """Each line with its colour and its dashes."""

    def path(self, line: Line) -> str:
        """It breaks where there is no value. A lone point is a stroke of no length, which its round cap shows."""
        runs = groupby(zip(line.x, line.y, strict=False), key=lambda point: point[1] is not None)
        return "".join(f"M{self._points(run)}h0" for known, run in runs if known)

    def band(self, line: Line) -> str:
        edges = [*zip(line.x, line.low, strict=False), *reversed(list(zip(line.x, line.high, strict=False)))]
        return f"M{points}Z" if (points := self._points(edges)) else ""

    def _points(self, points: Iterable[tuple[float, float | None]]) -> str:
        return " ".join(f"{self.x.at(x):g} {self.y.at(y):g}" for x, y in points if y is not None)


def plot(figure: Lines) -> Plot:
    lines = figure.items[: len(_COLOURS)]
    x = Axis.over((value for line in lines for value in line.x), 38, 292)
    y = Axis.over([0, *(value for line in lines for value in (*line.y, *line.low, *line.high))], 154, 8)
    return Plot(x, y, list(zip(lines, _COLOURS, _DASHES, strict=False)))


def _has_values(result: Result) -> bool:
    return result.group_kind != "size" and any(group.value is not None for group in result.groups)


def worth_drawing(results: list[Result], most: int = 12) -> list[Result]:
    """A check may fan out over a thousand columns, so only its worst results are drawn."""
    drawable = [index for index, result in enumerate(results) if _has_values(result)]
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


def grids(record: AuditFile) -> list[Grid]:
    results: dict[tuple[str, ...], Result] = {}
    for result in record.results:
        if (
            result.group_kind == "size"
            and result.groups
            and result.lists_all_groups
            and not (result.within or result.table or result.own)
        ):
            results[result.by] = result if result.census else results.get(result.by, result)
    return [_grid(result) for result in results.values()]


def _grid(result: Result) -> Grid:
    cells: dict[Key, int | str] = {group.key: group.n or "withheld" for group in result.groups}
    cells |= dict.fromkeys(result.census.absent if result.census else (), "none")
    rest = "n/a" if result.census and len(cells) == result.census.possible else "none"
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
