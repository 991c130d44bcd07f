"""The planner. Checks are coroutines that await queries; it runs all that are waiting as one scan, and repeats."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Generator, Iterable
from contextlib import ExitStack
from dataclasses import replace
from types import coroutine
from typing import Any, TypeVar

import polars as pl

from fairquality.errors import InputError
from fairquality.query.model import Answer, Engine, Query, TooManyGroups

T = TypeVar("T")
Steps = Generator[list[Query], list[Answer | Exception], T]


async def together(tasks: Iterable[Awaitable[T]]) -> list[T]:
    """Await several things at once, so that their queries share a scan."""
    return await _in_step([task.__await__() for task in tasks])


@coroutine
def _in_step(tasks: list[Steps[T]]) -> Steps[list[T]]:
    results: list[Any] = [None] * len(tasks)
    replies: dict[int, Any] = dict.fromkeys(range(len(tasks)))
    with ExitStack() as stack:
        for task in tasks:
            stack.callback(task.close)
        while True:
            waiting = {}
            for index, reply in replies.items():
                try:
                    waiting[index] = tasks[index].send(reply)
                except StopIteration as done:
                    results[index] = done.value
            if not waiting:
                return results
            answers = iter((yield [query for queries in waiting.values() for query in queries]))
            replies = {index: [next(answers) for _ in queries] for index, queries in waiting.items()}


def run(task: Awaitable[T], on_scan: Callable[[], None] = lambda: None) -> T:
    steps, reply = task.__await__(), None
    known: dict[Query, Answer | Exception] = {}
    while True:
        try:
            queries: list[Query] = steps.send(reply)
        except StopIteration as done:
            return done.value  # type: ignore[no-any-return]
        fresh: dict[Engine, list[Query]] = defaultdict(list)
        for query in dict.fromkeys(queries):
            if query not in known:
                fresh[query.engine].append(query)
        for batch in fresh.values():
            on_scan()
            known |= zip(batch, _answer(batch), strict=True)
        reply = [known[query] for query in queries]


def _answer(batch: list[Query]) -> list[Answer | Exception]:
    """If the merged scan fails, halve it, so that only the queries at fault fail."""
    try:
        return list(_scan(batch))
    except (Exception, pl.exceptions.PanicException) as error:
        if isinstance(error, InputError) and not isinstance(error, TooManyGroups):
            raise
        if len(batch) == 1:
            return [error if isinstance(error, Exception) else RuntimeError()]
    return _answer(batch[: len(batch) // 2]) + _answer(batch[len(batch) // 2 :])


def _scan(batch: list[Query]) -> Iterable[Answer]:
    """Merge queries with equal keys, and roll a sum up from a finer grouping where there is one."""
    shapes = sorted(
        {replace(query, values=()): None for query in batch if query.additive}, key=lambda q: -len(q.keys)
    )
    finest: dict[Query, Query] = {}
    hosts: list[Query] = []
    for shape in shapes:
        finer = (h for h in reversed(hosts) if h.where == shape.where and set(shape.keys) <= set(h.keys))
        finest[shape] = next(finer, shape) if shape.keys else shape
        if finest[shape] is shape:
            hosts.append(shape)
    host_of = {q: finest[replace(q, values=())] if q.additive else replace(q, values=("",)) for q in batch}
    values: dict[Query, dict[Any, None]] = defaultdict(dict)
    for query, host in host_of.items():
        values[host] |= dict.fromkeys(query.values)
    merged = [Query(h.engine, tuple(dict.fromkeys(h.keys)), tuple(v), h.where) for h, v in values.items()]
    answers = batch[0].engine.aggregate(merged)
    parts = {
        host: (
            dict(zip(query.keys, answer, strict=False)),
            dict(zip(query.values, answer[len(query.keys) :], strict=True)),
        )
        for host, query, answer in zip(values, merged, answers, strict=True)
    }
    for query, host in host_of.items():
        keys, sums = parts[host]
        answer = [keys[key] for key in query.keys] + [sums[value] for value in query.values]
        answer = answer if len(set(query.keys)) == len(keys) else roll_up(answer, len(query.keys))
        yield answer[: len(query.keys)] + list(map(_steady, answer[len(query.keys) :]))


def _steady(values: pl.Series) -> pl.Series:
    """The last digits of a sum of fractions depend on the order in which threads add, so they are dropped."""
    return (
        values.zip_with(values == values.floor(), values.round_sig_figs(12))
        if values.dtype.is_float()
        else values
    )


def roll_up(answer: Answer, keys: int) -> Answer:
    """Add up the rows that agree in the first `keys` series."""
    frame = pl.DataFrame({str(index): series for index, series in enumerate(answer)})
    return frame.group_by(frame.columns[:keys]).sum().get_columns()
