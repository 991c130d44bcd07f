"""Everything that `fairquality` offers to programs and plugins."""

from fairquality.api import Audit, audit
from fairquality.conformance import check_measure
from fairquality.errors import InputError, Lacks, Undefined, listed
from fairquality.judging import Value
from fairquality.needs.counts import Counts
from fairquality.needs.outcomes import Confusion, Decisions, Labels, Predictions
from fairquality.needs.table import Column, Groups, Need, Rule, Table
from fairquality.needs.tally import Floats, Tally
from fairquality.query.parsing import literal
from fairquality.query.plan import together
from fairquality.rates.rates import Rates
from fairquality.register.decorators import measure, rate, report_format, rule, synthesis
from fairquality.register.entries import CatalogFile, Measure, Synthesis
from fairquality.register.hooks import hookimpl
from fairquality.register.register import Register
from fairquality.register.standards import Standard
from fairquality.reports.report import Report
from fairquality.results import Group, Result, Rows, name_of
from fairquality.text import fold
from fairquality.validation import Texts

__all__ = [
    "Audit",
    "CatalogFile",
    "Column",
    "Confusion",
    "Counts",
    "Decisions",
    "Floats",
    "Group",
    "Groups",
    "InputError",
    "Labels",
    "Lacks",
    "Measure",
    "Need",
    "Predictions",
    "Rates",
    "Register",
    "Report",
    "Result",
    "Rows",
    "Rule",
    "Standard",
    "Synthesis",
    "Table",
    "Tally",
    "Texts",
    "Undefined",
    "Value",
    "audit",
    "check_measure",
    "fold",
    "hookimpl",
    "listed",
    "literal",
    "measure",
    "name_of",
    "rate",
    "report_format",
    "rule",
    "synthesis",
    "together",
]
