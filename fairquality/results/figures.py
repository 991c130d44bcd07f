"""What a plugin draws. A figure is data, kept in the audit file, so a report needs no plugin and runs none."""

from typing import Annotated, Literal

from pydantic import Field

from fairquality.basics.validation import Model

Key = tuple[str, ...]


class Shown(Model):
    reveals: tuple[Key, ...] = Field((), description="The groups whose figures it shows. Small ones withhold it.")


class Line(Shown):
    name: str
    x: tuple[float, ...]
    y: tuple[float | None, ...]
    low: tuple[float | None, ...] = Field((), description="With `high`, a band around the line.")
    high: tuple[float | None, ...] = ()


class Lines(Shown):
    """A line chart."""

    kind: Literal["lines"] = "lines"
    title: str
    x_label: str
    items: tuple[Line, ...]


class Dot(Shown):
    name: str
    value: float
    interval: tuple[float, float] | None = None
    box: tuple[float, float] | None = Field(None, description="The quartiles, for a box plot.")
    note: str = ""


class Dots(Shown):
    """Named values on one axis."""

    kind: Literal["dots"] = "dots"
    title: str
    items: tuple[Dot, ...]
    axis: tuple[float, float] | None = None


class Row(Shown):
    cells: tuple[str, ...]


class Listing(Shown):
    """A table of text."""

    kind: Literal["listing"] = "listing"
    title: str
    header: tuple[str, ...]
    items: tuple[Row, ...]


Figure = Annotated[Lines | Dots | Listing, Field(discriminator="kind")]
