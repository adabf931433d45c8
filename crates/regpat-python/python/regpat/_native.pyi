from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, final

from typing_extensions import Self, disjoint_base

from regpat._sources import FilePath, Source

__all__ = [
    "VERSION",
    "Column",
    "Diff",
    "Error",
    "Miner",
    "Page",
    "Pattern",
    "Saving",
    "Scanner",
    "Table",
    "Templates",
    "command",
    "draw_example",
    "learn",
    "sweep",
]

VERSION: str

class Error(ValueError): ...

def command(args: list[str]) -> int: ...
def learn(
    sources: list[Source],
    negatives: list[Source],
    input: str | None,
    learner: str | None,
    tolerate: float,
    literal: bool,
    block_length: int | None,
) -> str: ...
def sweep(
    config: FilePath | dict[str, str],
    overrides: list[str],
    learners: Mapping[str, Callable[..., tuple[Pattern | None, float | None]]],
    per_trial: bool,
    threads: int | None,
) -> str: ...
def draw_example(max_length: int, max_draws: int) -> str | None: ...

@final
class Column:
    def __new__(cls, column: object) -> Column: ...
    @staticmethod
    def collect(items: Iterator[Any]) -> Column: ...

@final
class Table:
    def names(self) -> list[str]: ...
    def column(self, at: int, count: int) -> list[Any]: ...
    def __len__(self) -> int: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...

@final
class Page:
    @staticmethod
    def check(path: str, files: list[str]) -> None: ...
    def save(self, path: str) -> None: ...
    def embedded(self) -> str: ...

@final
class Saving:
    def __new__(cls, path: str, files: list[str]) -> Saving: ...
    def write(self, templates: Templates) -> None: ...

@final
class Pattern:
    def __new__(cls, text: str | bytes) -> Pattern: ...
    @staticmethod
    def from_constants(constants: list[str | bytes]) -> Pattern: ...
    def constants(self) -> list[str]: ...
    def format(self, format: str) -> str: ...
    def values(self, line: str | bytes) -> list[Any] | None: ...
    def compare(
        self, other: Pattern, alphabet: str | bytes | None
    ) -> tuple[Literal["equal", "narrower", "wider", "incomparable"], str | None, str | None]: ...
    def sample(
        self,
        count: int,
        seed: int,
        alphabet: str | bytes | None,
        frequencies: Sequence[float] | None,
        markov: Sequence[Sequence[float]] | None,
        length: tuple[int, int] | None,
        max_length: int | None,
        gaps: tuple[int, int] | float | None,
        errors: float,
        junk: float,
    ) -> list[str]: ...

@final
class Templates:
    def __new__(
        cls, file: bytes, field: str | None, single_lines: bool, is_plain: bool
    ) -> Templates: ...
    def __getnewargs__(self) -> tuple[bytes, str | None, bool, bool]: ...
    @staticmethod
    def mine(
        sources: list[Source],
        input: str | None,
        known: Templates | None,
        field: str | None,
        single_lines: bool,
        profiles: bool,
        threads: int | None,
    ) -> Templates: ...
    @staticmethod
    def load(path: str, field: str | None, single_lines: bool) -> Templates: ...
    @property
    def skipped(self) -> list[str]: ...
    @property
    def without_field(self) -> int: ...
    @property
    def given_up(self) -> int: ...
    def file(self) -> bytes: ...
    def save(self, path: str) -> None: ...
    def read_structure(self) -> str: ...
    def cutadapt_options(self) -> str: ...
    def top(self, count: int) -> Templates: ...
    def __len__(self) -> int: ...
    def template(self, at: int, format: str) -> tuple[str, str]: ...
    def page(self) -> Page: ...

@final
class Scanner:
    @staticmethod
    def of_pattern(
        pattern: Pattern,
        ignore_case: bool,
        errors: int,
        both_strands: bool,
        typed: bool,
        threads: int | None,
    ) -> Scanner: ...
    @staticmethod
    def of_templates(
        templates: Templates,
        id: str | None,
        format: str,
        ignore_case: bool,
        typed: bool,
        threads: int | None,
    ) -> Scanner: ...
    def find(self, line: str | bytes) -> tuple[int, list[Any]] | None: ...
    def table(self, sources: list[Source], input: str | None, values: bool) -> Table: ...

@disjoint_base
class Miner:
    def __new__(cls, *_args: Any, **_kwargs: Any) -> Self: ...
    def add(self, line: str | bytes) -> None:
        """Add the next line, or several that are joined by line ends."""

    def _start(self, known: Templates | None, field: str | None, single_lines: bool) -> None: ...
    def _add_source(self, source: Source) -> None: ...
    def _merge(self, next: Miner) -> None: ...
    def _templates(self) -> Templates: ...
    def __getstate__(self) -> bytes: ...
    def __setstate__(self, state: bytes) -> None: ...

@final
class Diff:
    def __new__(
        cls,
        old: list[Source] | None,
        new: list[Source],
        input: str | None,
        field: str | None,
        single_lines: bool,
        profiles: bool,
        threads: int | None,
    ) -> Diff: ...
    def json(self) -> str: ...
    def markdown(self, all: bool) -> str: ...
    def page(self) -> Page: ...
