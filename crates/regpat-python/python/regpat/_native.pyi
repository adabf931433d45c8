from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, final

from typing_extensions import Self, disjoint_base

from regpat._sources import FilePath, Source
from regpat._table import Naming

__all__ = [
    "VERSION",
    "Column",
    "Diff",
    "Error",
    "Miner",
    "Page",
    "Pattern",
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
    format: str,
) -> tuple[str, list[str]]: ...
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
    def __new__(cls, stored: bytes) -> Table: ...
    def __getnewargs__(self) -> tuple[bytes]: ...
    @staticmethod
    def of(given: list[tuple[str, str, list[Any]]]) -> Table: ...
    @property
    def names(self) -> list[str]: ...
    @property
    def is_by_item(self) -> bool: ...
    def types(self) -> list[str]: ...
    def column(self, at: int, count: int) -> list[Any]: ...
    def __len__(self) -> int: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...

@final
class Page:
    def __new__(cls, html: str, files: list[str]) -> Page: ...
    def __getnewargs__(self) -> tuple[str, list[Any]]: ...
    def save(self, path: str) -> None: ...
    def embedded(self) -> str: ...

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
        values: bool,
        save: str | None,
        html: str | None,
        threads: int | None,
        since: str | None,
        until: str | None,
    ) -> Templates: ...
    @staticmethod
    def load(path: str, field: str | None, single_lines: bool) -> Templates: ...
    @property
    def skipped(self) -> list[str]: ...
    @property
    def without_field(self) -> int: ...
    @property
    def given_up(self) -> int: ...
    @property
    def doubt(self) -> str | None: ...
    def file(self) -> bytes: ...
    def save(self, path: str) -> None: ...
    def read_structure(self) -> str: ...
    def cutadapt_options(self) -> str: ...
    def odd(self) -> list[bool]: ...
    def only(self, places: Sequence[int]) -> Templates: ...
    def ids(self) -> list[list[str]]: ...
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
        naming: Naming,
        threads: int | None,
    ) -> Scanner: ...
    @staticmethod
    def of_templates(
        templates: Templates,
        id: str | None,
        format: str,
        ignore_case: bool,
        naming: Naming,
        threads: int | None,
    ) -> Scanner: ...
    def find(self, line: str | bytes) -> tuple[int, list[Any]] | None: ...
    def table(
        self, sources: list[Source], input: str | None, values: bool
    ) -> tuple[Table, list[str]]: ...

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
        values: bool,
        html: str | None,
        threads: int | None,
        since: str | None,
        until: str | None,
        split: str | None,
    ) -> Diff: ...
    def json(self) -> str: ...
    def markdown(self, all: bool) -> str: ...
    def page(self) -> Page: ...
