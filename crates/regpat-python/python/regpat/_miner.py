"""Mining a stream, or the parts of a large log."""

import copy
from collections.abc import Iterable
from typing import Any

from regpat import _native
from regpat._pattern import Format
from regpat._sources import FilePath, Lines, sources
from regpat._templates import Templates, known


class Miner(_native.Miner):
    """Mines text that comes in pieces, in bounded memory. It gives what `mine` gives for the whole.

    A stack trace is joined to its message although it comes in several calls, or is cut between
    two miners that are then merged. A miner pickles, in a format that has a version, and threads
    may share one.

    >>> first, second = Miner(["job 4 started"]), Miner()
    >>> second.add("job 17 started")
    >>> [(t.template, t.count) for t in first.merge(second).templates()]
    [('job * started', 2)]

    Args:
        lines: The first lines.
        templates: Start from these, or from their file: keep them, and add what they lack.
        field: Read only this field of JSON or key=value lines. Dots go into objects.
        single_lines: Take each line for a record of its own, also the lines of a stack trace.
    """

    __slots__ = ()

    def __init__(
        self,
        lines: Lines = (),
        *,
        templates: Templates | FilePath | None = None,
        field: str | None = None,
        single_lines: bool = False,
    ) -> None:
        self._start(known(templates), field, single_lines)
        self.add_many(lines)

    def add_many(self, lines: Lines) -> None:
        """Add the next lines.

        After an exception, the miner has the items that came before it, but no part of a file.
        """
        for source in sources(lines):
            self._add_source(source)

    def merge(self, other: "Miner") -> "Miner":
        """Add the lines of `other`, as if they came next, and give this miner.

        `other` stays as it is. The order of merging matters only where a stack trace was cut.

        Raises:
            Error: If the two were made with different options.
        """
        self._merge(other)
        return self

    @classmethod
    def merged(cls, miners: Iterable["Miner"]) -> "Miner":
        """A new miner with the lines of all `miners`, in order: the reduce step of a cluster."""
        rest = iter(miners)
        result = copy.copy(next(rest, cls()))
        for miner in rest:
            result.merge(miner)
        return result

    def templates(self, *, format: Format = "pattern") -> Templates:
        """The templates of the lines so far. Each call finds them anew, which takes time."""
        return Templates(self._templates(), format)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self.__getstate__()
