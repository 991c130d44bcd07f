"""The catalog's model, with the keys that plugins add."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, create_model

from fairquality.basics.errors import InputError
from fairquality.basics.validation import Model, model_in
from fairquality.catalog.model import Catalog, Data, Declaration, SecondTable
from fairquality.register.register import Register


def catalog_model(register: Register) -> type[Catalog]:
    _check_keys(Declaration, register.column_keys)
    _check_keys(Catalog, register.catalog_keys)
    return _extended(tuple(register.column_keys), tuple(register.catalog_keys))


def _check_keys(base: type[Model], added: Mapping[Any, str]) -> None:
    owners = dict.fromkeys(base.model_fields, "fairquality")
    for model, plugin in added.items():
        for key, field in model.model_fields.items():
            if key in owners:
                raise InputError(f"Two plugins provide a key named '{key}': {owners[key]} and {plugin}. Rename one.")
            if field.is_required():
                raise InputError(f"The key '{key}' of {plugin} needs a default, since most catalogs will lack it.")
            owners[key] = plugin
        _refuse_lenient_parts(model, plugin, set())


def _refuse_lenient_parts(model: type[BaseModel], plugin: str, seen: set[type[BaseModel]]) -> None:
    """By default, pydantic drops a misspelt key in silence."""
    if model.model_config.get("extra", "ignore") == "ignore":
        raise InputError(
            f"{model.__name__} of {plugin} would ignore unknown keys. Base it on fairquality.toolkit.Model."
        )
    for part in {model_in(field.annotation) for field in model.model_fields.values()} - seen:
        if part:
            _refuse_lenient_parts(part, plugin, seen | {model, part})


@lru_cache(maxsize=8)
def _extended(column_keys: tuple[type[Model], ...], sections: tuple[type[Model], ...]) -> type[Catalog]:
    declaration: Any = _subclass(Declaration, column_keys)
    columns: Any = dict[str, Annotated[declaration, BeforeValidator(lambda value: value or {})]], {}
    second: Any = _subclass(SecondTable, columns=columns)
    data = _subclass(Data, columns=columns, tables=(dict[str, second], {}))
    data.undeclared = declaration.model_construct()
    catalog: type[Catalog] = _subclass(Catalog, sections, data=(data, Field(default_factory=data)))
    return catalog


def _subclass(base: type[Model], added: tuple[type[Model], ...] = (), **fields: Any) -> Any:
    return create_model(base.__name__, __base__=(base, *added), __doc__=base.__doc__, **fields)
