"""Helpers and types for plugins that go beyond the decorators: needs, engines, formats and commands of their own."""

from fairquality.audits.api import open_table
from fairquality.audits.survey import size
from fairquality.basics import limits
from fairquality.basics.errors import Unreadable, listed, located, unknown
from fairquality.basics.files import local, refuse_inputs
from fairquality.basics.text import (
    FALSE,
    FORMULA,
    LIKELY_MISSING,
    TRUE,
    fold,
    inert,
    is_number,
    named_like,
    printable,
    tidy,
)
from fairquality.basics.validation import Model, validate
from fairquality.catalog.model import Catalog, Declaration, Read
from fairquality.catalog.resolve import resolve
from fairquality.gate.verify import first_difference
from fairquality.needs.cells import binary_traits
from fairquality.needs.grouping import FEW, MISSING
from fairquality.needs.histogram import Histogram
from fairquality.needs.outcomes import Crossing
from fairquality.needs.table import Rule
from fairquality.needs.tally import Ints, Tally, distinct_rows, divide
from fairquality.query import dates, numbers, shapes, spans
from fairquality.query.dataset import Dataset
from fairquality.query.harm import sounds_like_harm
from fairquality.query.model import (
    STORED_AS,
    Answer,
    Cell,
    Engine,
    Lookup,
    Product,
    Query,
    Storage,
    Sum,
    TooManyGroups,
    Window,
)
from fairquality.query.parsing import literal, quoted
from fairquality.query.plan import run
from fairquality.query.shapes import Content
from fairquality.register.decorators import estimate
from fairquality.register.entries import Connector, FileSource, Format, Measure, Metadata, Synthesis
from fairquality.register.hooks import entries_in
from fairquality.register.register import Entries
from fairquality.register.standards import Standard
from fairquality.reports import wording
from fairquality.reports.html import html_of
from fairquality.results.figures import Key
from fairquality.results.model import Census, Quotient, Rows, Shortfall, Verdict
from fairquality.results.reasons import Reason
from fairquality.sources import layout
from fairquality.sources.frame import Frame, check_width, position
from fairquality.sources.memory import from_pandas, typed
from fairquality.sources.opener import Opener
from fairquality.sources.parquet import LAKES, lake_error, refuse_lakes
from fairquality.stats.bounds import ALPHA, Bounded, clopper_pearson, deviate
from fairquality.stats.clustering import design_effects
from fairquality.stats.gathering import totals_of
from fairquality.stats.left_out import LeftOut
from fairquality.stats.sums import Fraction, Sums
from fairquality.stats.totals import Totals, Trait

__all__ = [
    "ALPHA",
    "FALSE",
    "FEW",
    "FORMULA",
    "LAKES",
    "LIKELY_MISSING",
    "MISSING",
    "STORED_AS",
    "TRUE",
    "Answer",
    "Bounded",
    "Catalog",
    "Cell",
    "Census",
    "Connector",
    "Content",
    "Crossing",
    "Dataset",
    "Declaration",
    "Engine",
    "Entries",
    "FileSource",
    "Format",
    "Fraction",
    "Frame",
    "Histogram",
    "Ints",
    "Key",
    "LeftOut",
    "Lookup",
    "Measure",
    "Metadata",
    "Model",
    "Opener",
    "Product",
    "Query",
    "Quotient",
    "Read",
    "Reason",
    "Rows",
    "Rule",
    "Shortfall",
    "Standard",
    "Storage",
    "Sum",
    "Sums",
    "Synthesis",
    "Tally",
    "TooManyGroups",
    "Totals",
    "Trait",
    "Unreadable",
    "Verdict",
    "Window",
    "binary_traits",
    "check_width",
    "clopper_pearson",
    "dates",
    "design_effects",
    "deviate",
    "distinct_rows",
    "divide",
    "entries_in",
    "estimate",
    "first_difference",
    "fold",
    "from_pandas",
    "html_of",
    "inert",
    "is_number",
    "lake_error",
    "layout",
    "limits",
    "listed",
    "literal",
    "local",
    "located",
    "named_like",
    "numbers",
    "open_table",
    "position",
    "printable",
    "quoted",
    "refuse_inputs",
    "refuse_lakes",
    "resolve",
    "run",
    "shapes",
    "size",
    "sounds_like_harm",
    "spans",
    "tidy",
    "totals_of",
    "typed",
    "unknown",
    "validate",
    "wording",
]
