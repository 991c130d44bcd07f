"""Whether an outcome's name suggests that being positive is bad for the person."""

from collections.abc import Iterable

from fairquality.basics.text import named_like

_HARMS = (
    "den(y|ied|ials?|ies)|reject.*|refus.*|declin.*|fraud.*|default.*|risk.*|fired|terminat.*|dismiss.*|layoff|"
    "(re)?arrest.*|recid.*|reoffen.*|convict.*|detain.*|delinq.*|bad|suspen.*|expel.*|evict.*|flagged|banned|blocked|"
    "churn.*|fail(ed|ure|s)?|dropout|died|death|mortality|ineligible|un(approved|accepted|selected|qualified)"
)
_BENEFITS = "approv.*|hired?|accept.*|admit.*|select.*|grant.*|offer.*|promot.*"


def sounds_like_harm(names: Iterable[str]) -> str | None:
    """The first name that does. Give the prediction first: one with a plain name is of whatever the label is."""
    for name in names:
        is_negated = named_like(name, "not?|non") and "null" not in name.lower()
        if named_like(name, _HARMS) or (is_negated and named_like(name, _BENEFITS)):
            return name
        if named_like(name, _BENEFITS):
            break
    return None
