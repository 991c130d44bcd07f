"""The kinds of entry in the register, and their metadata."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_type_hints

from pydantic import Field, create_model

from fairquality.basics.validation import Model, Texts

if TYPE_CHECKING:
    from fairquality.catalog.model import Read
    from fairquality.query.model import Engine
    from fairquality.sources.opener import Opener

NOT_STATED = "not stated"
Kind = Literal["measure", "rate", "statistic", "estimate", "rule", "synthesis"]
Question = Literal["treatment", "representation", "soundness"]
"""Are groups treated alike? Is everyone represented? Is the data sound?"""


def question_of(characteristic: str) -> Question:
    """For an entry that does not say."""
    if characteristic == "fairness":
        return "treatment"
    return "representation" if characteristic in ("coverage", "balance") else "soundness"


class Wording(Model):
    """How a report speaks of a rate. {positive} and {negative} become "favourable" or "unfavourable"."""

    event: str = Field(description='What those counted have in common: "got the {positive} decision".')
    among: str = Field("", description='Who is in the denominator: "whose true outcome was {positive}".')
    higher_is: Literal["positive", "negative", "better", "worse"] | None = None


class Metadata(Model):
    """What the register, the audit file and the reports say of a measure or a synthesis."""

    id: str
    name: str = Field(pattern=r"^[A-Za-z_][\w-]*$")
    kind: Kind
    title: str
    aliases: Texts = ()
    needs: str = Field("", description="The type of the first parameter.")
    description: str = NOT_STATED
    characteristic: str = NOT_STATED
    question: Question = Field("soundness", description="Which of a report's questions it answers.")
    phrase: str | None = Field(None, description='How a sentence names its value, such as "F1 score".')
    function: str = NOT_STATED
    range: tuple[float | None, float | None] = (None, None)
    better: Literal["higher", "lower"] | None = None
    target_entities: str = NOT_STATED
    stages: str = NOT_STATED
    method: str = NOT_STATED
    references: Texts = ()
    misleads: str | None = None
    advice: str | None = Field(None, description="What to do when a check fails.")
    wording: Wording | None = None
    extremes_only: bool = Field(False, description="A synthesis that only the highest and lowest rates move.")
    in_units: bool = Field(False, description="A synthesis in the groups' own units, which their range bounds.")
    bare_estimate: bool = Field(False, description="Chance moves it, and it has no interval.")
    enforces: Texts = Field((), description="The keys of the declarations that it holds a table to.")
    standard: str | None = None
    source: Literal["table", "table and rules", "metadata", "declared"] | None = None
    basis: Literal["corroborated", "interpreted"] | None = Field(None, description="How sure our reading of it is.")
    change: str | None = None
    version: str = "1"
    plugin: str = NOT_STATED

    @property
    def is_estimate(self) -> bool:
        """Whether it gives each group a value with bounds, which a synthesis then compares."""
        return self.kind in ("rate", "statistic", "estimate")


@dataclass(frozen=True)
class Described:
    """A function with metadata. Its keyword-only parameters are set by checks."""

    meta: Metadata
    function: Callable[..., Any]
    defaults: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, *args: Any, **params: Any) -> Any:
        return self.function(*args, **params)

    @property
    def name(self) -> str:
        return self.meta.name

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @property
    def need(self) -> Any:
        """The type of the first parameter, which says what the function needs."""
        return self._hints.get(next(iter(inspect.signature(self.function).parameters), ""))

    @cached_property
    def parameters(self) -> type[Model]:
        fields: dict[str, Any] = {
            p.name: (self._hints.get(p.name, Any), ... if p.default is p.empty else p.default)
            for p in inspect.signature(self.function).parameters.values()
            if p.kind is p.KEYWORD_ONLY
        }
        return create_model(self.name, __base__=Model, **fields) if fields else Model


@dataclass(frozen=True)
class Measure(Described):
    """A measure of any kind."""

    is_slow: bool = False
    """Whether its bounds take so long for each group that a simulation should try few."""


@dataclass(frozen=True)
class Synthesis(Described):
    """Turns the groups' rates into one number."""

    interval: Callable[..., tuple[float, float]] | None = None


@dataclass(frozen=True)
class CatalogFile:
    """A catalog that users can name. The name is the file's, without its ending."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem


@dataclass(frozen=True)
class Format:
    """Renders a report. The name is the file ending, without its dot."""

    name: str
    render: Callable[[Any], str | bytes]
    pages: bool = False
    """Whether it renders a `Page` too."""
    register: bool = False
    """Whether it renders a `Register` too."""


@dataclass(frozen=True)
class Baseline:
    """A model that stands in for one that does not exist yet."""

    name: str
    description: str
    predict: Callable[[Any, Any, Any], Any]
    """From features, labels (1, 0 or NaN) and weights or None, to each row's out-of-fold probability."""


@dataclass(frozen=True)
class FileSource:
    """Reads one kind of file, which is known by its ending or else by its first bytes."""

    name: str
    read: Callable[[Path, "Read"], Any]
    """From a path and the catalog's `read` section to a Polars, pandas or Arrow frame."""
    endings: tuple[str, ...] = ()
    signatures: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Connector:
    """Opens a table where it lives, with an engine that runs the queries there."""

    name: str
    accepts: Callable[[Any, "Read", "Opener"], bool]
    open: Callable[[Any, "Read", "Opener"], "Engine"]
