"""Learns regular patterns and log templates from examples.

`learn` gives one pattern for strings of one kind, `mine` the templates of mixed lines or reads,
`diff` what changed between logs, and `why` what made one fail. `Miner` mines a stream or the parts
of a large log, and `sweep` tests learners on made-up examples.

>>> import regpat
>>> regpat.learn(["scan_0012.tiff", "scan_0140.tiff", "scan_0907.tiff"]).pattern
Pattern('scan_*.tiff')
>>> templates = regpat.mine(["job 4 started", "job 4 failed", "job 17 started"])
>>> templates[0].pattern, templates[0].count
(Pattern('job * started'), 2)

Wherever a function takes `lines`, they are one of these:

- an iterable of `str` or `bytes`, such as a list or an open file. A line end is no part of a line;
- a `pathlib.Path`, or a list of them, which is read as the command reads a file;
- a column of pandas, polars or pyarrow.
"""

from regpat._diff import Diff, Finding, Side, Step, diff, why
from regpat._learn import Learned, Mined, NoPatternError, Place, Rival, Strays, learn
from regpat._miner import Miner
from regpat._native import VERSION, Error
from regpat._pattern import Comparison, Pattern
from regpat._slots import Lengths, Quantiles, Slot, Value
from regpat._sweep import Examples, sweep
from regpat._table import Table
from regpat._templates import Match, Template, Templates, mine

__version__ = VERSION
__all__ = [
    "Comparison",
    "Diff",
    "Error",
    "Examples",
    "Finding",
    "Learned",
    "Lengths",
    "Match",
    "Mined",
    "Miner",
    "NoPatternError",
    "Pattern",
    "Place",
    "Quantiles",
    "Rival",
    "Side",
    "Slot",
    "Step",
    "Strays",
    "Table",
    "Template",
    "Templates",
    "Value",
    "diff",
    "learn",
    "mine",
    "sweep",
    "why",
]

# Pickles and tracebacks then give the public names, which stay when the private modules change.
for _name in __all__:
    globals()[_name].__module__ = __name__
