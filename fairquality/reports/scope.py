"""Whom a verdict does not speak for."""

from fairquality.reports import wording as w
from fairquality.results.model import AuditFile, Key


def not_covered(record: AuditFile) -> list[str]:
    """The groups and strata that no limit was shown to hold for, though they did not block a pass."""
    groups: dict[frozenset[tuple[str, str]], str] = {}
    strata: dict[str, set[str]] = {}

    def add(by: tuple[str, ...], key: Key) -> None:
        groups[frozenset(zip(by, key, strict=True))] = w.named(by, key)

    for result in record.results:
        if result.is_stratum:
            if not result.decides:
                strata.setdefault(w.joined(result.within or ()), set()).add(w.place_of(result))
        elif result.limit:
            for key in (*result.not_covered, *(g.key for g in result.groups if g.excluded)):
                add(result.by, key)
    # Naming a group names all of its intersections.
    names = [
        name
        for pattern, name in sorted(groups.items(), key=lambda item: len(item[0]))
        if len(pattern) == 1 or not any(frozenset([part]) in groups for part in pattern)
    ]
    return [*names, *(f"{w.counted(len(each), 'stratum', 'strata')} of {name} alone" for name, each in strata.items())]


def undecided(record: AuditFile) -> str | None:
    """The rows that `where` could not decide, by group."""
    found = record.data.undecided
    if found is None:
        return None

    def count(people: int) -> str:
        return f"{people:,}" if people >= record.suppress_below else f"under {record.suppress_below}"

    by_column = (
        w.joined(
            (f"{w.named([column], (name,))} {count(sizes[name])}" for name in sorted(sizes, key=lambda n: -sizes[n])), 4
        )
        for column, sizes in found.groups.items()
    )
    groups = "; ".join(by_column)
    return f"{w.counted(found.rows, 'row')} that `where` cannot decide" + (f" ({groups})" if groups else "")
