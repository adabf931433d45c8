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


def main(log, binary):
    lines = log.read_text(encoding="utf-8", errors="replace").removesuffix("\n").split("\n")
    print(f"{len(lines):,} lines of {log.name}")

    def mining(new, add, result, one_at_a_time):
        miner = new()
        if one_at_a_time:
            add = getattr(miner, add)
            for line in lines:
                add(line)
        else:
            getattr(miner, add)(lines)
        result(miner)

    ours = functools.partial(mining, regpat.Miner, result=regpat.Miner.templates)
    folds = functools.partial(mining, logfold.Miner, result=logfold.Miner.result)
    drain = functools.partial(TemplateMiner, config=TemplateMinerConfig())
    race(
        {
            "regpat add_many": lambda: ours("add_many", one_at_a_time=False),
            "logfold add_many": lambda: folds("add_many", one_at_a_time=False),
        }
    )
    race(
        {
            "regpat add": lambda: ours("add", one_at_a_time=True),
            "logfold add_log_message": lambda: folds("add_log_message", one_at_a_time=True),
            "Drain3 add_log_message": lambda: mining(drain, "add_log_message", id, True),
        }
    )
    with tempfile.TemporaryDirectory() as folder:
        known, column = Path(folder) / "known.txt", pl.Series(lines)
        regpat.mine(log, save=known)
        command = [binary, "match", "--templates", known, log]
        race(
            {
                "regpat match --templates": lambda: subprocess.run(
                    command, stdout=subprocess.DEVNULL, check=True
                ),
                "load, label, to_polars": lambda: (
                    regpat.Templates.load(known).label(column).to_polars()
                ),
            }
        )


def race(entrants):
    """Prints each one's time by the clock and of the processor, and their ratios to the first's."""
    turns = {name: [] for name in entrants}
    for _ in range(TURNS):
        for name, work in entrants.items():
            # One turn tells enough of an entrant that takes this long.
            if not turns[name] or turns[name][0][0] < 10:
                turns[name].append(timed(work))
    best = {name: [min(times) for times in zip(*all, strict=True)] for name, all in turns.items()}
    first = next(iter(best.values()))
    for name, (wall, cpu) in best.items():
        print(f"{name:26} {wall:7.3f} s {wall / first[0]:6.2f}x", end="   ")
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
