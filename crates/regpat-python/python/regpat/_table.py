"""Labels and values as a table."""

from collections.abc import Iterator
from typing import Any

from regpat import _native

_SHOWN_ROWS = 5


class Table:
    """Named, typed columns, which pandas, polars, pyarrow and DuckDB take through Arrow.

    Without those, `table[name]` gives a column as a list, and iterating gives the rows as dicts.
    An empty cell is None. A column of texts that are not all UTF-8 holds `bytes`.

    >>> table = Pattern("job * took * s").extract_many(["job 4 took 0.5 s", "bell"])
    >>> table.columns, table["x1"]
    (('x0', 'x1'), [0.5, None])
    """

    __slots__ = ("_native",)

    def __init__(self, native: _native.Table) -> None:
        self._native = native

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns."""
        return tuple(self._native.names())

    def to_dict(self) -> dict[str, list[Any]]:
        """Each column as a list, by its name."""
        return {name: self[name] for name in self.columns}

    def to_arrow(self) -> Any:
        """A `pyarrow.Table`, which shares this table's memory."""
        import pyarrow

        return pyarrow.table(self)

    def to_polars(self) -> Any:
        """A `polars.DataFrame`."""
        import polars

        return polars.DataFrame(self)

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame`. A column of integers stays one, although it has empty cells."""
        import pandas

        try:
            import pyarrow
        except ImportError:
            columns = self.to_dict().items()
            return pandas.DataFrame(
                {
                    name: pandas.Series(cells, dtype=object).convert_dtypes(
                        convert_integer=float not in map(type, cells)
                    )
                    for name, cells in columns
                }
            )
        nullable = {pyarrow.int64(): pandas.Int64Dtype(), pyarrow.bool_(): pandas.BooleanDtype()}
        return self.to_arrow().to_pandas(types_mapper=nullable.get)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._native.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self.columns:
            raise KeyError(name)
        return self._native.column(self.columns.index(name), len(self))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._rows(len(self))

    def __repr__(self) -> str:
        rows = [f"\n  {row}" for row in self._rows(_SHOWN_ROWS)]
        return f"<Table of {len(self):,} rows{''.join(rows)}{' ...' * (len(self) > len(rows))}>"

    def _rows(self, count: int) -> Iterator[dict[str, Any]]:
        columns = {name: self._native.column(at, count) for at, name in enumerate(self.columns)}
        rows = range(min(count, len(self)))
        return ({name: cells[row] for name, cells in columns.items()} for row in rows)
