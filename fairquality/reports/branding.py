"""How an organisation dresses its reports. None of it is part of the audit."""

import base64
import mimetypes
from functools import cached_property
from pathlib import Path

from fairquality.basics.errors import InputError
from fairquality.basics.files import local
from fairquality.basics.validation import Model

_LOGO_BYTES = 2_000_000


class Branding(Model):
    organisation: str | None = None
    logo: Path | None = None
    template: Path | None = None
    """A Jinja2 file of blocks that replace those of report.html."""

    @property
    def files(self) -> list[Path]:
        return list(filter(None, [self.logo, self.template]))

    @cached_property
    def logo_uri(self) -> str | None:
        if not self.logo:
            return None
        kind, content = mimetypes.guess_type(self.logo.name)[0], _read(self.logo)
        if kind not in ("image/png", "image/jpeg", "image/svg+xml") or len(content) > _LOGO_BYTES:
            raise InputError(f"The logo should be a PNG, JPEG or SVG file of at most {_LOGO_BYTES:,} bytes.")
        return f"data:{kind};base64,{base64.b64encode(content).decode()}"

    @cached_property
    def blocks(self) -> str | None:
        return _read(self.template).decode("utf-8-sig", errors="replace") if self.template else None


def _read(path: Path) -> bytes:
    try:
        return local(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
