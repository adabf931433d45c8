import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest

import regpat

TRACE = """\
2031-05-09 07:00:02 ERROR job {n} failed
java.io.IOException: disk full
\tat store.Sink.put(Sink.java:{n})
\tat store.Job.run(Job.java:12)
"""
RECORDS = [
    "2031-05-09 07:00:01 INFO job {n} started\n",
    "2031-05-09 07:00:01 INFO opened port={n} took={n}.5 from 10.0.0.7\n",
    "2031-05-09 07:00:03 WARN café {n} is busy\n",
    TRACE,
    "\n",
]


@pytest.fixture(scope="session")
def lines():
    """A log with stack traces and blank lines, as `for line in file` gives it."""
    draw = random.Random(1)
    records = draw.choices(RECORDS, weights=[8, 4, 2, 1, 1], k=3000)
    return "".join(record.format(n=draw.randrange(9999)) for record in records).splitlines(True)


@pytest.fixture
def log(tmp_path, lines):
    path = tmp_path / "app.log"
    path.write_bytes("".join(lines).encode())
    return path


@pytest.fixture
def reads(tmp_path):
    pattern = regpat.Pattern("*GATTACAGGCTTCA*")
    sequences = pattern.sample(500, alphabet="ACGT", gaps=(8, 12), errors=0.01)
    path = tmp_path / "reads.fastq"
    path.write_text("".join(f"@r{n}\n{s}\n+\n{'I' * len(s)}\n" for n, s in enumerate(sequences)))
    return path


@pytest.fixture
def stored():
    """Opens a pickle that an earlier version wrote."""
    return lambda name: pickle.loads((Path(__file__).parent / "stored" / name).read_bytes())


class Command:
    """The wheel's `regpat`."""

    start = (sys.executable, "-m", "regpat")

    def __call__(self, *args, **options):
        args = [*self.start, *map(str, args)]
        return subprocess.run(args, capture_output=True, encoding="utf-8", **options)

    def json(self, *args):
        return json.loads(self(*args, "--json").stdout)

    def rows(self, *args):
        return [json.loads(row) for row in self(*args, "--json").stdout.splitlines()]


@pytest.fixture(scope="session")
def command():
    return Command()
