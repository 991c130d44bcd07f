"""Coverage and balance: are all groups, and all their combinations, there in comparable numbers?"""

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_coverage import balance, completeness, frame, population


@fq.hookimpl
def fairquality_measures() -> list[tk.Measure]:
    return tk.entries_in([balance, completeness, frame, population], tk.Measure)


@fq.hookimpl
def fairquality_keys() -> list[type[fq.ColumnKeys]]:
    return [population.PopulationKeys]
