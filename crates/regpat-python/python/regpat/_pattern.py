"""Constants with a variable between each two."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, AnyStr, Literal, TypeAlias

from regpat import _native
from regpat._sources import Kind, Lines
from regpat._table import Table, ValueType, naming, scanned

Format: TypeAlias = Literal[
    "pattern", "paper", "log", "regex", "pcre", "cutadapt", "read-structure"
]


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the strings of a pattern A stand to those of B."""

    verdict: Literal["equal", "narrower", "wider", "incomparable"]
    """What A is."""
    only_a: str | None
    """A shortest string that only A matches."""
    only_b: str | None
    """A shortest string that only B matches."""


class Pattern:
    r"""Constants with a variable between each two, such as `user * logged in`.

    `*` is a variable and may be empty. `\*` and `\\` are literal, and `\t`, `\n`, `\r` and `\xHH`
    write other bytes. A pattern matches whole lines. It equals its own text, and hashes as that.

    >>> login = Pattern("user * logged in from *")
    >>> login.extract("user ann logged in from 10.0.0.7")
    ('ann', '10.0.0.7')

    Raises:
        Error: If `text` is malformed.
    """

    __slots__ = ("_native", "_text")

    def __init__(self, text: "str | bytes | Pattern") -> None:
        self._native = _native.Pattern(str(text) if isinstance(text, Pattern) else text)
        self._text: str = self._native.format("pattern")

    @classmethod
    def parse(cls, text: str | bytes) -> "Pattern":
        """The same as `Pattern(text)`."""
        return cls(text)

    @classmethod
    def from_constants(cls, constants: Iterable[str | bytes]) -> "Pattern":
        """The pattern with a variable between each two `constants`, which need no escapes.

        >>> Pattern.from_constants(["", "2*3", ""])
        Pattern('*2\\\\*3*')
        """
        return cls(_native.Pattern.from_constants(list(constants)).format("pattern"))

    @property
    def constants(self) -> tuple[str, ...]:
        """The texts around the variables. The first and the last may be empty."""
        return tuple(self._native.constants())

    def match(
        self,
        line: str | bytes,
        *,
        ignore_case: bool = False,
        errors: int = 0,
        both_strands: bool = False,
    ) -> bool:
        """Whether the whole of `line` matches. The options are those of `extract`."""
        return self._values(line, ignore_case, errors, both_strands) is not None

    def extract(
        self,
        line: AnyStr,
        *,
        ignore_case: bool = False,
        errors: int = 0,
        both_strands: bool = False,
    ) -> tuple[AnyStr, ...] | None:
        """The variables' values, or None if `line` does not match.

        Args:
            line: Its line end and its colour codes are no part of it.
            ignore_case: Let letters match in any case.
            errors: Allow so many substitutions, insertions and deletions in all constants together.
            both_strands: Let a sequence's reverse complement match too, and cut values from that.
        """
        values = self._values(line, ignore_case, errors, both_strands)
        return None if values is None else tuple(values)

    def extract_many(
        self,
        lines: Lines,
        *,
        ignore_case: bool = False,
        errors: int = 0,
        both_strands: bool = False,
        names: Sequence[str] | None = None,
        types: Mapping[str, ValueType] | None = None,
        input: Kind | None = None,
        threads: int | None = None,
    ) -> Table:
        """The variables' values, in the columns `x0`, `x1` and so on.

        They are text, unless `types` gives a column another type. With `errors` or `both_strands`,
        the columns `errors` and `reversed` follow. The rows and the other options are as in
        `extract` and `Templates.extract`.
        """
        scanner = _native.Scanner.of_pattern(
            self._native, ignore_case, errors, both_strands, naming(False, names, types), threads
        )
        return scanned(scanner, lines, input, False)

    def compare(self, other: "Pattern | str", *, alphabet: str | bytes | None = None) -> Comparison:
        """How the strings that it matches stand to those of `other`. The verdict is exact.

        Args:
            other: Pattern B.
            alphabet: The symbols that strings are made of. By default, all bytes.

        >>> Pattern("*01*").compare("*0*1*", alphabet="012")
        Comparison(verdict='narrower', only_a=None, only_b='021')
        """
        return Comparison(*self._native.compare(Pattern(other)._native, alphabet))

    def sample(
        self,
        count: int = 20,
        *,
        seed: int = 1,
        alphabet: str | bytes | None = None,
        frequencies: Sequence[float] | None = None,
        markov: Sequence[Sequence[float]] | None = None,
        length: int | tuple[int, int] | None = None,
        max_length: int | None = None,
        gaps: int | tuple[int, int] | None = None,
        mean_gap: float | None = None,
        errors: float = 0.0,
        junk: float = 0.0,
    ) -> list[str]:
        """Random strings that match, as `regpat sample` draws them.

        Args:
            count: How many.
            seed: The same seed gives the same strings.
            alphabet: The symbols. By default, those of the pattern.
            frequencies: The symbols' weights, in the alphabet's order.
            markov: Draw the symbols from a Markov chain: for each symbol, the weights of the next.
            length: One length for all strings, or the least and the greatest.
            max_length: The longest string, where lengths follow the paper's law.
            gaps: Fill each variable with so many symbols: a length, or the least and the greatest.
            mean_gap: Fill them with geometric lengths of this mean.
            errors: The chance that a symbol is replaced by another.
            junk: The share of the strings that are drawn without the pattern.
        """
        if gaps is not None and mean_gap is not None:
            raise _native.Error("gaps cannot be used with mean_gap")
        lengths, fill = _range(length), _range(gaps) or mean_gap
        return self._native.sample(
            count, seed, alphabet, frequencies, markov, lengths, max_length, fill, errors, junk
        )

    def format(self, format: Format) -> str:
        """The pattern in another notation. `f"{pattern:regex}"` gives the same.

        >>> [Pattern("a*b").format(name) for name in ("paper", "log", "regex")]
        ['a x0 b', 'a<*>b', '^a.*b$']
        """
        return self._native.format(format)

    def __format__(self, spec: str) -> str:
        is_notation = len(spec) > 1 and spec.isalpha()
        return self._native.format(spec) if is_notation else format(self._text, spec)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Pattern({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return self._text == str(other) if isinstance(other, Pattern | str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._text,)

    def _values(
        self, line: str | bytes, ignore_case: bool, errors: int, both_strands: bool
    ) -> list[Any] | None:
        if not (ignore_case or errors or both_strands):
            return self._native.values(line)
        found = _scanner(self, ignore_case, errors, both_strands).find(line)
        return None if found is None else found[1]


@functools.lru_cache(maxsize=64)
def _scanner(
    pattern: Pattern, ignore_case: bool, errors: int, both_strands: bool
) -> _native.Scanner:
    return _native.Scanner.of_pattern(
        pattern._native, ignore_case, errors, both_strands, naming(), 1
    )


def _range(lengths: int | tuple[int, int] | None) -> tuple[int, int] | None:
    return (lengths, lengths) if isinstance(lengths, int) else lengths
