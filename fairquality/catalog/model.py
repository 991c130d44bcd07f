"""What a catalog may say. The JSON Schema for editors is made from these models."""

import codecs
from datetime import date
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from fairquality.basics.text import fold
from fairquality.basics.validation import Lowered, Model, Texts
from fairquality.catalog.requirements import Answer, Issuer, Requirement

Keys = TypeVar("Keys", bound=Model)
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"'{name}' is not the name of an encoding") from None


class Read(Model):
    """How to read a file, where the file leaves it open."""

    header_row: int | None = Field(None, ge=1, description="The line or row of the column names, from 1.")
    first_row: int | None = Field(None, ge=1, description="The row of the first record, if not the next.")
    names: Texts = Field((), description="Column names, for a file with no header.")
    counts: Texts = Field((), description="Columns that each count one outcome. They become `outcome` and `count`.")
    separator: Annotated[str, Field(pattern="^[\t -!#-~]$")] | None = None
    decimal: Literal[".", ","] | None = None
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    sheet: str | None = None
    day_first: bool | None = Field(None, description="Whether 01/02/2024 is the first of February.")
    first_year: int | None = Field(None, ge=1900, le=1999, description="With 1930, 30 is 1930 and 29 is 2029.")
    table: str | None = Field(None, description="In a database: schema.table.")
    row_security: bool | None = Field(None, description="Audit only the rows that a database lets the role see.")
    engine: Annotated[str, Lowered] | None = Field(None, description="What runs the queries: polars, or a plugin's.")
    footer_rows: int | None = Field(None, ge=0, description="Filled rows at the end that are not records.")

    @field_validator("separator", mode="before")
    @classmethod
    def _by_name(cls, value: Any) -> Any:
        return _SEPARATORS.get(str(value).lower(), value)


class Extensible(Model):
    """A part of a catalog to which plugins add keys."""

    def of(self, keys: type[Keys]) -> Keys:
        """Itself, typed as the plugin's model of its keys."""
        assert isinstance(self, keys), f"no plugin provides {keys.__name__}"
        return self


_VACUOUS = (("type", "text"), ("type", "category"))
Bound = Annotated[float | date, Field(union_mode="left_to_right")]


class Declaration(Extensible):
    """What is expected of one column."""

    type: Annotated[Literal["integer", "number", "text", "category", "date", "boolean"], Lowered] | None = None
    values: Texts = ()
    bins: tuple[Bound, ...] = Field((), description="Numbers or dates: [25, 46] gives <25, 25 to <46 and >=46.")
    min: Bound | None = None
    max: Bound | None = None
    pattern: str | None = Field(None, description="A regular expression that the whole cell matches.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark, if not that of `read`.")
    format: str | None = Field(None, description="A date format, such as %d/%m/%Y.")
    min_length: int | None = Field(None, ge=0)
    max_length: int | None = Field(None, ge=0)
    required: bool = False
    key: bool = Field(False, description="The key columns together identify a record.")
    unique: bool = False
    references: str | None = Field(None, pattern=r"^[^.]+\..+$", description="TABLE.COLUMN")
    description: str | None = None
    missing: Texts = ()
    exact: bool = Field(False, description="Keep spellings apart in groups and outcomes.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(set(map(type, self.bins))) > 1 or list(self.bins) != sorted(set(self.bins)):
            raise ValueError("bins should be all numbers or all dates, and rise from first to last")
        if len({value if self.exact else fold(value) for value in self.values}) < len(self.values):
            raise ValueError("values lists one value twice (add `exact: true` if the spellings differ on purpose)")
        bounds: list[Any] = [self.min, self.max]
        if None not in bounds and (type(self.min) is not type(self.max) or bounds[0] > bounds[1]):
            raise ValueError("min should be of the same type as max, and not above it")
        return self

    def states(self, key: str) -> bool:
        """Whether the key gives something that cells can be held to. Any cell is text."""
        value = getattr(self, key, None)
        return not (value is None or value is False or value in ((), {}) or (key, value) in _VACUOUS)


class Classes(Model):
    """An outcome with more than two values."""

    classes: str


class TableSettings(Model):
    """What a table's columns mean."""

    derive: dict[str, str] = Field({}, description="New columns, each an expression over the others.")
    where: str | None = None
    sensitive: Texts = ()
    label: Classes | str | None = None
    prediction: Classes | str | None = None
    favourable: Annotated[Literal["positive", "negative"], Lowered] = "positive"
    outcome: str | None = Field(None, description="The true value, where it is a number. The score predicts it.")
    score: str | None = None
    count: str | None = None
    weight: str | None = None
    unit: str | None = Field(None, description="Rows with one value here are one person. `none` turns the guess off.")
    ignore: Texts = Field((), description="Columns that are not features, and that no model may use.")
    missing: Texts = ()
    columns: dict[str, Annotated[Declaration, BeforeValidator(lambda value: value or {})]] = {}
    impossible: tuple[dict[str, Texts], ...] = Field((), description="Combinations that cannot occur.")
    read: Read = Field(default_factory=Read)


class SecondTable(TableSettings):
    """A second table."""

    split: bool | None = Field(None, description="Whether it inherits the audited table's `data` section.")


class Data(TableSettings):
    """The audited table."""

    undeclared: ClassVar[Declaration] = Declaration.model_construct()
    """That of a column which has none."""

    baseline: Annotated[bool | str, Field(union_mode="left_to_right", description="Audit a simple model.")] = False
    as_of: date | None = Field(None, description="The day from which ages are counted.")
    tables: dict[str, SecondTable] = {}


class Check(Model):
    """A measure with its columns and limits. Any other key is a parameter."""

    model_config = ConfigDict(extra="allow")

    id: str | None = None
    measure: str | None = None
    by: Texts | None = Field(None, description="An empty list leaves the check unassessed until it is filled.")
    column: Texts | None = None
    within: Texts | None = None
    where: str | None = Field(None, description="Of the rows that the audit has, only these.")
    label: Classes | str | None = None
    prediction: Classes | str | None = None
    score: str | None = None
    favourable: Annotated[Literal["positive", "negative"], Lowered] | None = None
    title: str | None = None
    owner: str | None = Field(None, description="Who answers for it.")
    severity: Annotated[Literal["fail", "warn"], Lowered] = Field("fail", description="A warning fails no audit.")
    min: float | None = None
    max: float | None = None
    judge: Annotated[Literal["interval", "value"], Lowered] | None = None
    limit_only_for: Literal["single_columns", "used_columns", "score_alone"] | None = Field(
        None, description="Elsewhere the value is shown without the limit."
    )

    @property
    def has_limit(self) -> bool:
        return self.min is not None or self.max is not None

    @property
    def params(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class Catalog(Extensible):
    """A file of checks."""

    title: str | None = None
    description: str | None = None
    include: Texts = ()
    data: Data = Field(default_factory=Data)
    checks: tuple[Check, ...] = ()
    sources: dict[str, str] = Field({}, description="Where each check's limit comes from, by its id.")
    changes: dict[str, str] = Field({}, description="Why a check departs from its standard, by its id.")
    requirements: tuple[Requirement, ...] = ()
    declarations: dict[str, Answer] = Field({}, description="Answers to the requirements' questions, by name.")
    report: Issuer = Field(default_factory=Issuer)
    bands: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(
        {"excellent": 0.99, "good": 0.95, "fair": 0.8, "poor": 0}, description="Each rating's lowest value."
    )
    suppress_below: int = Field(5, ge=0, description="Reports withhold the figures of smaller groups.")

    @property
    def has_limits(self) -> bool:
        return any(check.has_limit for check in self.checks)
