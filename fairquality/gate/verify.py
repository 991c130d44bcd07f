"""Recomputes an audit from its data, and names what differs."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from fairquality.audits.api import Audit
from fairquality.basics.errors import InputError, Unreadable
from fairquality.catalog.resolve import Resolved
from fairquality.register.register import Register
from fairquality.reports import wording as w
from fairquality.results.model import AuditFile

_VARYING = {"name", "notes"}
_IN_ANY_RELEASE = {"verdict", "value", "interval", "rows"}


def verify(
    audit: Audit, table: Any, *, tables: Mapping[str, Any] | None = None, plugins: Iterable[object] = ()
) -> list[str]:
    """A sentence for each difference. There are none if the data gives this very audit again."""
    from fairquality.audits.runner import Job, catalog_hash, run_audit

    register, tables, found = Register(plugins), dict(tables or {}), []
    if set(tables) != set(audit.tables):
        names = " ".join(f"--table {name}=DATA" for name in audit.tables)
        raise InputError(f"Give the second tables that the audit had: {names or 'none'}.")
    if catalog_hash(audit.catalog.resolved) != audit.catalog.sha256:
        found.append("The catalog in the audit file does not match its hash: it was changed after the audit.")
    used = {meta.plugin for meta in (*audit.measures.values(), *audit.syntheses.values())}
    for name in sorted(used & audit.plugins.keys()):
        if audit.plugins[name] != register.versions.get(name):
            found.append(
                f"The plugin {name} was {audit.plugins[name]}, and is {register.versions.get(name, 'absent')}."
            )
    resolved = Resolved(register)
    resolved.add(audit.catalog.resolved)
    resolved.optional, resolved.names = set(audit.catalog.optional), list(audit.catalog.names)
    resolved.amended = set(audit.catalog.amended)
    resolved.own_limits = {result.id for result in audit.all_results if result.limit and result.limit.is_users}
    job = Job(table, {name: tables[name] for name in audit.tables}, audit.data.name)
    try:
        again = run_audit(job, resolved, register)
    except Unreadable:
        raise
    except InputError as error:
        return [*found, f"The audit cannot be repeated on this data: {error}"]
    return found + list(_differences(audit, again))


def _differences(old: AuditFile, new: AuditFile) -> Iterator[str]:
    pairs = {"The data": (old.data, new.data)}
    pairs |= {f"The data of table '{name}'": (about, new.tables[name]) for name, about in old.tables.items()}
    for what, (before, after) in pairs.items():
        if before.fingerprint != after.fingerprint:
            yield f"{what} differs: its hash was {before.fingerprint}, and is {after.fingerprint}."
        elif change := first_difference(before.model_dump(exclude=_VARYING), after.model_dump(exclude=_VARYING)):
            yield f"{what} is described otherwise: {change}."
    stored, fresh = ({result.identity: result for result in record.all_results} for record in (old, new))
    if len(old.all_results) - len(stored) != len(new.all_results) - len(fresh):
        yield "The audit file repeats a result."
    fields = (
        None
        if all(new.plugins.get(name, version) == version for name, version in old.plugins.items())
        else _IN_ANY_RELEASE
    )
    for identity, result in (stored | fresh).items():
        if identity not in stored or identity not in fresh:
            yield f"The result {w.title_of(result)} is {'new' if identity in fresh else 'gone'}."
        elif change := first_difference(stored[identity].model_dump(include=fields), result.model_dump(include=fields)):
            yield f"The result {w.title_of(result)} differs: {change}."
    rest = {"verdict", "title", "suppress_below", "requirements", "report"}
    if change := first_difference(old.model_dump(include=rest), new.model_dump(include=rest)):
        yield f"The audit differs: {change}."


def first_difference(old: Any, new: Any, path: str = "") -> str | None:
    """The first difference. Numbers may differ in their last digits, as they do between machines."""
    if isinstance(old, dict) and isinstance(new, dict):
        parts: Iterable[tuple[Any, Any, Any]] = ((key, old.get(key), new.get(key)) for key in old | new)
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(old) == len(new):
        parts = zip(range(len(old)), old, new, strict=True)
    elif old == new or (isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, abs_tol=1e-12)):
        return None
    else:
        return f"{path} was {str(old)[:80]}, and is {str(new)[:80]}"
    return next(filter(None, (first_difference(a, b, f"{path}.{key}".lstrip(".")) for key, a, b in parts)), None)
