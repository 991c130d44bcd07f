"""Writes the draft: what the columns are, and guesses at the sensitive ones and the outcomes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from fairquality.catalog.model import Catalog, Data
from fairquality.catalog.resolve import resolve
from fairquality.drafting import frictionless
from fairquality.drafting.profile import Profile, profile
from fairquality.engines.opening import Engines
from fairquality.errors import located
from fairquality.needs.table import Table
from fairquality.query import plan
from fairquality.query.dataset import Dataset
from fairquality.query.parsing import literal, quoted
from fairquality.register.register import Register
from fairquality.running import survey
from fairquality.text import FALSE, TRUE, fold, named_like, printable
from fairquality.validation import validate

_SENSITIVE = (
    "sex[eo]?|gender|geschlecht",
    "race|ethnic.*",
    "age|alter|edad|edat",
    "national.*|nacional.*|native|foreign|citizen.*",
    "disab.*",
    "religio.*",
    "marital|marriage",
    "pregnan.*|veteran",
)
_NO_TABLE = ("data:", "  sensitive: []  # the columns that form groups", "  # label: COLUMN", "  # prediction: COLUMN")
_BAD = "default|recid.*|fraud|churn.*|flagged|risk|reject.*|denied"
_LABEL = "label|target|outcome|class|truth|actual|y|qualified|default|recid.*|fraud|income|churn.*|survived|repaid"
_PREDICTION = "pred.*|decision|selected|hired|approved|accepted|admitted|flagged|shortlisted"


def draft(source: Any, read: Mapping[str, Any], schema: Path | None, catalogs: Sequence[str]) -> str:
    register = Register()
    built_ins = {entry.name: entry.path for entry in register.catalogs}
    catalog = resolve(catalogs or ["default"], {}, built_ins).catalog
    lines = [
        f"include: {_yaml(list(catalogs) or ['default'])}  # `fairquality catalogs` lists the others",
        *(_about_table(source, read, schema, register, titled=not catalog.title) if source else _NO_TABLE),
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
        yield "  " + _comment(
            f"{requirement.clause or requirement.id}: {question}" + " (YYYY-MM-DD)" * (name in requirement.dates)
        )
        yield f"  {_yaml(name)}:"


def _about_table(
    source: Any, read: Mapping[str, Any], schema: Path | None, register: Register, *, titled: bool
) -> list[str]:
    data = validate(Data, {"read": read})
    stated, lost = frictionless.declarations(schema) if schema else ({}, [])
    with Engines() as engines:
        engine = engines.open(source, data.read)
        table = Table(Dataset(engine, data, {}), Catalog(), register)
        rows, _ = plan.run(survey.size(table.dataset))
        profiles = plan.run(plan.together(map(profile, table.columns)))
        with located(str(schema)):
            validate(Data, {"columns": stated})
            stated = {table.column(name).name: declared for name, declared in stated.items()}
    for column in profiles:
        if column.name in stated:
            column.declaration, column.remarks = stated[column.name], []
    sensitive = _sensitive(profiles)
    return [
        _comment(f"A draft from the {rows:,} rows of {engine.name}. It describes this table as it is, so its domains"),
        "# and ranges pass by construction. Change them to what you require, and check every guess.",
        *(_comment(f"Not carried over from the schema: {text}") for text in lost),
        *[f"title: {_yaml(f'Audit of {engine.name}')}"] * titled,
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


def _sensitive(profiles: list[Profile]) -> list[str]:
    """One column for each attribute. More than three would leave their intersection nearly empty."""
    chosen: list[Profile] = []
    for words in _SENSITIVE:
        likely = sorted((c for c in profiles if named_like(c.name, words)), key=lambda column: not column.values)
        if likely and len(chosen) < 3 and (likely[0].values or likely[0].edges) and likely[0] not in chosen:
            chosen.append(likely.pop(0))
        for column in likely:
            column.remarks.append("may be sensitive")
    for column in chosen:
        if column.edges and not 0 < len(column.values) <= 10:
            column.declaration["bins"] = column.edges
    return [column.name for column in chosen]


def _outcomes(profiles: list[Profile]) -> Iterator[str]:
    two_valued = [column for column in profiles if len(column.values) == 2]
    guessed = []
    for role, words, meaning in (("prediction", _PREDICTION, "the decision"), ("label", _LABEL, "the true outcome")):
        if likely := [column for column in two_valued if named_like(column.name, words)]:
            guessed.append(likely[-1].name)
            two_valued.remove(likely[-1])
            yield f"  {role}: {_yaml(_positive(likely[-1]))}  # a guess at {meaning}"
        else:
            yield f"  # {role}: COLUMN  # {meaning}: a yes/no column, or a condition such as score >= 0.5"
    if two_valued:
        yield "  " + _comment("Other columns with two values: " + ", ".join(column.name for column in two_valued[:12]))
    favourable = "negative" if guessed and named_like(guessed[0], _BAD) else "positive"
    yield f"  {'# ' * (not guessed)}favourable: {favourable}  # the outcome that is good for the person"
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
