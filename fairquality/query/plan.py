"""The planner. Checks are coroutines that await queries; it runs all that are waiting as one scan, and repeats."""

from collections import defaultdict
from collections.abc import Awaitable, Generator, Iterable
from contextlib import ExitStack
from types import coroutine
from typing import Any, TypeVar

import polars as pl

from fairquality.basics.errors import InputError, Lacks
from fairquality.query.merging import answer_together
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
                    asked = tasks[index].send(reply)
                    while not isinstance(asked, list):  # it awaits something of asyncio's, and there is no event loop
                        asked = tasks[index].throw(RuntimeError())
                    waiting[index] = asked
                except StopIteration as done:
                    results[index] = done.value
            if not waiting:
                return results
            answers = iter((yield [query for queries in waiting.values() for query in queries]))
            replies = {index: [next(answers) for _ in queries] for index, queries in waiting.items()}


def run(task: Awaitable[T]) -> T:
    """What a check lacks is that check's affair. If the table's own description lacks something, nothing can run."""
    try:
        return _run(task)
    except Lacks as lack:
        raise InputError(f"This needs {lack}.") from None


def _run(task: Awaitable[T]) -> T:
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
            known |= zip(batch, _answer(batch), strict=True)
        reply = [known[query] for query in queries]


def _answer(batch: list[Query]) -> list[Answer | Exception]:
    """If the merged scan fails, halve it, so that only the queries at fault fail."""
    try:
        return list(answer_together(batch[0].engine, batch))
    except (Exception, pl.exceptions.PanicException) as error:
        if isinstance(error, InputError) and not isinstance(error, TooManyGroups):
            raise
        if len(batch) == 1:
            return [error if isinstance(error, Exception) else RuntimeError()]
    return _answer(batch[: len(batch) // 2]) + _answer(batch[len(batch) // 2 :])
