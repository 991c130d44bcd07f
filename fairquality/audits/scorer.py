"""A check as a scikit-learn scorer."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from fairquality.audits.api import audit
from fairquality.basics.errors import InputError


class Scorer:
    """For `scoring=` in `cross_validate` and `GridSearchCV`. Higher is fairer, so a gap comes back negative.

    `check` is a catalog's check. Its columns come from X, or from `groups`: a pandas frame that shares X's index.
    An array's columns are named "0", "1" and so on. `positive` is the positive class, by default the last.
    The other keywords are keys of a catalog's `data` section. An undefined value gives NaN, which ranks last.
    """

    def __init__(
        self,
        check: Mapping[str, Any],
        *,
        groups: Any = None,
        positive: Any = None,
        plugins: Iterable[object] = (),
        **data: Any,
    ) -> None:
        self.check, self.groups, self.positive, self.plugins, self.data = check, groups, positive, list(plugins), data

    def __call__(self, estimator: Any, x: Any, y: Any) -> float:
        columns = self._columns(x) | self._outcomes(estimator, x, y)
        roles: dict[str, Any] = {
            role: f"__{role}" for role in ("label", "prediction", "score") if f"__{role}" in columns
        }
        if self.positive is None and len(estimator.classes_) > 2:
            roles = {role: {"classes": column} for role, column in roles.items()}
        import pandas as pd

        found = audit(pd.DataFrame(columns), {"checks": [self.check]}, plugins=self.plugins, **self.data | roles)
        signed = []
        for result in (result for result in found.results if result.id == found.results[0].id):
            if result.verdict == "error":
                raise InputError(f"{result.measure}: {result.reason}")
            judged = found.syntheses.get(result.params.get("synthesis", "")) or found.measures[result.measure]
            # A gap that leaves out a group with no rate would flatter a model that never selects that group.
            partial = any(group.value is None and not group.excluded for group in result.groups)
            unknown = result.value is None or (partial and result.synthesis)
            signed.append(math.nan if unknown else (result.value or 0) * (1 if judged.better == "higher" else -1))
        return float(np.min(signed))

    def _columns(self, x: Any) -> dict[str, Any]:
        import pandas as pd

        if self.groups is None:
            frame = x.to_pandas() if hasattr(x, "to_pandas") else pd.DataFrame(x)
        elif isinstance(x, pd.DataFrame) and self.groups.index.is_unique:
            frame = pd.DataFrame(self.groups).loc[x.index]
        else:
            raise InputError("`groups` is matched by index, so X should be a pandas frame with no repeated index.")
        return {str(name): cells.reset_index(drop=True) for name, cells in frame.items()}

    def _outcomes(self, estimator: Any, x: Any, y: Any) -> dict[str, Any]:
        classes, outcomes = list(estimator.classes_), {"__label": np.ravel(y), "__prediction": estimator.predict(x)}
        if self.positive is None and len(classes) > 2:
            return outcomes
        positive = classes[-1] if self.positive is None else self.positive
        if positive not in classes:
            raise InputError(f"`positive` should be one of the classes, not {positive!r}.")
        outcomes = {name: values == positive for name, values in outcomes.items()}
        if hasattr(estimator, "predict_proba"):
            outcomes["__score"] = estimator.predict_proba(x)[:, classes.index(positive)]
        return outcomes
