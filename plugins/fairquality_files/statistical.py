"""Stata, SPSS and SAS files, with their value labels."""

from pathlib import Path

import polars as pl

from fairquality import InputError
from fairquality.toolkit import Frame, from_pandas, tidy, typed

READERS = {".dta": "dta", ".sav": "sav", ".zsav": "sav", ".por": "por", ".sas7bdat": "sas7bdat", ".xpt": "xport"}


def read_statistical(path: Path) -> Frame:
    try:
        import pyreadstat
    except ImportError:
        raise InputError("Reading Stata, SPSS and SAS files needs an extra: pip install '.[stats]'.") from None
    kind, formats = READERS[path.suffix.lower()], path.with_suffix(".sas7bcat")
    try:
        table, meta = getattr(pyreadstat, f"read_{kind}")(str(path))
        labels = meta.variable_value_labels
        if kind == "sas7bdat" and formats.exists():  # SAS keeps labels in a file of their own
            sets = pyreadstat.read_sas7bcat(str(formats))[1].value_labels
            labels = {name: sets[key] for name, key in meta.variable_to_label.items() if key in sets}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"Cannot read it: it is damaged or in another format ({type(error).__name__}).") from None
    frame, header = from_pandas(table)
    labelled = []
    for name, cells in zip(header, frame, strict=True):
        names = {tidy(str(code)): label for code, label in labels.get(name, {}).items()}
        codes = cells.cast(pl.String).str.strip_suffix(".0")
        # A few labels on a measurement, such as 90 for "90 or more", must not turn it into text.
        if names and 2 * codes.is_in(list(names)).sum() >= codes.count():
            frame = frame.with_columns(codes.replace(names))
            labelled.append(name)
    return typed(frame.lazy(), header, format=kind, value_labels=labelled)
