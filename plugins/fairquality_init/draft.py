"""Writes the draft: what the columns are, and guesses at the sensitive ones and the outcomes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from fairquality import Register, Table, together
from fairquality.toolkit import (
    FALSE,
    TRUE,
    Catalog,
    Dataset,
    fold,
    literal,
    located,
    named_like,
    open_table,
    printable,
    quoted,
    resolve,
    run,
    size,
    sounds_like_harm,
    validate,
)
from fairquality_init import frictionless
from fairquality_init.profile import Profile, profile

_AGE = "age(group|band|cat|range)?|alter|edad|edat"
_SENSITIVE = (
    "sex[eo]?|gender|geschlecht|(fe)?male",
    "race|racial|.*ethnic.*|minority|hispanic",
    _AGE,
    "national.*|nacional.*|native|foreign|citizen.*",
    "disab.*",
    "religio.*",
    "marital|marriage",
    "pregnan.*|veteran",
)
_MOST_CODES = 300
_NO_TABLE = ("data:", "  sensitive: []  # the columns that form groups", "  # label: COLUMN", "  # prediction: COLUMN")
_LABEL = "label|target|outcome|class|truth|actual|y|qualified|default|recid.*|fraud|income|churn.*|survived|repaid"
_PREDICTION = "pred.*|decision|selected|hired|approved|accepted|admitted|flagged|shortlisted|deny|denied|rejected"


def draft(source: Any, read: Mapping[str, Any], schema: Path | None, catalogs: Sequence[str]) -> str:
    catalog = resolve(catalogs or ["default"], {}, Register()).catalog
    has_table = source is not None
    lines = [
        f"include: {_yaml(list(catalogs) or ['default'])}  # `fairquality catalogs` lists the others",
        *(_about_table(source, read, schema, titled=not catalog.title) if has_table else _NO_TABLE),
        "checks:",
        *(f"  # - {{id: {check.id}, by: [COLUMN]}}" for check in catalog.checks if check.by == ()),
        "  # - {id: completeness, min: 0.99}  # changes a limit of an included catalog",
        '  # - {measure: semantic_consistency, rule: "start_date <= end_date", min: 1}',
        *_questions(catalog),
    ]
    return "\n".join(lines) + "\n"


def _questions(catalog: Catalog) -> Iterator[str]:
    if catalog.report.signatures:
        yield from ["report:", "  organisation:", "  evaluators: []"]
    asked = {name: (r, text) for r in catalog.requirements for name, text in (r.declarations | r.dates).items()}
    if asked:
        yield "# Answer each in plain text, or as {text: ..., by: ..., date: ...}. An empty answer counts as missing."
        yield "# Where a check or a table does not apply, add its name here, with the reason."
        yield "declarations:"
    for name, (requirement, question) in asked.items():
        form = " (YYYY-MM-DD)" if name in requirement.dates else ""
        yield "  " + _comment(f"{requirement.clause or requirement.id}: {question}{form}")
        yield f"  {_yaml(name)}:"


def _about_table(source: Any, read: Mapping[str, Any], schema: Path | None, *, titled: bool) -> list[str]:
    with open_table(source, read=dict(read)) as table:
        engine = table.dataset.engine
        rows, _ = run(size(table.dataset))
        profiles = run(together(map(profile, table.columns)))
        stated, lost = frictionless.declarations(schema, partial(_reads_as_numbers, table)) if schema else ({}, [])
        with located(str(schema)):
            validate(type(table.data), {"columns": stated})
            stated = {table.column(name).name: declared for name, declared in stated.items()}
    for column in profiles:
        if column.name in stated:
            column.declaration, column.remarks = stated[column.name], []
    sensitive = _sensitive(profiles)
    return [
        _comment(
            f"A draft from the {rows:,} rows of {engine.name}. Change it to what you require, and check every guess."
        ),
        "# A range that was seen is only a suggestion: give the column a `min` and a `max` to require one.",
        *(_comment(f"Not carried over from the schema: {text}") for text in lost),
        *([f"title: {_yaml(f'Audit of {engine.name}')}"] if titled else []),
        "data:",
        *([f"  read: {_yaml(dict(read))}"] if read else []),
        f"  sensitive: {_yaml(sensitive)}  # guessed from the names; add any column that forms groups of people",
        *_outcomes([column for column in profiles if column.name not in sensitive]),
        "  columns:",
        *(
            f"    {_yaml(c.name)}: {_yaml(c.declaration)}  {_comment('; '.join(c.remarks))}".rstrip(" #")
            for c in profiles
        ),
    ]


def _reads_as_numbers(table: Table, name: str, decimal: str) -> bool:
    data = table.data.model_copy(update={"read": table.data.read.model_copy(update={"decimal": decimal})})
    spelled = Table(Dataset(table.dataset.engine, data, {}), table.catalog, table.register)
    column = spelled.column(name)
    return not run(spelled.count(f"TEXT({column}) ~ '[0-9]' AND NUMBER({column}) IS NULL"))[0]


def _sensitive(profiles: list[Profile]) -> list[str]:
    """One column for each attribute. More than three would leave their intersection nearly empty."""
    chosen: list[Profile] = []
    for words in _SENSITIVE:
        likely = sorted((c for c in profiles if named_like(c.name, words)), key=lambda column: not column.values)
        if likely and len(chosen) < 3 and _forms_groups(likely[0]) and likely[0] not in chosen:
            chosen.append(likely.pop(0))
        for column in likely:
            column.remarks.append("may be sensitive")
    for column in chosen:
        if column.edges and named_like(column.name, _AGE) and not 0 < len(column.values) <= 10:
            column.declaration["bins"] = column.edges
        elif not column.values:
            column.declaration["type"] = "category"  # other numbers are codes, and each is a group
    return [column.name for column in chosen]


def _forms_groups(column: Profile) -> bool:
    return bool(column.values or (column.edges and (named_like(column.name, _AGE) or column.distinct <= _MOST_CODES)))


def _outcomes(profiles: list[Profile]) -> Iterator[str]:
    two_valued = [column for column in profiles if len(column.values) == 2]
    guessed = []
    for role, words, meaning in (("prediction", _PREDICTION, "the decision"), ("label", _LABEL, "the true outcome")):
        if likely := [column for column in two_valued if named_like(column.name, words)]:
            guessed.append(_positive(likely[-1]))
            two_valued.remove(likely[-1])
            yield f"  {role}: {_yaml(_positive(likely[-1]))}  # a guess at {meaning}"
        else:
            yield f"  # {role}: COLUMN  # {meaning}: a yes/no column, or a condition such as score >= 0.5"
    if two_valued:
        yield "  " + _comment("Other columns with two values: " + ", ".join(column.name for column in two_valued[:12]))
    favourable = "negative" if sounds_like_harm(guessed) else "positive"
    yield f"  {'' if guessed else '# '}favourable: {favourable}  # the outcome that is good for the person"
    scores = (c for c in profiles if c.edges and named_like(c.name, "score|probability|proba?"))
    if score := next(scores, None):
        yield f"  score: {_yaml(score.name)}  # a guess"


def _positive(column: Profile) -> str:
    """The column itself, or else a condition for its rarer value."""
    if set(map(fold, column.values)) <= {*TRUE, *FALSE}:
        return column.name
    return f"{quoted(column.name)} = {literal(min(column.values, key=column.values.__getitem__))}"


class _OneLine(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if data.isprintable() else '"')


_OneLine.add_representer(str, _OneLine.represent_str)


def _yaml(value: Any) -> str:
    options: dict[str, Any] = {"default_flow_style": True, "allow_unicode": True, "sort_keys": False, "width": math.inf}
    return str(yaml.dump([value], Dumper=_OneLine, **options)).strip()[1:-1]


def _comment(text: str) -> str:
    return "# " + printable(text)
