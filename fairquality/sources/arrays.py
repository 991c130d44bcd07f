"""Arrays and Series that are given in place of columns' names, with a table or without one."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from fairquality.basics.errors import InputError, listed
from fairquality.basics.text import fold
from fairquality.sources.frame import Frame
from fairquality.sources.memory import from_frame, from_series

_ROLES = ("label", "prediction", "outcome", "score", "weight", "count", "unit")


@dataclass(frozen=True)
class Array:
    role: str
    name: str
    cells: pl.Series
    index: Any = None
    """Its pandas index, if it has one."""


@dataclass(frozen=True)
class WithArrays:
    """A table, or None, and the columns to put beside it."""

    table: Any
    arrays: Sequence[Array]

    def beside(self, frame: Frame | None) -> Frame:
        """With each array under its own name."""
        self._check_alignment(frame)
        added = from_frame(pl.DataFrame({array.name: array.cells for array in self.arrays}))
        if frame is None:
            added.name = "arrays"
            return added
        return frame.beside(added)

    def _check_alignment(self, frame: Frame | None) -> None:
        """Rows are matched by position, so indexes that disagree mean that somebody's rows have moved."""
        lengths = [(f"`{array.role}`", len(array.cells)) for array in self.arrays]
        named = [(f"`{array.role}`", array.index) for array in self.arrays if array.index is not None]
        if frame is not None:
            lengths.append(("the table", frame.frame.select(pl.len()).collect().item()))
        if _is_pandas(self.table, "DataFrame"):
            named.append(("the table", self.table.index))
        if len({length for _, length in lengths}) > 1:
            raise InputError(f"The lengths disagree: {listed(f'{name} has {n:,}' for name, n in lengths)}.")
        for name, index in named[1:]:
            if not index.equals(named[0][1]):
                raise InputError(
                    f"The pandas indexes of {named[0][0]} and {name} disagree, so rows may be of other people. "
                    "Align them with .loc, or give .to_numpy() if the rows are in the same order."
                )


def set_apart(table: Any, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The table with any arrays among the options, and the options with names in their place."""
    arrays: list[Array] = []
    taken = {fold(str(name)) for name in getattr(table, "columns", ())} if _has_named_columns(table) else set()

    def named(role: str, values: Any, name: Any = None) -> str:
        if isinstance(values, str) and table is not None:
            return values
        if isinstance(values, str):
            raise InputError(
                f"`{role}` names a column, but there is no table. Give one, or give the values themselves."
            )
        name = name or getattr(values, "name", None)
        if isinstance(name, str) and _is_own_column(table, name, values):
            return name
        # What a file's columns are called is not known yet.
        may_clash = not (table is None or _has_named_columns(table))
        choices = [name] if name and isinstance(name, str) else []
        choices += [role, *(f"{role} {number}" for number in range(2, len(taken) + 3))]
        choices = [f"{choice} (given)" for choice in choices] if may_clash else choices
        free = next(choice for choice in choices if fold(choice) not in taken)
        taken.add(fold(free))
        arrays.append(Array(role, free, _cells(role, values), values.index if _is_pandas(values, "Series") else None))
        return free

    options = dict(options)
    if options.get("sensitive") is not None:
        options["sensitive"] = [named("sensitive", *each) for each in _groups(options["sensitive"], table)]
    for role in _ROLES:
        given = list(options[role]) if isinstance(options.get(role), Iterator) else options.get(role)
        if isinstance(given, Mapping) and "classes" in given:
            options[role] = {**given, "classes": named(role, given["classes"])}
        elif _is_array(given):
            options[role] = named(role, given)
    if table is None and not arrays:
        raise InputError("Give a table, or arrays such as sensitive=, label= and prediction=.")
    return WithArrays(table, arrays) if arrays else table, options


def _groups(sensitive: Any, table: Any) -> list[tuple[Any, Any]]:
    """Each column's name or values, and what the values are called."""
    if isinstance(sensitive, Mapping):
        return [(values, str(name)) for name, values in sensitive.items()]
    if _is_pandas(sensitive, "MultiIndex"):
        sensitive = sensitive.to_frame(index=False)
    if _has_named_columns(sensitive):
        return [(sensitive[name], str(name)) for name in sensitive.columns]
    if isinstance(sensitive, np.ndarray) and sensitive.ndim == 2:
        return [(values, None) for values in sensitive.T]
    if (
        _is_pandas(sensitive, "Index")
        and table is not None
        and all(name in getattr(table, "columns", ()) for name in sensitive)
    ):
        sensitive = list(sensitive)
    if isinstance(sensitive, str) or hasattr(sensitive, "__array__"):
        return [(sensitive, None)]
    items = list(sensitive)
    if items and all(isinstance(item, list | tuple) and len(item) < len(items) for item in items):  # these are rows
        return [(list(values), None) for values in zip(*items, strict=False)]
    if table is None and not any(map(_is_array, items)):
        return [(items, None)]
    return [(item if _is_array(item) else str(item), None) for item in items]


def _is_array(given: Any) -> bool:
    return isinstance(given, list | tuple | range) or (hasattr(given, "__array__") and not np.isscalar(given))


def _is_pandas(given: Any, kind: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(given, getattr(pandas, kind))


def _has_named_columns(given: Any) -> bool:
    return isinstance(given, pl.DataFrame) or _is_pandas(given, "DataFrame")


def _is_own_column(table: Any, name: str, values: Any) -> bool:
    is_there = _has_named_columns(table) and name in table.columns and type(table[name]) is type(values)
    return bool(is_there and table[name].equals(values))


def _cells(role: str, values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    if len(np.shape(values)) == 2 and np.shape(values)[1] == 1:
        values = np.asarray(values)[:, 0]
    if len(np.shape(values)) != 1:
        hint = " Of predict_proba's columns, give the positive class's: [:, 1]." if role == "score" else ""
        raise InputError(f"`{role}` should have one value for each row, but has the shape {np.shape(values)}.{hint}")
    if isinstance(values, np.ndarray) and values.dtype.kind in "biufU" and not np.ma.is_masked(values):
        return pl.Series(np.asarray(values))
    import pandas as pd  # it knows all the ways in which a value can be missing

    return from_series(pd.Series(values.to_pandas() if hasattr(values, "to_pandas") else values))
