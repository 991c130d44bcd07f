"""Times whole processes side by side. Peers get their own environments, since their pins conflict."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
WORK = Path(os.environ.get("FAIRQUALITY_BENCH", HERE / ".work"))
DATA = Path(os.environ.get("FAIRQUALITY_DATA", HERE.parent.parent / "shared" / "data"))
Command = Sequence[object]

# A child's peak memory starts at its parent's, so a small process stands between them.
_LAUNCHER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss // 1024)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def ours(*arguments: object) -> Command:
    return [sys.executable, "-m", "fairquality", *arguments]


def script(name: str, *arguments: object) -> Command:
    return [sys.executable, HERE / "peers" / f"{name}.py", *arguments]


def peer(name: str, packages: str, *arguments: object) -> Command:
    home = WORK / "environments" / name
    if not (home / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "-q", *packages.split()], check=True)
        (home / "ready").touch()
    return [home / "bin" / "python", HERE / "peers" / f"with_{name}.py", *arguments]


def cost(command: Command) -> Cost:
    started = time.perf_counter()
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    # An installed package has its bytecode.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(launch, cwd=WORK, env=environment, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - started
    status, megabytes = map(int, done.stdout.split())
    if status not in ((0, 1, 3) if {"fairquality", "audit"} & set(command) else (0,)):
        raise SystemExit(f"{command} exited with {status}:\n{done.stderr[-2000:]}")
    return Cost(seconds, megabytes)


def compare(title: str, commands: Mapping[str, Command], repeats: int = 5) -> dict[str, Cost]:
    """Run the commands in turn, and print their medians as multiples of the first. Slow ones run once."""
    runs = {name: [cost(command)] for name, command in commands.items()}
    for _ in range(repeats):
        for name, command in commands.items():
            runs[name] += [cost(command)] if runs[name][0].seconds < 20 else []
    costs = {
        name: Cost(*map(statistics.median, zip(*(found[1:] or found), strict=True))) for name, found in runs.items()
    }
    first = next(iter(costs.values()))
    print(f"\n{title}\n\n| | Seconds | MB | Time ratio | Memory ratio |\n|---|--:|--:|--:|--:|")
    for name, (seconds, megabytes) in costs.items():
        ratios = f"{seconds / first.seconds:.2f} | {megabytes / first.megabytes:.2f}"
        print(f"| {name} | {seconds:.2f} | {megabytes:,.0f} | {ratios} |", flush=True)
    return costs


def median(command: Command) -> Cost:
    """Of three runs after a first. One that is slow runs once."""
    first = cost(command)
    return first if first.seconds > 4 else sorted(cost(command) for _ in range(3))[1]


missed: list[str] = []


def target(what: str, found: float, *, at_least: float = 0, at_most: float = float("inf")) -> None:
    met = at_least <= found <= at_most
    bound = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    print(f"{'met' if met else 'MISSED'}: {what} is {found:.2f}, target {bound}", flush=True)
    missed.extend([] if met else [what])
