"""What a `lines` argument may be, and how it is handed to the compiled module."""

import io
import itertools
import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Literal, Protocol, TypeAlias

from regpat._native import Column


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


FilePath: TypeAlias = str | os.PathLike[str]
Lines: TypeAlias = (
    Iterable[str | bytes | float | None]
    | os.PathLike[str]
    | Iterable[os.PathLike[str]]
    | ArrowArray
    | ArrowStream
)
Kind: TypeAlias = Literal["lines", "fasta", "fastq"]
Source: TypeAlias = str | tuple[str, Column, bool] | tuple[str, Iterator[Any], bool]


def sources(lines: Lines, name: str = "<lines>") -> list[Source]:
    """The paths of `lines`, or else their column or iterator.

    That comes with a name for messages, and with whether it is an open file.
    """
    if isinstance(lines, str | bytes | bytearray):
        raise TypeError(
            f"expected lines, not one {type(lines).__name__}: "
            "give a file as a pathlib.Path, and a text as text.splitlines()"
        )
    if isinstance(lines, os.PathLike):
        return [file(lines)]
    given: Any = lines
    is_arrow = hasattr(given, "__arrow_c_array__") or hasattr(given, "__arrow_c_stream__")
    # Rust's Arrow refuses the form in which polars gives a column that has no type.
    if is_arrow and str(getattr(given, "dtype", "")) != "Null":
        try:
            return [(name, Column(given), False)]
        except (ImportError, TypeError, ValueError):
            # pandas needs pyarrow for Arrow, texts that are Unicode, and one kind of missing cell.
            if len(getattr(given, "shape", ())) != 1:
                raise
    is_file = isinstance(given, io.IOBase)
    if is_file and isinstance(getattr(given, "name", None), str):
        name = given.name
    items = iter(given)
    first = list(itertools.islice(items, 1))
    if first and isinstance(first[0], os.PathLike):
        return [file(path) for path in (*first, *items)]
    return [(name, itertools.chain(first, items), is_file)]


def stored(lines: Lines) -> list[Source]:
    """As `sources`, but an iterator is read into a column, so that each item can have a row."""
    return [
        (source[0], Column.collect(source[1]), source[2])
        if isinstance(source, tuple) and not isinstance(source[1], Column)
        else source
        for source in sources(lines)
    ]


def warn_of_skipped(names: list[str], stacklevel: int) -> None:
    """Name the files of a folder or a zip archive that were not read."""
    if names:
        warnings.warn(
            f"skipped, since they are not text: {', '.join(names)}", stacklevel=stacklevel
        )


def file(path: FilePath) -> str:
    """The path, such that it cannot be taken for standard input."""
    name = os.fsdecode(path)
    return os.path.join(os.curdir, name) if name == "-" else name


def file_if_any(path: FilePath | None) -> str | None:
    """As `file`, for an option that may be left out."""
    return None if path is None else file(path)
