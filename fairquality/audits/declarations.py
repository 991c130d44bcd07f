"""A declaration is always enforced. Where a catalog has no check for one, the `declarations` catalog has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fairquality.audits.checks import ReadyCheck, prepare
from fairquality.catalog.resolve import DECLARATIONS, resolve
from fairquality.needs.table import Table
from fairquality.register.register import Register


def enforcing(checks: Sequence[ReadyCheck], table: Table, *, running: Sequence[ReadyCheck]) -> list[ReadyCheck]:
    """The checks to add to those that are `running` on this table, out of all the catalog's `checks`."""
    if not (table.data.columns or table.data.impossible):
        return []
    # What a user allows of the audited table, its splits are allowed too.
    added = [
        replace(check, optional=True)
        for check in checks
        if check not in running and check.is_users and _is_plain(check) and _fits(check, table)
    ]
    for strict in _strict_checks(table.register):
        alike = [each for each in (*running, *added) if _enforces(each) == _enforces(strict) and _is_plain(each)]
        holding = [each for each in alike if each.id == strict.id or each.is_users]
        columns = [
            name for name in table.declaring(_enforces(strict)) if not any(_holds(c, name, table) for c in holding)
        ]
        if any(each.id == strict.id and (each.measure != strict.measure or each.own) for each in checks):
            strict = replace(strict, id=f"declared-{strict.id}")
        added += _on(strict, columns)
    return added


def _strict_checks(register: Register) -> list[ReadyCheck]:
    """Those of the catalog, and one that allows no exception for each other key that a measure enforces."""
    resolved = resolve([DECLARATIONS], {}, register)
    covered = {key for check in resolved.checks.values() for key in register.measures[str(check.measure)].meta.enforces}
    for measure in register.measures:
        if not covered.issuperset(measure.meta.enforces):
            covered.update(measure.meta.enforces)
            limit = {"max": 0} if measure.meta.better == "lower" else {"min": 1}
            check = {"id": measure.name, "measure": measure.name, **limit}
            resolved.add({"checks": [check], "sources": {measure.name: "The declarations, which allow no exception."}})
            resolved.optional.add(measure.name)
            resolved.own_limits.clear()
    return [prepare(check, resolved, register) for check in resolved.catalog.checks]


def _enforces(check: ReadyCheck) -> tuple[str, ...]:
    return check.measure.meta.enforces


def _is_plain(check: ReadyCheck) -> bool:
    """Whether it holds every row to a declaration."""
    return bool(_enforces(check) and check.limit and not (check.gap or check.check.within or check.own))


def _fits(check: ReadyCheck, table: Table) -> bool:
    named = [*(check.check.column or ()), *(check.check.by or ())]
    return bool(table.declaring(_enforces(check))) and all(map(table.dataset.view.find, named))


def _holds(check: ReadyCheck, column: str, table: Table) -> bool:
    find, need = table.dataset.view.find, check.measure.need
    if need.grouped:
        return list(map(find, check.check.by)) == [column] if check.check.by else column in table.dataset.sensitive
    return not check.check.column or column in map(find, check.check.column)


def _on(strict: ReadyCheck, columns: list[str]) -> Iterator[ReadyCheck]:
    need = strict.measure.need
    scopes = [{"column": tuple(columns)} if need.per_column else {}]
    if need.grouped:
        scopes = [{"by": (column,)} for column in columns]
    for scope in scopes if columns else ():
        yield replace(strict, check=strict.check.model_copy(update=scope))
