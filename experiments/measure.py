"""Running a piece of work in a process of its own, for its time and its peak memory."""

import hashlib
import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

MOST_RUNS = 31
PROCESS_RUNS = 5
FIRST_RUNS = 5
SECONDS_OF_RUNS = 6
_ONCE = "PYWEKA_PS_BENCHMARK_ONCE"
# A child's peak memory starts at its parent's, so a small process starts each one.
_WATCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\0" + str(time.perf_counter() - started), usage.ru_maxrss)
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Measured:
    runs: list[float]
    megabytes: float
    answer: Any

    @property
    def seconds(self) -> float:
        return median(self.runs)

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def whole_process(command: Sequence[object], **env: str) -> Measured:
    words = [str(word) for word in command]
    watched = [sys.executable, "-S", "-c", _WATCHER, *words]
    done = subprocess.run(
        watched, stdout=subprocess.PIPE, text=True, env=os.environ | env, check=False
    )
    if done.returncode:
        sys.exit(f"This failed: {' '.join(words)}")
    output, _, figures = done.stdout.rpartition("\0")
    seconds, peak = map(float, figures.split())
    return Measured([seconds], peak / (2**20 if sys.platform == "darwin" else 2**10), output)


def median_process(command: list[object]) -> Measured:
    """A long process is run once."""
    runs = [whole_process(command)]
    while len(runs) < PROCESS_RUNS and runs[0].seconds < 30:
        runs.append(whole_process(command))
    return Measured([r.seconds for r in runs], max(r.megabytes for r in runs), runs[0].answer)


def first_run(script: str, *args: object) -> float:
    """The median time of the work's first run in a new process. Long work is run once."""
    runs: list[float] = []
    while len(runs) < FIRST_RUNS and sum(runs) < 2 * SECONDS_OF_RUNS:
        runs += in_child(script, *args, **{_ONCE: "yes"}).runs
    return median(runs)


def in_child(script: str, *args: object, **env: str) -> Measured:
    """Have the script call ``repeat`` in a new process."""
    process = whole_process([sys.executable, script, "--child", json.dumps(args)], **env)
    runs, answer = json.loads(process.answer)
    measured = Measured(runs, process.megabytes, answer)
    print(*args, f"({len(runs)} runs):", measured, file=sys.stderr)
    return measured


def repeat(work: Callable[[], Any], most_runs: int = MOST_RUNS) -> None:
    """Run the work for a few seconds, at least once, and print the times and its answer."""
    most_runs = 1 if _ONCE in os.environ else most_runs
    runs: list[float] = []
    while len(runs) < most_runs and sum(runs) < SECONDS_OF_RUNS:
        started = time.perf_counter()
        answer = work()
        runs.append(time.perf_counter() - started)
    if isinstance(answer, np.ndarray):
        answer = hashlib.sha256(answer.tobytes()).hexdigest()
    print(json.dumps([runs, answer]))


def chosen_parts(
    parts: Mapping[str, Callable[[], None]], usage: str | None
) -> list[Callable[[], None]]:
    """Those that the command line names, or else all. An unknown name ends the script."""
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(usage)
    return [parts[name] for name in sys.argv[1:] or parts]


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    java = subprocess.run(["java", "--version"], capture_output=True, text=True, check=True)
    return (
        f"{os.cpu_count()} cores ({names[0] if names else platform.machine()}), "
        f"{platform.system()}, Python {platform.python_version()}, {java.stdout.splitlines()[0]}"
    )
