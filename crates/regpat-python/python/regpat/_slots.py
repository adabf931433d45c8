"""What the examples put in a variable."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Lengths:
    """The 5th, 50th and 95th percentiles of the lengths of a slot's values."""

    low: int
    median: int
    high: int


@dataclass(frozen=True, slots=True)
class Value:
    """A value of a slot, and the number of records that have it."""

    value: str
    count: int


@dataclass(frozen=True, slots=True)
class Quantiles:
    """How a slot's numbers are spread. Durations are in `ms`, and sizes in `B`."""

    min: float
    p5: float
    p25: float
    median: float
    p75: float
    p95: float
    max: float
    unit: str
    relative_error: float
    """The most by which a percentile is off, as a share of itself: 0 or 0.01."""


@dataclass(frozen=True, slots=True)
class Slot:
    """What the examples put in one variable."""

    name: str | None
    """The key that the text gives the value, such as `port` in `port=80`."""
    kind: str
    """Such as `number`, `time`, `address` or `word`; in reads, `symbols`."""
    lengths: Lengths | None = None
    """Always there for reads, and with `values=True` for text."""
    form: str | None = None
    """In the format of a list: the symbols and lengths that it takes, such as `[0-9]{7}`."""
    distinct: int | None = None
    """With `values=True`: the number of different values, if they are few enough to count."""
    values: tuple[Value, ...] = ()
    """With `values=True`: the commonest values."""
    quantiles: Quantiles | None = None
    """With `values=True`, if it holds numbers."""
    role: str | None = None
    """In reads: `barcode`, `umi`, `spacer` or `insert`, if they show it."""
    barcodes: int | None = None
    """In reads: about how many values a barcode has."""
    range: tuple[str, ...] | None = None
    """With `values=True`, if it holds times: the earliest and the latest, as they are written."""
