"""Cells as Polars expressions."""

import polars as pl

from fairquality.query import spelling
from fairquality.query.model import Cell
from fairquality.text import FALSE, TRUE, fold, is_number


def cell(wanted: Cell, raw: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    filled = _filled(wanted, raw, dtype)
    if wanted.facet == "filled":
        return filled
    if wanted.facet == "number" and not wanted.missing:
        return _number(wanted, raw, dtype)  # what is blank is no number either
    value = pl.when(filled).then(raw)
    match wanted.facet:
        case "value":
            return value
        case "integer":
            return value.cast(pl.Int128)
        case "text":
            return _text(value, dtype)
        case "key":
            return _key(_text(value, dtype))
        case "number":
            return _number(wanted, value, dtype)
        case "date":
            return _date(wanted, value, dtype)
    if dtype == pl.Boolean:
        return value
    if dtype.is_numeric():
        return pl.when((value == 0) | (value == 1)).then(value == 1)
    key = _key(_text(value, dtype))
    return pl.when(key.is_in([*TRUE, *FALSE, "1,0", "0,0"])).then(key.is_in([*TRUE, "1,0"]))


def _filled(wanted: Cell, raw: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    codes = [fold(code) for code in wanted.missing]
    filled: pl.Expr
    if dtype == pl.String:
        # Polars skips a branch that no row takes, and most cells start with a visible ASCII character.
        visible = pl.when((raw >= "!") & (raw < "~")).then((raw != "NaN") & (raw != "nan"))
        filled = visible.when(raw.is_not_null()).then(~raw.str.strip_chars().is_in(["", "NaN", "nan"]))
    else:
        filled = raw.is_not_nan() if dtype.is_float() else raw.is_not_null()
    if dtype.is_numeric():
        numbers = [float(code) for code in codes if is_number(code)]
        filled = filled & ~_number(wanted, raw, dtype).is_in(numbers).fill_null(False) if numbers else filled
    elif codes:
        filled &= ~_key(_text(raw, dtype)).is_in(codes)
    return filled.fill_null(False)


def _text(value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    text = value.cast(pl.String)
    if dtype.is_float():
        return text.str.strip_suffix(".0")  # whole numbers that a missing value turned into floats
    return text.str.replace(r"( 00:00:00)?\.0+$", "") if dtype == pl.Datetime else text


def _key(text: pl.Expr) -> pl.Expr:
    """The same as `text.fold`."""
    tidy = text.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    padded = pl.when(tidy.str.ends_with("0")).then(tidy)
    return pl.coalesce(padded.str.replace(r"^(-?(?:0|[1-9]\d*))(?:\.0+|(\.\d*[1-9])0+)$", "${1}${2}"), tidy)


def _number(wanted: Cell, value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype.is_integer() or dtype == pl.Boolean:
        return value.cast(pl.Float64)
    if dtype == pl.String:
        number = _parsed(value, wanted.decimal)
    else:  # through text, a Float32 0.7 stays 0.7
        number = value if dtype == pl.Float64 else value.cast(pl.String).cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)


def _parsed(text: pl.Expr, decimal: str | None) -> pl.Expr:
    def plain(text: pl.Expr) -> pl.Expr:
        if decimal == ",":
            text = pl.when(~text.str.contains(".", literal=True)).then(text.str.replace(",", ".", literal=True))
        return text.cast(pl.Float64, strict=False)

    # These run only where the plain reading fails.
    rest = text.str.strip_chars().str.replace("−", "-", literal=True)
    grouped = pl.when(rest.str.contains(f"^{spelling.GROUPED[decimal or '.']}$")).then(rest)
    readings = [plain(rest), plain(grouped.str.replace_all(rf"[^-\d{decimal or '.'}]", ""))]
    if decimal is None:
        commas = pl.when(rest.str.contains(f"^{spelling.COMMA_DECIMAL}$")).then(rest)
        readings.append(plain(commas.str.replace(",", ".", literal=True)))
    return pl.when(plain(text).is_null() & text.is_not_null()).then(pl.coalesce(readings)).otherwise(plain(text))


def _date(wanted: Cell, value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if wanted.formats == (spelling.SERIAL,):
        return ((_number(wanted, value, dtype) - spelling.SERIAL_OF_1970) * 86400).round()
    if not dtype.is_temporal():
        text = _text(value, dtype).str.strip_chars()
        shaped = {
            form: pl.when(text.str.contains(f"^{spelling.date_pattern(form)}$")).then(text) for form in wanted.formats
        }
        value = pl.coalesce(
            cells.str.to_datetime(form, time_unit="us", strict=False).dt.replace_time_zone(None)
            for form, cells in shaped.items()
        )
    return value.dt.epoch("ms") / 1000
