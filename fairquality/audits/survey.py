"""The size of the table. It also stops an audit whose counts or weights would mislead."""

from fairquality.basics.errors import InputError, Lacks
from fairquality.query.dataset import Dataset
from fairquality.query.model import Sum


async def size(dataset: Dataset) -> tuple[int, int]:
    """The records, and the people that they stand for."""
    faults = {}
    if count := dataset.count:
        faults["count", "a whole number of 0 or more"] = (
            f"NOT COALESCE({count} >= 0 AND {count} = FLOOR({count}), FALSE)"
        )
    if column := dataset.roles.get("weight"):
        filled, weight = dataset.view.cell("filled", column), dataset.view.cell("number", column)
        faults["weight", "a number of 0 or more"] = f"{filled} AND NOT COALESCE({weight} >= 0, FALSE)"
    try:
        answer = await dataset.query([], [Sum(), dataset.people(), *map(Sum, faults.values())])
    except (InputError, Lacks):
        raise
    except Exception as error:
        raise InputError(f"Cannot read {dataset.engine.name} ({type(error).__name__}).") from None
    records, people, *wrong = (round(series.item() or 0) for series in answer)
    for (role, expected), rows in zip(faults, wrong, strict=True):
        if rows:
            raise InputError(
                f"The {role} column '{dataset.roles[role]}' should hold {expected}, but {rows:,} rows do not."
            )
    if not people:
        cause = f" that meet `{dataset.data.where}`" if dataset.data.where else ""
        raise InputError(f"There are no rows{cause} in {dataset.engine.name}.")
    return records, people
