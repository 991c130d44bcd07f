"""The names of `fairquality` itself: all that the manual uses. `toolkit` has the helpers for plugins."""

from fairquality.audits.api import Audit, audit, read_records
from fairquality.audits.conformance import check_measure
from fairquality.audits.scorer import Scorer
from fairquality.basics.errors import InputError, Lacks, Undefined
from fairquality.basics.files import write_whole
from fairquality.basics.validation import Texts
from fairquality.gate.diff import diff
from fairquality.gate.verify import verify
from fairquality.needs.counts import Counts
from fairquality.needs.outcomes import Confusion, Decisions, Labels, Outcomes, Predictions
from fairquality.needs.records import Encoder, Records
from fairquality.needs.table import Column, Groups, Need, Table
from fairquality.needs.tally import Floats
from fairquality.query.plan import together
from fairquality.register.decorators import measure, rate, report_format, rule, source, statistic, synthesis
from fairquality.register.entries import Baseline, CatalogFile
from fairquality.register.hooks import hookimpl
from fairquality.register.keys import CatalogKeys, ColumnKeys
from fairquality.register.register import Register
from fairquality.reports.page import Page, Section
from fairquality.reports.report import Report
from fairquality.results.figures import Dot, Dots, Line, Lines, Listing, Row
from fairquality.results.judging import Value
from fairquality.results.model import Group, Result, name_of
from fairquality.stats.estimates import Estimates, Rates
from fairquality.stats.gathering import fractions_of
from fairquality.stats.metrics import metric

__all__ = [
    "Audit",
    "Baseline",
    "CatalogFile",
    "CatalogKeys",
    "Column",
    "ColumnKeys",
    "Confusion",
    "Counts",
    "Decisions",
    "Dot",
    "Dots",
    "Encoder",
    "Estimates",
    "Floats",
    "Group",
    "Groups",
    "InputError",
    "Labels",
    "Lacks",
    "Line",
    "Lines",
    "Listing",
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
    "Scorer",
    "Section",
    "Table",
    "Texts",
    "Undefined",
    "Value",
    "audit",
    "check_measure",
    "diff",
    "fractions_of",
    "hookimpl",
    "measure",
    "metric",
    "name_of",
    "rate",
    "read_records",
    "report_format",
    "rule",
    "source",
    "statistic",
    "synthesis",
    "together",
    "verify",
    "write_whole",
]
