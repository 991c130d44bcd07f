"""A catalog's check, joined with its measure and validated before any row is counted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from fairquality.basics.errors import InputError, located, unknown
from fairquality.basics.validation import Model, validate
from fairquality.catalog.model import Check
from fairquality.catalog.resolve import Resolved
from fairquality.register.entries import Measure, Synthesis
from fairquality.register.register import Register
from fairquality.results.model import Limit
from fairquality.stats.gaps import Gap, Options

_OWN_DATA = ("where", "label", "prediction", "score", "favourable")
"""The keys of `data` that a check can set for itself."""


class _Grouped(Model):
    keep_missing: bool = False


@dataclass(frozen=True, eq=False)
class ReadyCheck:
    id: str
    check: Check
    place: Callable[..., str | None]
    optional: bool
    """Whether it comes from a built-in catalog, and so is no error if it lacks something."""
    is_users: bool
    """Whether the user wrote or changed it."""
    measure: Measure
    params: dict[str, Any] = field(default_factory=dict)
    gap: Gap | None = None
    limit: Limit | None = None
    keep_missing: bool = False
    shown: dict[str, Any] = field(default_factory=dict)
    """The parameters, for the audit file."""
    lacks: str | None = None

    @property
    def own(self) -> dict[str, Any]:
        return {key: value for key in _OWN_DATA if (value := getattr(self.check, key)) is not None}


def prepare(check: Check, resolved: Resolved, register: Register) -> ReadyCheck:
    name = str(check.id)

    def place(*key: str | int) -> str | None:
        return resolved.places.get(("checks", name, *key[:1])) or resolved.places["checks", name]

    with located(place("measure")):
        measure = register.measures[str(check.measure)]
    check = _with_parameters_first(check, measure)
    given = {**measure.defaults, **{key: value for key, value in check.params.items() if value is not None}}
    compares = measure.meta.is_estimate or (measure.meta.kind == "rule" and bool(check.by))
    with located(place("synthesis")):
        synthesis = register.syntheses[str(given.pop("synthesis", "range"))] if compares else None
    models: list[type[Model]] = [measure.parameters, *([_Grouped] if compares or measure.need.grouped else [])]
    models += [synthesis.parameters, Options] if synthesis else []
    known = [key for model in models for key in model.model_fields]
    for key in given:
        with located(place(key)):
            if key not in known:
                raise unknown(f"key or parameter of {measure.name}", key, [*Check.model_fields, *known])
    optional = name in resolved.optional
    prepared = ReadyCheck(
        id=name,
        check=check,
        place=place,
        optional=optional,
        is_users=not optional or name in resolved.amended,
        measure=measure,
    )
    fields = measure.parameters.model_fields
    required = [f"`{key}`" for key, about in fields.items() if about.is_required() and key not in given]
    if check.by == () and measure.need.grouped:
        required.append("`by`")
    if required and optional:
        return replace(prepared, lacks=" and ".join(required) + " on this check")
    values = [
        validate(model, {k: v for k, v in given.items() if k in model.model_fields}, lambda path: place(*path))
        for model in models
    ]
    shown = {"synthesis": synthesis.name} if synthesis else {}
    for model, value in zip(models, values, strict=True):
        shown |= value.model_dump(mode="json", exclude_unset=model in (_Grouped, Options), exclude_none=True)
    with located(place()):
        _check_shape(check, measure)
        limit = _limit(check, measure, synthesis)
        if limit:
            origin = {"source": resolved.catalog.sources.get(name), "is_users": name in resolved.own_limits}
            limit = limit.model_copy(update=origin)
        if limit and synthesis and not synthesis.interval and check.judge != "value":
            raise InputError(
                f"The synthesis {synthesis.name} has no interval, so a limit on it cannot allow for chance, and it may "
                "be 0 while groups are far apart. Use `range`, or add `judge: value` to judge the bare value."
            )
        if limit and measure.meta.bare_estimate and check.judge != "value":
            raise InputError(
                f"{measure.name} has no interval, so a limit on it cannot allow for chance. "
                "Add `judge: value` to judge the bare value."
            )
    options = values[-1]
    gap = Gap(synthesis, dict(values[-2]), options, limit) if synthesis and isinstance(options, Options) else None
    keep_missing = bool(shown.get("keep_missing"))
    return replace(prepared, params=dict(values[0]), gap=gap, limit=limit, keep_missing=keep_missing, shown=shown)


def _with_parameters_first(check: Check, measure: Measure) -> Check:
    """A key that is also a parameter of the measure, as `label` is of label_abundance, is that parameter."""
    shared = (
        {*_OWN_DATA, "title", "owner", "severity"} & check.model_fields_set & measure.parameters.model_fields.keys()
    )
    if not shared:
        return check
    without = Check.model_validate(check.model_dump(exclude_unset=True, exclude=shared))
    without.model_extra.update({key: getattr(check, key) for key in shared})  # type: ignore[union-attr]
    return without


def _check_shape(check: Check, measure: Measure) -> None:
    if check.by and not (measure.need.grouped or measure.meta.kind == "rule"):
        raise InputError(
            f"{measure.name} does not compare groups, so it takes no `by`. Use `within` for one result each."
        )
    if check.column and not measure.need.per_column:
        hint = " Did you mean `by`?" if measure.need.grouped else ""
        raise InputError(f"{measure.name} takes no `column`.{hint}")


def _limit(check: Check, measure: Measure, synthesis: Synthesis | None) -> Limit | None:
    if not check.has_limit:
        return None
    judged = synthesis or measure
    low, high = judged.meta.range
    least, most = measure.meta.range
    if synthesis and synthesis.meta.in_units and least is not None and most is not None:
        high = most - least
    for bound in (check.min, check.max):
        if bound is not None and ((low is not None and bound < low) or (high is not None and bound > high)):
            raise InputError(f"The limit {bound:g} is outside the values of {judged.name}. Write 80% as 0.8.")
    if check.min is not None and check.max is not None and check.min > check.max:
        raise InputError("`min` is above `max`.")
    right = {"higher": "min", "lower": "max", None: None}[judged.meta.better]
    is_gap = judged.meta.kind == "synthesis" or judged.meta.question == "treatment"
    if is_gap and right and getattr(check, right) is None:
        raise InputError(
            f"This check compares groups by `{judged.name}`, where {judged.meta.better} is fairer, "
            f"so its limit should be `{right}`."
        )
    return Limit(min=check.min, max=check.max, judge=check.judge or "interval")
