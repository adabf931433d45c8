"""What is new, gone or different in a log."""

from dataclasses import dataclass, field
from typing import Any, Literal

from regpat import _json, _native
from regpat._pattern import Pattern
from regpat._sources import (
    FilePath,
    Kind,
    Lines,
    Source,
    file,
    file_if_any,
    sources,
    warn_of_skipped,
)
from regpat._templates import Templates


@dataclass(frozen=True, slots=True)
class Side:
    """One of the logs, and the number of its records."""

    file: str
    records: int


@dataclass(frozen=True, slots=True)
class Step:
    """The command that a shell or a CI showed last before a failure."""

    line: int
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """One difference."""

    kind: Literal["new", "gone", "more", "less", "value"]
    shown: bool = field(repr=False)
    """Whether it is among the few that the command prints without `--all`."""
    ids: tuple[str, ...] = field(repr=False)
    """The ids of its templates."""
    lines: tuple[int, ...]
    """The numbers of its lines in the new log, from 1. What is gone has none."""
    templates: tuple[Pattern, ...] = field(repr=False)
    example: str | None
    failure: bool = field(repr=False)
    """Whether it tells of a failure."""
    old_count: int = field(repr=False)
    new_count: int = field(repr=False)
    p_value: float | None = field(repr=False)
    factor: float | None = field(default=None, repr=False)
    """For `more` and `less`: by how much its frequency changed."""
    slot: str | None = field(default=None, repr=False)
    """For `value`: the slot that has new values. The next two fields list some."""
    old_values: tuple[str, ...] = field(default=(), repr=False)
    new_values: tuple[str, ...] = field(default=(), repr=False)
    file: str | None = field(default=None, repr=False, compare=False)
    """The file that its lines are in."""
    step: Step | None = field(default=None, repr=False)
    drawings: tuple[str, ...] = field(default=(), repr=False)
    """In a list: its templates with their forms."""


@dataclass(frozen=True, slots=True)
class _Reports:
    """What a pickle keeps of the compiled diff."""

    texts: tuple[str, str]
    html: _native.Page

    def markdown(self, all: bool) -> str:
        return self.texts[all]

    def page(self) -> _native.Page:
        return self.html


class Diff:
    """What `diff` or `why` found. It is true if there is a finding, and a page in a notebook.

    It pickles, with its reports.
    """

    old: tuple[Side, ...]
    new: Side
    findings: tuple[Finding, ...]
    """The differences, the likely causes first."""
    skipped: tuple[str, ...]
    """The files of a folder or a zip archive that were not read, since they are not text."""

    def __init__(self, native: _native.Diff) -> None:
        self._native: _native.Diff | _Reports = native
        found = _json.loads(native.json())
        self.old = tuple(_json.build(Side, side) for side in found["old"])
        self.new = _json.build(Side, found["new"])
        self.findings = tuple(_json.build(Finding, finding) for finding in found["findings"])
        self.skipped = tuple(found["skipped"])
        warn_of_skipped(found["skipped"], stacklevel=4)

    @property
    def failed(self) -> bool:
        """Whether any finding tells of a failure."""
        return any(finding.failure for finding in self.findings)

    def markdown(self, *, all: bool = False) -> str:
        """A report, as for a CI job's summary: of the findings that matter most, or of `all`."""
        return self._native.markdown(all)

    def save_html(self, path: FilePath) -> None:
        """Write its page. It shows values and times if `diff` had `values=True`."""
        self._native.page().save(file(path))

    def __bool__(self) -> bool:
        return bool(self.findings)

    def __repr__(self) -> str:
        shown = [
            f"\n  {found.kind:<5}  {found.example!r}" for found in self.findings if found.shown
        ]
        more = " ..." * (len(self.findings) > len(shown))
        return f"<Diff, findings: {len(self.findings):,}{''.join(shown)}{more}>"

    def __getstate__(self) -> dict[str, Any]:
        texts = self.markdown(), self.markdown(all=True)
        return vars(self) | {"_native": (texts, self._native.page())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _native=_Reports(*state["_native"]))

    def _repr_html_(self) -> str:
        return self._native.page().embedded()


def diff(
    old: Lines | Templates,
    new: Lines | None = None,
    *,
    split: str | None = None,
    since: str | None = None,
    until: str | None = None,
    field: str | None = None,
    single_lines: bool = False,
    values: bool = False,
    html: FilePath | None = None,
    input: Kind | None = None,
    threads: int | None = None,
) -> Diff:
    """Say what is new, gone or different in a log, as `regpat diff` does.

    >>> diff(["job 4 started", "job 4 done"], ["job 7 started", "fatal: disk is full"]).findings[0]
    Finding(kind='new', lines=(2,), example='fatal: disk is full')

    Args:
        old: The old log, the paths of several, templates, or the path of their file.
        new: The new log. Here and in `old`, a folder or a zip archive is one log, and an iterable
            is copied to a temporary file.
        split: Compare the records of `old` from this time on with those before it, without `new`.
        since: Look at the new log only from this time on, such as `14:05` or `2031-05-09T14:05Z`.
        until: Look at it only before this time.
        field: Read only this field of JSON or key=value lines. Dots go into objects.
        single_lines: Take each line for a record of its own, also the lines of a stack trace.
        values: Also find the new log's values and times, for the page.
        html: Also write the page to this file. It implies `values`.
        input: What the lines are. By default a file shows that, and anything else is `lines`.
        threads: The most threads. By default, one a core.

    Raises:
        Error: If a log is blank or not text, or an option is wrong.
        OSError: If a file cannot be read or written.
    """
    olds: list[Source] = sources(
        [old._native.file()] if isinstance(old, Templates) else old, "<old>"
    )
    if (new is None) == (split is None):
        raise _native.Error("give either a new log or a time to split the old one at")
    options = (input, field, single_lines, values, file_if_any(html), threads, since, until, split)
    if new is None:
        return Diff(_native.Diff(None, olds, *options))
    news = sources(new, "<new>")
    if len(news) > 1:
        raise _native.Error("there can be several old logs, but only one new log")
    return Diff(_native.Diff(olds, news, *options))


def why(
    lines: Lines,
    *,
    since: str | None = None,
    until: str | None = None,
    field: str | None = None,
    single_lines: bool = False,
    html: FilePath | None = None,
    input: Kind | None = None,
    threads: int | None = None,
) -> Diff:
    """Find the lines that say why a build or a program failed, as `regpat why` does.

    The result is false if no line tells of a failure. The arguments are those of `diff`.

    >>> why(["linking", "cart.c:9: error: no `tax_rate`"]).findings[0].example
    'cart.c:9: error: no `tax_rate`'
    """
    options = (input, field, single_lines, False, file_if_any(html), threads, since, until, None)
    return Diff(_native.Diff(None, sources(lines), *options))
