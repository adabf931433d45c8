"""Times the package beside logfold, Drain3 and the command, in one run.

    pip install drain3 logfold polars
    python crates/regpat-python/benches/peers.py LOG target/release/regpat

Each time is the least of several turns, and a miner's includes getting its templates.
"""

import functools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import logfold
import polars as pl
from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig

import regpat

TURNS = 5
# Drain3 slows down as its clusters grow, and may need minutes for a million lines.
LINES_FOR_DRAIN3 = 50_000


def main(log, binary):
    lines = log.read_text(encoding="utf-8", errors="replace").removesuffix("\n").split("\n")
    first = lines[:LINES_FOR_DRAIN3]
    race(
        f"Mining {len(lines):,} lines at once",
        {
            "regpat": lambda: regpat.Miner(lines).templates(),
            "logfold": lambda: fed(logfold.Miner(), "add_many", [lines]).result(),
        },
    )
    race(
        "The same, one at a time",
        {
            "regpat": lambda: fed(regpat.Miner(), "add", lines).templates(),
            "logfold": lambda: fed(logfold.Miner(), "add_log_message", lines).result(),
        },
    )
    race(
        f"The first {len(first):,}, one at a time",
        {
            "regpat": lambda: fed(regpat.Miner(), "add", first).templates(),
            "Drain3": lambda: fed(
                TemplateMiner(None, TemplateMinerConfig()), "add_log_message", first
            ),
        },
    )
    with tempfile.TemporaryDirectory() as folder:
        known, column = Path(folder) / "known.txt", pl.Series(lines)
        regpat.mine(log, save=known)
        command = [binary, "match", "--templates", known, log]
        load = functools.partial(regpat.Templates.load, known)
        race(
            "Labelling with saved templates",
            {
                "the command": lambda: subprocess.check_call(command, stdout=subprocess.DEVNULL),
                "polars": lambda: load().label(column).to_polars(),
                "with values": lambda: load().label(column, values=True).to_polars(),
            },
        )


def fed(miner, method, items):
    add = getattr(miner, method)
    for item in items:
        add(item)
    return miner


def race(title, entrants):
    """Prints each one's time by the clock and of the processor, and their ratios to the first's."""
    turns = {name: [] for name in entrants}
    for _ in range(TURNS):
        for name, work in entrants.items():
            turns[name].append(timed(work))
    best = {name: [min(times) for times in zip(*all, strict=True)] for name, all in turns.items()}
    first = next(iter(best.values()))
    print(title)
    for name, (wall, cpu) in best.items():
        print(f"  {name:12} {wall:7.3f} s {wall / first[0]:6.2f}x", end="   ")
        print(f"CPU {cpu:7.3f} s {cpu / first[1]:6.2f}x")


def timed(work):
    def now():
        times = os.times()
        return (
            time.perf_counter(),
            time.process_time() + times.children_user + times.children_system,
        )

    before = now()
    work()
    return [end - start for start, end in zip(before, now(), strict=True)]


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
