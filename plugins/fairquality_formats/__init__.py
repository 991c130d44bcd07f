"""Report formats beyond HTML and the audit file."""

from fairquality_formats.dqv import dqv
from fairquality_formats.junit import junit
from fairquality_formats.markdown import markdown
from fairquality_formats.pdf import pdf
from fairquality_formats.spreadsheet import spreadsheet

__all__ = ["dqv", "junit", "markdown", "pdf", "spreadsheet"]
