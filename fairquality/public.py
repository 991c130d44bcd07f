"""Everything that `fairquality` offers to programs and plugins."""

from fairquality.audits.api import Audit, audit, read_records
from fairquality.audits.conformance import check_measure
from fairquality.audits.scorer import Scorer
from fairquality.basics.errors import InputError, Lacks, Undefined, listed
from fairquality.basics.files import refuse_inputs, write_whole
from fairquality.basics.text import FORMULA, fold, inert, printable
from fairquality.basics.validation import Model, Texts, validate
from fairquality.gate.diff import diff
from fairquality.gate.verify import verify
from fairquality.needs.counts import Counts
from fairquality.needs.grouping import MISSING
from fairquality.needs.outcomes import Confusion, Crossing, Decisions, Labels, Outcomes, Predictions
from fairquality.needs.records import Encoder, Records
from fairquality.needs.table import Column, Groups, Need, Rule, Table
from fairquality.needs.tally import Floats, Ints, Tally, distinct_rows, divide
from fairquality.query.parsing import literal
from fairquality.query.plan import together
from fairquality.register.decorators import measure, rate, report_format, rule, synthesis
from fairquality.register.entries import Baseline, CatalogFile, Measure, Metadata, Synthesis
from fairquality.register.hooks import hookimpl
from fairquality.register.register import Register
from fairquality.register.standards import Standard
from fairquality.reports import wording
from fairquality.reports.html import html_of
from fairquality.reports.page import Page, Section
from fairquality.reports.report import Report
from fairquality.results.figures import Dot, Dots, Key, Line, Lines, Listing, Row
from fairquality.results.judging import Value
from fairquality.results.model import Group, Result, Rows, Verdict, name_of
from fairquality.stats.fractions import Fraction, Fractions, fractions_of
from fairquality.stats.left_out import LeftOut
from fairquality.stats.rates import Rates, clopper_pearson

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
    "Entries",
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
