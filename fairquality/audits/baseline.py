"""A stand-in for a model that does not exist yet: a sample of the table, with out-of-fold predictions."""

import polars as pl

from fairquality.basics.errors import InputError, Lacks
from fairquality.needs.records import Encoder, Records
from fairquality.needs.table import Table
from fairquality.query.dataset import Dataset
from fairquality.query.model import frame_of
from fairquality.query.parsing import quoted
from fairquality.results.model import BaselineRecord
from fairquality.sources.memory import from_frame
from fairquality.sources.polars_engine import PolarsEngine

ROWS = 50_000
SCORE = "baseline score"


async def predicted(table: Table) -> tuple[Table, BaselineRecord]:
    data, view = table.data, table.dataset.view
    model = table.register.baselines[data.baseline if isinstance(data.baseline, str) else "logistic"]
    if data.prediction or data.score or view.find(SCORE):
        raise InputError("A baseline stands in for a model. Leave out the prediction and the score, or the baseline.")
    cells = [f"NUMBER({c})" if c.storage == "float" else f"TEXT({c})" for c in map(table.column, view.stored_columns)]
    try:
        weight = next((column.number for column in table.reads("weight")), None)
        also = [*cells, table.outcome("label"), *filter(None, [weight])]
        records = await Records.of(table, table.features, also, rows=ROWS)
        encoder = Encoder(records)
        label, *weights = (series.cast(pl.Float64).to_numpy() for series in records.also[len(cells) :])
        scores = model.predict(encoder(records), label, weights[0] if weights else None)
    except Lacks as lack:
        raise InputError(f"A baseline needs {lack}.") from None
    source = from_frame(frame_of([*records.also[: len(cells)], pl.Series(scores)]), [*view.stored_columns, SCORE])
    source.read_as = table.dataset.engine.read_as
    changes = {"where": None, "baseline": False, "score": SCORE, "prediction": f"{quoted(SCORE)} >= 0.5"}
    dataset = Dataset(PolarsEngine(source), data.model_copy(update=changes), {}, view.others)
    dataset.compared_by = table.dataset.compared_by
    about = BaselineRecord(model=model.description, columns=tuple(encoder.columns), rows=len(records))
    return Table(dataset, table.catalog, table.register, table.others), about
