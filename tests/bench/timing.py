"""Time and memory of whole commands, and of single keys."""
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar, Union

Command = Sequence[Union[str, Path]]
Sample = TypeVar("Sample")


@dataclass
class Cost:
    seconds: float
    megabytes: float


@dataclass
class Key:
    key: str
    worst_ms: float
    median_ms: float
    mean_bytes: int
    grown_kb: int


@dataclass
class Visit:
    """One start of a terminal program, and the keys pressed in it."""
    first_screen_seconds: float
    keys: list[Key]
    megabytes: float


def cost_of(command: Command, exit_status: int = 0) -> Cost:
    """The peak memory is never less than this script's own, some 15 MB."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != exit_status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def in_turns(rounds: int, measure: Callable[[Command], Sample],
             *commands: Command) -> list[list[Sample]]:
    """Each command's samples. Taking turns spreads the machine's noise over all of them."""
    samples = [[measure(command) for command in commands] for _ in range(rounds)]
    return [list(column) for column in zip(*samples)]


def median_costs(rounds: int, *commands: Command) -> list[Cost]:
    return [Cost(median(cost.seconds for cost in costs), median(cost.megabytes for cost in costs))
            for costs in in_turns(rounds, cost_of, *commands)]


def measure_keys(words: Sequence[str], command: Command) -> bytes:
    meter = Path(__file__).with_name("measure-keys")
    return subprocess.check_output([sys.executable, meter, *words, "--", *command])


def press(keys: Sequence[str], command: Command, ready: str = "Total") -> Visit:
    found = json.loads(measure_keys(["--ready", ready, *keys], command))
    return Visit(found["first_screen_s"], [Key(**key) for key in found["keys"]],
                 found["peak_kb"] * 1024 / 1e6)


def ms_to_stop(keys: Sequence[str], command: Command, after_seconds: float) -> float:
    """Of the last key's work, or without a key of the loading."""
    return float(measure_keys(["--ready=Total", f"--stop-after={after_seconds}", *keys], command))
