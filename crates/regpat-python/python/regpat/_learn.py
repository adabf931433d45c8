"""One pattern that matches every example."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from regpat import _json, _native
from regpat._pattern import Format, Pattern
from regpat._slots import Slot
from regpat._sources import Kind, Lines, sources, warn_of_skipped

Learner: TypeAlias = Literal[
    "likelihood", "template", "sequential", "hlrp", "lrp", "shortest", "descriptive"
]


@dataclass(frozen=True, slots=True)
class Place:
    """Where an example stood. Lines count from 1."""

    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Strays:
    """A few lines that make the pattern far more general, and the pattern of the others."""

    pattern: Pattern
    lines: tuple[Place, ...]
    drawing: str | None = None
    """In a list: the format of the others."""


@dataclass(frozen=True, slots=True)
class Rival:
    """Another pattern that the likelihood learner weighed."""

    pattern: Pattern
    probability: float


@dataclass(frozen=True, slots=True)
class Mined:
    """A template that `mine` finds in the examples, which allows for errors.

    Its fields are those of a `Template`.
    """

    drawing: str
    count: int
    id: str = field(repr=False)
    template: str = field(repr=False)
    example: str = field(repr=False)
    slots: tuple[Slot, ...] = field(repr=False)
    error_rate: float | None = field(repr=False)
    both_strands: bool = field(repr=False)
    cut_short: bool = field(repr=False)
    mate: int | None = field(repr=False)


@dataclass(frozen=True, slots=True)
class Learned:
    """What `learn` found. As a `str`, it is the pattern in the format that was asked for."""

    pattern: Pattern
    learner: Learner
    examples: int
    """The number of lines that were not blank."""
    confidence: float | None
    """The probability that the pattern is right, if the learner claims one."""
    missed: tuple[Place, ...] = field(repr=False)
    """The lines that `tolerate` let the pattern miss."""
    strays: Strays | None = field(repr=False)
    slots: tuple[Slot, ...] = field(repr=False)
    text: str = field(repr=False)
    drawing: str | None = field(default=None, repr=False)
    """If the lines are a list: the pattern with the form of each slot."""
    widened: tuple[str, ...] = field(default=(), repr=False)
    """Template learner: the constants that became variables, as they look like values."""
    verdict: str | None = field(default=None, repr=False)
    """Whether the examples decide, or why not. From here on, the fields are of `likelihood`."""
    distinct: int | None = field(default=None, repr=False)
    near_copies: int | None = field(default=None, repr=False)
    unmasked: Pattern | None = field(default=None, repr=False)
    """The pattern in upper case, where lower case looks like masking."""
    rivals: tuple[Rival, ...] = field(default=(), repr=False)
    frequencies: dict[str, float] = field(default_factory=dict, repr=False, hash=False)
    mined: tuple[Mined, ...] = field(default=(), repr=False)
    """What `mine` finds, if the verdict is `inexact`."""

    def __str__(self) -> str:
        return self.text


class NoPatternError(_native.Error):
    """The learner ran, and found no pattern that fits."""

    closest: Pattern | None = None
    """The best pattern, if it failed only by matching negatives."""
    matched_negatives: tuple[Place, ...] = ()
    """The negatives that it matches."""


def learn(
    lines: Lines,
    *,
    learner: Learner | None = None,
    negatives: Lines = (),
    tolerate: float = 0.0,
    literal: bool = False,
    block_length: int | None = None,
    input: Kind | None = None,
    format: Format = "pattern",
) -> Learned:
    """Find one pattern that matches every example, as `regpat learn` does.

    >>> learn(["ann left room 7", "bo left room 7"], negatives=["ann left room 8"]).pattern
    Pattern('* left room 7')

    Args:
        lines: The examples. Blank lines are skipped.
        learner: By default `template` for text and lists, and `likelihood` for runs of symbols.
        negatives: Strings that the pattern, in the given `format`, must not match.
        tolerate: The share of the examples that the pattern may miss, such as 0.01.
        literal: In text, keep the constants that look like values.
        block_length: The length of every block, for `lrp`, `hlrp` and `shortest`.
        input: What the lines are. By default a file shows that, and anything else is `lines`.
        format: The notation of `str(result)`. For a list, `pcre` and `regex` have its forms.

    Raises:
        NoPatternError: If the learner finds none.
        Error: If the input is blank or malformed, or an option does not suit the learner.
        OSError: If a file cannot be read.
    """
    examples, others = sources(lines), sources(negatives, "<negatives>")
    text, skipped = _native.learn(
        examples, others, input, learner, tolerate, literal, block_length, format
    )
    warn_of_skipped(skipped, stacklevel=3)
    found = _json.loads(text)
    if found["pattern"] is None:
        error = NoPatternError(found["cause"])
        if "closest" in found:
            error.closest = Pattern(found["closest"])
            error.matched_negatives = tuple(Place(**place) for place in found["matched_negatives"])
        raise error
    return _json.build(Learned, found)
