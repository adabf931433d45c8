"""Labels and values as a table."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, TypeAlias

from regpat import _native
from regpat._sources import Kind, Lines, stored, warn_of_skipped

ValueType: TypeAlias = Literal["text", "integer", "number", "time"]
Naming: TypeAlias = tuple[bool, Sequence[str] | None, dict[str, ValueType]]

_SHOWN_ROWS = 5
_EPOCH = datetime(1970, 1, 1)
_PANDAS_TYPES = {
    "flag": "boolean",
    "integer": "Int64",
    "number": "Float64",
    "time": "datetime64[us]",
    "text": "string",
    "category": "category",
    "list": "object",
}


class Tabular(ABC):
    """What can be given to a data frame library."""

    __slots__ = ()

    @abstractmethod
    def _table(self) -> "Table": ...

    def to_dict(self) -> dict[str, list[Any]]:
        """Each column as a list, by its name."""
        table = self._table()
        return {name: table[name] for name in table.columns}

    def to_arrow(self) -> Any:
        """A `pyarrow.Table`."""
        import pyarrow

        return pyarrow.table(self._table())

    def to_polars(self) -> Any:
        """A `polars.DataFrame`."""
        import polars

        return polars.DataFrame(self._table())

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame`, with the index of the `pandas.Series` that it was made from.

        A column of integers stays one, although it has empty cells.
        """
        import pandas

        table = self._table()
        try:
            import pyarrow
        except ImportError:
            types = zip(table.columns, table._native.types(), strict=True)
            frame = pandas.DataFrame(
                {name: pandas.Series(table[name], dtype=_PANDAS_TYPES[own]) for name, own in types}
            )
        else:
            nullable = {
                pyarrow.int64(): pandas.Int64Dtype(),
                pyarrow.bool_(): pandas.BooleanDtype(),
            }
            frame = table.to_arrow().to_pandas(types_mapper=nullable.get)
        if table._index is not None:
            frame.index = table._index
        return frame


class Table(Tabular):
    """Named, typed columns, which pandas, polars, pyarrow and DuckDB take through Arrow.

    Without those, `table[name]` gives a column as a list, and iterating gives the rows as dicts.
    An empty cell is None. A column's type never depends on its cells. A table pickles.

    >>> lines = ["job 4 took 0.5 s", "bell"]
    >>> table = Pattern("job * took * s").extract_many(lines, types={"x1": "number"})
    >>> table.columns, table["x1"]
    (('x0', 'x1'), [0.5, None])
    """

    __slots__ = ("_index", "_native")

    def __init__(self, native: _native.Table, index: Any = None) -> None:
        self._native, self._index = native, index

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns."""
        return tuple(self._native.names)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._native.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self.columns:
            raise KeyError(name)
        return self._column(self.columns.index(name), len(self))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._rows(len(self))

    def __repr__(self) -> str:
        rows = [f"\n  {row}" for row in self._rows(_SHOWN_ROWS)]
        return f"<Table of {len(self):,} rows{''.join(rows)}{' ...' * (len(self) > len(rows))}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._native, self._index)

    def _table(self) -> "Table":
        return self

    def _column(self, at: int, count: int) -> list[Any]:
        cells = self._native.column(at, count)
        if self._native.types()[at] != "time":
            return cells
        return [None if cell is None else _EPOCH + timedelta(microseconds=cell) for cell in cells]

    def _rows(self, count: int) -> Iterator[dict[str, Any]]:
        columns = {name: self._column(at, count) for at, name in enumerate(self.columns)}
        rows = range(min(count, len(self)))
        return ({name: cells[row] for name, cells in columns.items()} for row in rows)


def scanned(scanner: _native.Scanner, lines: Lines, input: Kind | None, values: bool) -> Table:
    """The rows that `scanner` gives for `lines`."""
    native, skipped = scanner.table(stored(lines), input, values)
    warn_of_skipped(skipped, stacklevel=4)
    given: Any = lines
    return Table(native, given.index if native.is_by_item and hasattr(given, "iloc") else None)


def naming(
    typed: bool = False,
    names: Sequence[str] | None = None,
    types: Mapping[str, ValueType] | None = None,
) -> Naming:
    """The keywords that shape the columns of values."""
    return typed, names, dict(types or {})
