"""The `study` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import fairquality as fq
from fairquality.commands import PAGE_ENDINGS, Force, Outputs, check_outputs, say


def study(
    audit_files: Annotated[list[Path], Argument(metavar="AUDIT.json...")], output: Outputs = None, force: Force = False
) -> None:
    """Relate completeness to unfairness across audits."""
    from fairquality_study.study import page_of

    check_outputs(output or [], PAGE_ENDINGS, audit_files)
    page = page_of([fq.Audit.load(path) for path in audit_files])
    for path in output or ():
        page.save(path, force=force)
    say(page.conclusion, *(f"Wrote {path}" for path in output or ()))
