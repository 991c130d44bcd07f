"""An audit's results as rows and as flat numbers, for programs."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from fairquality.results.model import AuditFile, Group, Result, name_of

if TYPE_CHECKING:
    import pandas as pd

_SCOPE = ("id", "measure", "by", "column", "within", "table")
_OF_RESULTS = (
    *(
        *_SCOPE,
        "params",
        "value",
        "by_chance",
        "verdict",
        "decides",
        "not_covered",
        "p_value",
        "perfect_misses",
        "uses",
    ),
    *("reason", "rating", "title", "owner", "severity"),
)
_OF_GROUPS = ("key", "n", "count", "size", "left_out", "effective_n", "excluded", "value")


def of_results(results: Sequence[Result]) -> "pd.DataFrame":
    import pandas as pd

    def row(result: Result) -> dict[str, Any]:
        limit = {bound: getattr(result.limit, bound, None) for bound in ("min", "max")}
        return _fields(result, _OF_RESULTS) | _ends(result) | limit | dict(result.rows)

    return pd.DataFrame(map(row, results))


def of_groups(results: Sequence[Result]) -> "pd.DataFrame":
    import pandas as pd

    rows = (
        _fields(result, (*_SCOPE, "part", "verdict"))
        | {"group": name_of(group.key)}
        | _fields(group, _OF_GROUPS)
        | _ends(group)
        for result in results
        for group in result.groups
    )
    return pd.DataFrame(rows, columns=[*_SCOPE, "part", "verdict", "group", *_OF_GROUPS, "low", "high"])


def _fields(record: Result | Group, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def _ends(record: Result | Group) -> dict[str, float | None]:
    return dict(zip(("low", "high"), record.interval or (None, None), strict=True))


def flat(audit: AuditFile) -> dict[str, float]:
    """Names hold only what every tracker allows. What is undefined is left out."""
    found: dict[str, float] = {"passed": float(audit.verdict == "pass")}
    for parts, value in (pair for result in audit.results for pair in _numbers(result)):
        name = stem = "/".join(re.sub(r"[^\w-]+", "_", _spelled(part)) for part in parts if part)[:240]
        copies = 1
        while name in found:
            copies += 1
            name = f"{stem}-{copies}"
        found[name] = value
    return found


def _spelled(text: str) -> str:
    return text.replace(">=", "from ").replace("to <", "to ").replace("<", "under ").replace("*", "any")


def _numbers(result: Result) -> Iterator[tuple[list[str | None], float]]:
    strata = (
        f"adjusted-{column}" if value == "*" else f"{column}-{value}" for column, value in (result.within or {}).items()
    )
    scope = [result.id, result.table, result.column, "-".join(result.by), *strata]
    for name, value in {"value": result.value, **_ends(result)}.items():
        if value is not None:
            yield [*scope, name], value
    for group in result.groups if result.synthesis else ():
        if group.value is not None:
            yield [*scope, "group", "-".join(group.key)], group.value
