"""Cells as Polars expressions."""

import re

import polars as pl

from fairquality.basics.text import FALSE, LIKELY_MISSING, TRUE, fold, is_number
from fairquality.query import dates, numbers, shapes, spans
from fairquality.query.model import Cell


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
            return _integer(value, dtype)
        case "shape":
            return _shape(_text(value, dtype))
        case "span":
            return _span(_text(value, dtype))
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
        values = [float(code) for code in codes if is_number(code)]
        filled = filled & ~_number(wanted, raw, dtype).is_in(values).fill_null(False) if values else filled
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
        number = _parsed(_unsigned(value, wanted.sign) if wanted.sign else value, wanted.decimal)
    else:  # through text, a Float32 0.7 stays 0.7
        number = value if dtype == pl.Float64 else value.cast(pl.String).cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)


def _narrow(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars().str.replace_many(numbers.WIDE)


def _unsigned(text: pl.Expr, sign: str) -> pl.Expr:
    text = _narrow(text)
    if sign == "%":  # among percentages, a bare 0.5 could be either
        text = pl.when(text.str.contains(f"^(?:{numbers.PERCENTAGE})$")).then(text)
    return text.str.replace(numbers.around(re.escape(sign)), "${1}${2}").str.replace(numbers.BRACKETED, "-${1}")


def _parsed(text: pl.Expr, decimal: str) -> pl.Expr:
    def plain(text: pl.Expr) -> pl.Expr:
        if decimal == ",":
            text = pl.when(~text.str.contains(".", literal=True)).then(text.str.replace(",", ".", literal=True))
        return text.cast(pl.Float64, strict=False)

    # These run only where the plain reading fails.
    rest = _narrow(text)
    grouped = pl.when(rest.str.contains(f"^{numbers.GROUPED[decimal]}$")).then(rest)
    readings = [plain(rest), plain(grouped.str.replace_all(f"[^-0-9{decimal}]", ""))]
    return pl.when(plain(text).is_null() & text.is_not_null()).then(pl.coalesce(readings)).otherwise(plain(text))


def _integer(value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype.is_integer():
        return value.cast(pl.Int128)
    return _narrow(_text(value, dtype)).str.extract(f"^{numbers.WHOLE}$").cast(pl.Int128, strict=False)


def _span(text: pl.Expr) -> pl.Expr:
    text = text.str.strip_chars()
    parts = text.str.extract_groups(f"^{spans.CELL}$")
    seconds = (parts.struct[index].cast(pl.Float64).fill_null(0) * size for index, size in enumerate(spans.PARTS))
    return pl.when(text.str.contains(f"^{spans.CELL}$")).then(pl.sum_horizontal(seconds))


def _shape(text: pl.Expr) -> pl.Expr:
    """Replacing digits is slow, so the commonest kinds of cell get a shape that says as much as their own would."""
    rest = _narrow(text)
    shaped = pl.when((rest.str.len_chars() <= shapes.LONGEST) & rest.str.contains(f"^(?:{shapes.SHAPED})$")).then(rest)
    ones = shaped.str.replace_all("[0-9]", "1")
    own = pl.when(shaped.str.contains("^[^0-9]*0")).then(ones.str.replace("1", "0", literal=True)).otherwise(ones)
    unusual = pl.when(~rest.is_in(LIKELY_MISSING)).then(own.fill_null(shapes.WORDS))
    usual: pl.Expr = pl.lit(None, pl.String)
    for pattern, shape in reversed(_USUAL_SHAPES.items()):
        usual = pl.when(text.str.contains(f"^(?:{pattern})$")).then(pl.lit(shape)).otherwise(usual)
    # Polars skips a branch that no row takes.
    return pl.when(~text.str.contains(f"^(?:{'|'.join(_USUAL_SHAPES)})$")).then(unusual).otherwise(usual)


_USUAL_SHAPES = {
    r"-?(?:0|[1-9][0-9]{0,3}|[1-9][0-9]{5,6}|[1-9][0-9]{8,13})": "1",
    r"-?(?:0\.[0-9]+|[1-9][0-9]{0,2}\.(?:[0-9]{1,2}|[0-9]{4,30})|(?:[1-9][0-9]{3}|[1-9][0-9]{5,12})\.[0-9]+)": "1.1",
    r"[1-9][0-9]{4}\.[0-9]+": "11111.1",
    r"[1-9][0-9]{4}": "11111",
    r"[1-9][0-9]{7}": "11111111",
    r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}": "1111-11-11",
}


def _date(wanted: Cell, value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype.is_temporal():
        return value.dt.epoch("ms") / 1000
    text = _text(value, dtype).str.strip_chars()

    def seconds(form: str) -> pl.Expr:
        if form == dates.SERIAL:
            days = pl.when(text.str.contains(f"^{dates.SERIAL_PATTERN}$")).then(text).cast(pl.Float64)
            return ((days - dates.SERIAL_OF_1970) * 86400).round()
        cells = pl.when(text.str.contains(f"^{dates.date_pattern(form)}$")).then(text)
        moments = cells.str.to_datetime("".join(dates.date_parts(form)), time_unit="us", strict=False)
        if "%y" in form:
            year = moments.dt.year()
            shift = (year - wanted.first_year) % 100 + wanted.first_year - year
            moments = moments.dt.offset_by(pl.format("{}y", shift))
        return moments.dt.epoch("ms") / 1000

    return pl.coalesce(map(seconds, wanted.formats))
