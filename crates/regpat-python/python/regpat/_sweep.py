"""Experiments on learners, with made-up examples."""

import functools
import json
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from regpat import _native
from regpat._pattern import Pattern
from regpat._sources import FilePath

Answer: TypeAlias = Pattern | str | None
Learner: TypeAlias = Callable[..., Answer | tuple[Answer, float | None]]

# The paper's lengths have no finite mean. This is also the limit for a fixed sample.
_LONGEST = 1 << 20
_UNLIMITED = (1 << 128) - 1


class Examples(Iterator[str]):
    """The examples of one trial, and all else that a learner may know. The sweep counts them.

    They end only if the config has `examples = [...]`.
    """

    alphabet: str
    """The symbols."""
    block_length: int | None
    """The length of the target's blocks, if all have one."""

    def __init__(self, alphabet: str, block_length: int | None, seed: int) -> None:
        self.alphabet, self.block_length, self._seed = alphabet, block_length, seed

    @functools.cached_property
    def random(self) -> random.Random:
        """Random numbers of the learner's own, the same in each run of this trial."""
        return random.Random(self._seed)

    def draw(self, *, max_length: int, max_draws: float) -> str | None:
        """The next example of at most `max_length` symbols; None if `max_draws` bring none.

        The draws that are skipped are counted, but take next to no time.
        """
        return _native.draw_example(max_length, int(max_draws))

    def __next__(self) -> str:
        example = _native.draw_example(_LONGEST, _UNLIMITED)
        if example is None:
            raise StopIteration
        return example


def sweep(
    config: FilePath | Mapping[str, Any],
    *,
    learners: Mapping[str, Learner] | None = None,
    trials: int | None = None,
    seed: int | None = None,
    set: Iterable[str] = (),
    per_trial: bool = False,
    threads: int | None = None,
) -> list[dict[str, Any]]:
    """Run the experiment that `config` describes, as `regpat sweep` does, but write no files.

    >>> config = {"target": {"mixed": {"alphabet": 3, "terminals": 4}}, "learner": {"hlrp": {}}}
    >>> rows = sweep(config, trials=20, learners={"first": next})
    >>> [(row["learner"], row["correct"]) for row in rows]
    [('hlrp', 20), ('first', 0)]

    Args:
        config: The path of a TOML file, its text of several lines, or its tables as a dict.
        learners: Learners of your own, by name. Each is called with a trial's `Examples`, and with
            the keys of the config's table `[learner.NAME]`, if it has one, as keywords. It returns
            a `Pattern` or its text, or None to give up; or a pair of that and its confidence. It
            runs on the calling thread, and its exception ends the sweep.
        trials: Trials in each cell, instead of the config's.
        seed: The seed, instead of the config's.
        set: Changes to the config, such as `learner.hlrp.reading=printed`.
        per_trial: Give a row for each trial, with the settings that differ between cells.
        threads: The most threads for the built-in learners. By default, one a core.

    Returns:
        A row for each cell, with the columns of `summary.csv`. `pandas.DataFrame` takes them.

    Raises:
        Error: If the config is wrong, or the sweep is too large for this machine.
        OSError: If its file cannot be read.
    """
    given: FilePath | dict[str, str]
    if isinstance(config, Mapping):
        given = {"json": json.dumps(dict(config))}
    else:
        given = {"toml": config} if isinstance(config, str) and "\n" in config else config
    changes = [set] if isinstance(set, str) else list(set)
    changes += [f"{key}={n}" for key, n in (("trials", trials), ("seed", seed)) if n is not None]
    own = {name: functools.partial(_call, learner) for name, learner in (learners or {}).items()}
    axes, cells, rows = json.loads(_native.sweep(given, changes, own, per_trial, threads))
    if not per_trial:
        return list(cells)
    return [_trial(row, cells[row["id"]["cell"] - 1], axes) for row in rows]


def _call(
    learner: Learner, alphabet: str, block_length: int | None, seed: int, parameters: str
) -> tuple[_native.Pattern | None, float | None]:
    answer = learner(Examples(alphabet, block_length, seed), **json.loads(parameters))
    pattern, confidence = answer if isinstance(answer, tuple) else (answer, None)
    if confidence is not None and not 0 <= confidence <= 1:
        raise _native.Error(f"a confidence must be from 0 to 1, not {confidence}")
    return None if pattern is None else Pattern(pattern)._native, confidence


def _trial(row: dict[str, Any], cell: dict[str, Any], axes: list[str]) -> dict[str, Any]:
    settings = {axis: cell[axis] for axis in ["learner", *axes]}
    seconds = row.pop("time")
    flat: dict[str, Any] = row.pop("id") | settings | row
    return flat | {"miss": row.get("miss"), "confidence": row.get("confidence"), "seconds": seconds}
