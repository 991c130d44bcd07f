"""Everything that `fairquality` offers to programs and plugins."""

from fairquality.api import Audit, audit, read_records
from fairquality.comparing.diff import diff
from fairquality.comparing.verify import verify
from fairquality.conformance import check_measure
from fairquality.errors import InputError, Lacks, Undefined, listed
from fairquality.figures import Dot, Dots, Key, Line, Lines, Listing, Row
from fairquality.files import refuse_inputs, write_whole
from fairquality.judging import Value
from fairquality.needs.counts import Counts
from fairquality.needs.grouping import MISSING
from fairquality.needs.outcomes import Confusion, Crossing, Decisions, Labels, Outcomes, Predictions
from fairquality.needs.records import Encoder, Records
from fairquality.needs.table import Column, Groups, Need, Rule, Table
from fairquality.needs.tally import Floats, Ints, Tally, distinct_rows, divide
from fairquality.query.parsing import literal
from fairquality.query.plan import together
from fairquality.rates.fractions import Fraction, Fractions, fractions_of
from fairquality.rates.left_out import LeftOut
from fairquality.rates.rates import Rates, clopper_pearson
from fairquality.register.decorators import measure, rate, report_format, rule, synthesis
from fairquality.register.entries import Baseline, CatalogFile, Measure, Metadata, Synthesis
from fairquality.register.hooks import hookimpl
from fairquality.register.register import Register, Shelf
from fairquality.register.standards import Standard
from fairquality.reports import wording
from fairquality.reports.html import html_of
from fairquality.reports.page import Page, Section
from fairquality.reports.report import Report
from fairquality.results import Group, Result, Rows, Verdict, name_of
from fairquality.scoring import Scorer
from fairquality.text import FORMULA, fold, inert, printable
from fairquality.validation import Model, Texts, validate

__all__ = [
    "FORMULA",
    "MISSING",
    "Audit",
    "Baseline",
    "CatalogFile",
    "Column",
    "Confusion",
    "Counts",
    "Crossing",
    "Decisions",
    "Dot",
    "Dots",
    "Encoder",
    "Floats",
    "Fraction",
    "Fractions",
    "Group",
    "Groups",
    "InputError",
    "Ints",
    "Key",
    "Labels",
    "Lacks",
    "LeftOut",
    "Line",
    "Lines",
    "Listing",
    "Measure",
    "Metadata",
    "Model",
    "Need",
    "Outcomes",
    "Page",
    "Predictions",
    "Rates",
    "Records",
    "Register",
    "Report",
    "Result",
    "Row",
    "Rows",
    "Rule",
    "Scorer",
    "Section",
    "Shelf",
    "Standard",
    "Synthesis",
    "Table",
    "Tally",
    "Texts",
    "Undefined",
    "Value",
    "Verdict",
    "audit",
    "check_measure",
    "clopper_pearson",
    "diff",
    "distinct_rows",
    "divide",
    "fold",
    "fractions_of",
    "hookimpl",
    "html_of",
    "inert",
    "listed",
    "literal",
    "measure",
    "name_of",
    "printable",
    "rate",
    "read_records",
    "refuse_inputs",
    "report_format",
    "rule",
    "synthesis",
    "together",
    "validate",
    "verify",
    "wording",
    "write_whole",
]
