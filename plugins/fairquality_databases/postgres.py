"""Inside PostgreSQL, in one read-only snapshot."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl
from sqlglot import exp

from fairquality import InputError, Lacks
from fairquality.toolkit import Answer, Unreadable, literal, quoted, unknown
from fairquality_databases.dialect import SPACES, Dialect
from fairquality_databases.patterns import for_postgres
from fairquality_databases.sql_cells import PLAIN_NUMBER, Stored, Type
from fairquality_databases.sql_engine import SqlEngine

_TYPES: dict[str, tuple[Type, str]] = {
    **dict.fromkeys(["int2", "int4", "int8"], ("integer", "CAST({} AS bigint)")),
    "float4": ("float", "CAST(CAST({} AS text) AS float8)"),  # so that 0.7 stays 0.7
    "float8": ("float", "{}"),
    "numeric": ("decimal", "{}"),
    "money": ("decimal", "CAST({} AS numeric)"),
    "interval": ("float", "CAST(EXTRACT(EPOCH FROM {}) AS float8)"),
    "bool": ("boolean", "{}"),
    "date": ("date", "{}"),
    "timestamp": ("timestamp", "{}"),
    "timestamptz": ("timestamp", "({} AT TIME ZONE 'UTC')"),
}
_TEXT: tuple[Type, str] = "text", '(CAST({} AS text) COLLATE "C")'
_DTYPES: dict[str, Any] = {"bool": pl.Boolean, "float8": pl.Float64, "numeric": pl.Float64, "text": pl.String}
_SETTINGS = "standard_conforming_strings = on", "datestyle = ISO", "extra_float_digits = 1", "jit = off"
_NOT_ASCII = "not ASCII"
_REFUSALS = {
    "password": "the user or the password was not accepted",
    "does not exist": "the database or the user does not exist",
    "refused": "the connection was refused",
    "timeout": "the connection timed out",
    "host": "the host is unknown, or does not admit this user",
}


class PostgresDialect(Dialect):
    name, double, string = "postgres", "float8", "text"

    def literal(self, text: str) -> str:
        return literal(text.replace("\0", "\ufffd"))

    def _unicode(self, x: str) -> str:
        return f'({x}) COLLATE "und-x-icu"'

    def matches(self, x: str, pattern: str) -> str:
        return f"({self._unicode(x)} ~ {self.literal(for_postgres(pattern))})"

    def fits(self, x: str, pattern: str) -> str:
        return f"({x} ~ {self.literal(for_postgres(f'^(?:{pattern})$'))})"

    def replace(self, x: str, pattern: str, by: str) -> str:
        return f"REGEXP_REPLACE({x}, {self.literal(for_postgres(pattern))}, {self.literal(by)}, 'g')"

    def group(self, x: str, pattern: str, count: int, body: Callable[[list[str]], str]) -> str:
        match = f"REGEXP_MATCH({x}, {self.literal(for_postgres(pattern))})"
        return self.let(match, lambda found: body([f"{found}[{index + 1}]" for index in range(count)]))

    def let(self, x: str, body: Callable[[str], str]) -> str:
        return f"(SELECT {body('once')} FROM (SELECT {x} AS once OFFSET 0) AS let)"

    def normalised(self, x: str) -> str:
        return f"CASE WHEN OCTET_LENGTH({x}) = LENGTH({x}) THEN {x} ELSE NORMALIZE({x}, NFKC) END"

    def cased(self, function: str, x: str) -> str:
        return f'({function}({self._unicode(x)}) COLLATE "C")'

    def parsed(self, x: str) -> str:
        in_range = f"ABS(CAST({x} AS numeric)) BETWEEN 1e-307 AND 1.79e308 OR CAST({x} AS numeric) = 0"
        return (
            f"CASE WHEN {x} ~ '^-?[0-9]{{1,20}}(?:[.][0-9]{{1,20}})?$' THEN CAST({x} AS float8) "
            f"WHEN LENGTH({x}) < 1000 AND {x} ~ '{PLAIN_NUMBER}' "
            f"THEN CASE WHEN {in_range} THEN CAST({x} AS float8) END END"
        )

    def float_text(self, x: str) -> str:
        return f"REPLACE(CAST(CAST(CAST({x} AS text) AS numeric) AS text), 'Infinity', 'inf')"

    def timestamp_text(self, x: str) -> str:
        return f"TO_CHAR({x}, 'YYYY-MM-DD HH24:MI:SS.US')"

    def seconds(self, x: str) -> str:
        return f"CASE WHEN ISFINITE({x}) THEN CAST(FLOOR(EXTRACT(EPOCH FROM {x}) * 1000) AS float8) / 1000 END"

    def timestamp(self, seconds: str) -> str:
        return f"(TO_TIMESTAMP(ROUND(({seconds}) * 1000) / 1000) AT TIME ZONE 'UTC')"

    def typed(self, x: str, content: str) -> str:
        return _TEXT[1].format(x) if content == "text" else super().typed(x, content)

    def together(self, parts: list[str]) -> str:
        return f'(CAST(ROW({", ".join(parts)}) AS text) COLLATE "C")'

    def same(self, ours: list[str], theirs: list[str]) -> str:
        # IS NOT DISTINCT FROM cannot be hashed.
        return f"{self.together(ours)} = {self.together(theirs)}"

    def own(self, node: exp.Expr, sql: Callable[[exp.Expr], str]) -> str | None:
        if isinstance(node, exp.Mod):
            sides = (f"CAST(CAST({sql(side)} AS text) AS numeric)" for side in (node.this, node.expression))
            return f"CAST(MOD({', '.join(sides)}) AS float8)"
        if isinstance(node, exp.Anonymous):
            value, share = map(sql, node.expressions)
            return f"PERCENTILE_CONT({share}) WITHIN GROUP (ORDER BY {value})"
        return None


class AsciiDialect(PostgresDialect):
    """For SQL_ASCII, which is what Debian makes under the C locale, and for a server without ICU.

    These know no letters past ASCII, so a cell that needs them stops its query rather than be read wrongly.
    """

    def _unicode(self, x: str) -> str:
        stop = f"CAST(CAST('{_NOT_ASCII}' || LEFT({x}, 0) AS int) AS text)"
        return f"(CASE WHEN {x} ~ '[^\\x01-\\x7f]' THEN {stop} ELSE {x} END COLLATE \"C\")"

    def normalised(self, x: str) -> str:
        return x  # `cased` follows it

    def trimmed(self, x: str) -> str:
        spaces = f"(?:{'|'.join(SPACES)})+"  # whole characters, where a set would be of bytes
        return f"REGEXP_REPLACE({x}, '^{spaces}|{spaces}$', '', 'g')"

    def own(self, node: exp.Expr, sql: Callable[[exp.Expr], str]) -> str | None:
        if not isinstance(node, exp.Length | exp.Substring):
            return super().own(node, sql)
        text, spans = self._unicode(sql(node.this)), (node.args.get(key) for key in ("start", "length"))
        if isinstance(node, exp.Length):
            return f"CAST(LENGTH({text}) AS float8)"
        return f"SUBSTR({', '.join([text, *(span.name for span in spans if span)])})"


@contextmanager
def connected(url: str) -> Iterator[Any]:
    """No message holds the driver's own words, since they may quote the URL."""
    try:
        import psycopg
    except ImportError:
        raise InputError("PostgreSQL needs psycopg. In a clone: pip install '.[postgres]'") from None
    try:
        given = psycopg.conninfo.conninfo_to_dict(url)
        settings: dict[str, Any] = {"connect_timeout": 10, **given, "client_encoding": "utf8"}
        connection = psycopg.connect(**settings, prepare_threshold=None)
    except (psycopg.Error, ValueError) as error:
        why = next(
            (why for word, why in _REFUSALS.items() if word in str(error).lower()), "check the URL and the server"
        )
        raise Unreadable(f"Cannot connect to PostgreSQL: {why}.") from None
    try:
        connection.isolation_level, connection.read_only = psycopg.IsolationLevel.REPEATABLE_READ, True
        _fetch(connection, "; ".join(f"SET LOCAL {setting}" for setting in _SETTINGS), keep=True)
        yield connection
    finally:
        connection.close()


def _fetch(connection: Any, sql: str, *, keep: bool = False) -> Any:
    """Behind a savepoint, so that one query's failure leaves the snapshot to the others."""
    import psycopg

    try:
        if keep:
            return connection.execute(sql)
        with connection.transaction(force_rollback=True):
            return connection.execute(sql)
    except psycopg.Error as error:
        if connection.closed or connection.broken:
            raise Unreadable("The connection to PostgreSQL was lost.") from None
        if error.diag.source_function == "check_enable_rls":
            raise Unreadable(
                "Row-level security may hide rows of this table from this role. Use a role that sees them all, or "
                "accept an audit of the visible rows with `read: {row_security: true}` or --row-security."
            ) from None
        if isinstance(error, psycopg.errors.ObjectNotInPrerequisiteState):
            raise Unreadable("The view has not been populated. Run REFRESH MATERIALIZED VIEW first.") from None
        if isinstance(error, psycopg.errors.TooManyColumns):
            raise Lacks("fewer columns at once, since PostgreSQL allows a query 1,664 values") from None
        if isinstance(error, psycopg.errors.InsufficientPrivilege | psycopg.errors.QueryCanceled):
            raise Unreadable(f"PostgreSQL stopped the audit ({type(error).__name__}).") from None
        if _NOT_ASCII in str(error):
            raise Lacks("a database with the encoding UTF8 and ICU, since some of this text is not ASCII") from None
        raise


class PostgresEngine(SqlEngine):
    row_hash = "HASH_RECORD_EXTENDED(ROW({}), 0)"

    def __init__(self, url: str, connection: Any, table: str | None, row_security: bool | None) -> None:
        if not table:
            raise InputError("Name the table in the database, with --from schema.table or `read: {table: ...}`.")
        sql = "SELECT getdatabaseencoding(), EXISTS (SELECT 1 FROM pg_collation WHERE collname = 'und-x-icu')"
        encoding, has_icu = _fetch(connection, sql).fetchone()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise InputError(f"The database should have the encoding UTF8, not {encoding}.")
        self.dialect = PostgresDialect() if encoding == "UTF8" and has_icu else AsciiDialect()
        # With this off, PostgreSQL refuses a query from which a policy would hide rows.
        _fetch(connection, f"SET LOCAL row_security = {'on' if row_security else 'off'}", keep=True)
        relation, columns = _found(connection, table), []
        for column in _fetch(connection, f"SELECT * FROM {relation} LIMIT 0").description:
            stored_as = _type_name(connection, column)
            kind, form = _TYPES.get(stored_as, _TEXT)
            columns.append(
                (column.name, Stored(form.format(f"t.{quoted(column.name)}"), kind, stored_as == "interval"))
            )
        super().__init__(
            relation,
            connection,
            relation,
            columns,
            {"format": "PostgreSQL"} | ({"row_security": True} if row_security else {}),
        )
        self.url, self.settings = url, ("table", "row_security")

    def run(self, sql: str) -> Answer:
        cursor = _fetch(self.session, sql)
        columns = list(zip(*cursor.fetchall(), strict=True)) or [()] * len(cursor.description)
        names = [_type_name(self.session, column) for column in cursor.description]
        return [
            pl.Series(values, dtype=pl.Int64 if name.startswith("int") else _DTYPES.get(name), strict=False)
            for values, name in zip(columns, names, strict=True)
        ]


def _type_name(connection: Any, column: Any) -> str:
    known = connection.adapters.types.get(column.type_code)
    return str(known.name) if known and known.oid == column.type_code else "text"


def _found(connection: Any, table: str) -> str:
    """The table's name as SQL. The user's text is only ever compared with the catalog's names."""
    sql = (
        "SELECT nspname, relname, pg_table_is_visible(c.oid), quote_ident(nspname) || '.' || quote_ident(relname) "
        "FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'v', 'm', 'p', 'f') "
        "AND nspname NOT IN ('pg_catalog', 'information_schema')"
    )
    names: dict[str, str] = {}
    for schema, name, visible, relation in _fetch(connection, sql).fetchall():
        spellings = [f"{schema}.{name}", f"{quoted(schema)}.{quoted(name)}", relation]
        if visible:
            spellings += [name, quoted(name)]
        names |= dict.fromkeys(spellings, relation)
    if found := names.get(table) or names.get(table.lower()):
        return str(found)
    raise Unreadable(str(unknown("table", table, set(names.values()))))
