"""PDF, printed from the HTML report."""

import fairquality as fq


@fq.report_format("pdf", pages=True)
def pdf(report: fq.Report | fq.Page) -> bytes:
    try:
        from weasyprint import HTML
        from weasyprint.urls import URLFetcher
    except (ImportError, OSError):
        raise fq.InputError("PDF needs WeasyPrint and the Pango library. In a clone: pip install '.[pdf]'") from None
    # A logo or a template must not make it read a file or a URL.
    page = HTML(string=fq.html_of(report), url_fetcher=URLFetcher(allowed_protocols=["data"]))
    return bytes(page.write_pdf())
