"""Report formats beyond HTML and the audit file."""

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_formats import dqv, junit, markdown, pdf, spreadsheet


@fq.hookimpl
def fairquality_formats() -> list[tk.Format]:
    return tk.entries_in([dqv, junit, markdown, pdf, spreadsheet], tk.Format)
