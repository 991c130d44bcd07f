"""The base of all validated records, and their errors in the user's terms."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from fairquality.basics.errors import InputError, located, unknown

Location = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
        use_attribute_docstrings=False,
    )


def _texts(value: object) -> object:
    items = value if isinstance(value, list | tuple | set | range) else [value]
    return [str(item).lower() if isinstance(item, bool) else item for item in items]


Texts = Annotated[tuple[str, ...], BeforeValidator(_texts, json_schema_input_type=Any)]
"""A list of texts, where one text alone will do."""

Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def validate(model: type[M], raw: Mapping[str, Any], place: Callable[[Location], str | None] = lambda _: None) -> M:
    """Validate, and turn pydantic's first complaint into one sentence, placed by `place`."""
    try:
        return model.model_validate(raw)
    except ValidationError as failure:
        error = min(failure.errors(), key=lambda e: e["type"] != "extra_forbidden")
    path = error["loc"]
    with located(place(path)):
        if error["type"] == "extra_forbidden":
            raise unknown("key", str(path[-1]), _keys_at(model, path[:-1]))
        name = ".".join(part for part in path if isinstance(part, str) and "[" not in part)
        message = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
        message = message.split(" or instance of")[0].replace("a valid dictionary", "a mapping of keys to values")
        raise InputError(f"{name}: {message}" if name else message)


def _keys_at(model: type[BaseModel], path: Location) -> list[str]:
    for part in path:
        if part in model.model_fields:
            model = model_in(model.model_fields[str(part)].annotation) or model
    return list(model.model_fields)


def model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(model_in, get_args(annotation))), None)
