"""The templates of mixed lines."""

import functools
import operator
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, AnyStr, Generic, overload

from regpat import _json, _native
from regpat._pattern import Format, Pattern
from regpat._slots import Slot
from regpat._sources import FilePath, Kind, Lines, file, file_if_any, sources, warn_of_skipped
from regpat._table import Naming, Table, Tabular, ValueType, naming, scanned

_SHOWN_TEMPLATES = 10


# A pickle lists the fields of a `Template` and a `Slot` in order, so new ones go at the end.
@dataclass(frozen=True, slots=True)
class Template:
    """A pattern with a slot for each variable, and the records that it stands for."""

    id: str
    """A hash of the pattern and its forms, the same in every run."""
    count: int
    """The number of its records. A line with its stack trace is one."""
    pattern: Pattern
    template: str = field(repr=False)
    """The pattern as text, in the format that was asked for."""
    example: str = field(repr=False)
    """One of its records. A file of templates has none."""
    slots: tuple[Slot, ...] = field(repr=False)
    former_ids: tuple[str, ...] = field(default=(), repr=False)
    """The ids of the known templates that were widened into this one."""
    drawing: str | None = field(default=None, repr=False)
    """The constants, with the slots' forms (of a list) or lengths (of reads) between them."""
    error_rate: float | None = field(default=None, repr=False)
    """For reads: the errors for each base of the constants. The next three are for reads too."""
    both_strands: bool | None = field(default=None, repr=False)
    cut_short: bool | None = field(default=None, repr=False)
    mate: int | None = field(default=None, repr=False)
    """Which file of a library's mates its reads are from, counted from 1."""
    first: str | None = field(default=None, repr=False)
    """With `values=True`: the time of its earliest record in ISO 8601, if the log has times."""
    last: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.template


@dataclass(frozen=True)
class Match(Generic[AnyStr]):
    """The template of a line, and the line's value for each slot."""

    template: Template
    values: tuple[AnyStr, ...]


class Templates(Sequence[Template], Tabular):
    """Templates, the commonest first. They come from `mine`, a `Miner` or `Templates.load`.

    They read new lines as the mined ones were read. They pickle, and show as a page in a notebook.
    `templates[id]` looks one up. `to_pandas()` and the like give a row for each, with the columns
    `id`, `count`, `share`, `odd`, `template`, `drawing` and `example`; for mates, also `mate`.

    >>> templates = mine(["port=80 opened", "port=443 opened", "bell"])
    >>> templates.label(["bell", "port=22 opened", "fire"])["template"]
    ['bell', 'port=* opened', None]
    >>> templates.extract(["bell", "port=22 opened"], templates[0]).to_dict()
    {'port': [None, 22.0]}
    """

    without_field: int
    """The number of records that were mined whole, since they lack the field."""
    given_up: int
    """The number of records whose rarest words were taken for values, only to save memory."""

    def __init__(self, native: _native.Templates, format: Format = "pattern") -> None:
        self._native, self._format = native, format
        self.without_field, self.given_up = native.without_field, native.given_up
        # There may be thousands, of which few are looked at. The first also checks the format.
        self._built: dict[int, Template] = {}
        _ = self[:1]

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        field: str | None = None,
        single_lines: bool = False,
        format: Format = "pattern",
    ) -> "Templates":
        """Read a file that `save`, `regpat mine --save` or a person wrote.

        The file remembers `field` and `single_lines`, unless version 0.2 or earlier wrote it.
        """
        return cls(_native.Templates.load(file(path), field, single_lines), format)

    def save(self, path: FilePath) -> None:
        """Write them to a text file, for editing, for `load` and for `regpat match --templates`.

        Only an empty file or a file of templates is replaced, and a person's changes to it stay.
        """
        self._native.save(file(path))

    def save_html(self, path: FilePath) -> None:
        """Write their page. It shows values and times if they were mined with `values=True`."""
        self._native.page().save(file(path))

    def read_structure(self) -> str:
        """How the reads are built, in fgbio's notation: `16C12M +T` for two mates."""
        return self._native.read_structure()

    def cutadapt_options(self) -> list[str]:
        """The arguments with which cutadapt trims the reads to their inserts."""
        return self._native.cutadapt_options().split()

    def usual(self) -> "Templates":
        """These without the odd ones, which have under 2% of the records each."""
        places = [at for at, is_odd in enumerate(self._native.odd()) if not is_odd]
        usual = Templates(self._native.only(places), self._format)
        usual._built = {at: self[place] for at, place in enumerate(places)}
        return usual

    def match(self, line: AnyStr) -> Match[AnyStr] | None:
        """The most specific template that `line` fits, with its values; None if the line is new."""
        found = self._scanner.find(line)
        return None if found is None else Match(self[found[0]], tuple(found[1]))

    def label(
        self,
        lines: Lines,
        *,
        values: bool = False,
        ignore_case: bool = False,
        input: Kind | None = None,
        threads: int | None = None,
    ) -> Table:
        """The template of each line, as `regpat match --templates` finds it.

        The columns are `id` and `template`, which are empty if the line is new or blank;
        `continues`, which is true in the later lines of a stack trace; and `new`, which is false
        for a blank line. The formats of a list add their `drawing`.

        Each item of a list or a column gets one row, in order. One that holds several lines gets
        the row of its first. Files, FASTA and FASTQ get a row for each line or sequence, which
        starts with the columns `file`, `line`, `header` (for sequences) and `text`.

        Args:
            lines: What to label.
            values: Add the column `values`, with a list of each line's values as text.
            ignore_case: Let letters match in any case.
            input: What the lines are. By default a file shows that, and anything else is `lines`.
            threads: The most threads. By default, one a core.
        """
        is_usual = not ignore_case and threads is None
        scanner = self._scanner if is_usual else self._scan(None, ignore_case, naming(), threads)
        return scanned(scanner, lines, input, values)

    def extract(
        self,
        lines: Lines,
        template: Template | str,
        *,
        ignore_case: bool = False,
        typed: bool = True,
        names: Sequence[str] | None = None,
        types: Mapping[str, ValueType] | None = None,
        input: Kind | None = None,
        threads: int | None = None,
    ) -> Table:
        """The values of one template, in a column for each slot, with the slot's name or kind.

        Each item of a list or a column gets one row, which is empty if it has another template.
        Of files, FASTA and FASTQ, only this template's lines get a row. The rest is as in `label`.

        Args:
            lines: What to extract from.
            template: One of these templates, or its id.
            typed: Give each column the type of its slot: floats for numbers and quantities, and
                timestamps for times. `-`, `null` and nothing then become empty cells. Otherwise
                all are text.
            names: A name for each column.
            types: Other types for some columns, by their names.

        Raises:
            Error: If a value would be lost or rounded in its column's type.
        """
        id = template.id if isinstance(template, Template) else template
        scanner = self._scan(id, ignore_case, naming(typed, names, types), threads)
        return scanned(scanner, lines, input, False)

    @overload
    def __getitem__(self, index: int | str) -> Template: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Template, ...]: ...
    def __getitem__(self, index: int | str | slice) -> Template | tuple[Template, ...]:
        if isinstance(index, slice):
            return tuple(self[at] for at in range(len(self))[index])
        if isinstance(index, str):
            return self[self._places[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError("template index out of range")
        at = index % len(self)
        if at not in self._built:
            pattern, text = self._native.template(at, self._format)
            self._built[at] = _json.build(Template, _json.loads(text) | {"pattern": pattern})
        return self._built[at]

    def __contains__(self, item: object) -> bool:
        if not isinstance(item, Template):
            return isinstance(item, str) and item in self._places
        # The templates of two mates may have one id.
        return item.id in self._places and (self[item.id] == item or super().__contains__(item))

    def __len__(self) -> int:
        return len(self._native)

    def __eq__(self, other: object) -> bool:
        return self[:] == other[:] if isinstance(other, Templates) else NotImplemented

    def __repr__(self) -> str:
        rows = [
            f"\n  {t.id} {t.count:>9,}  {t.drawing or t.pattern}" for t in self[:_SHOWN_TEMPLATES]
        ]
        return f"<Templates: {len(self):,}{''.join(rows)}{' ...' * (len(self) > len(rows))}>"

    def _repr_html_(self) -> str:
        return self._native.page().embedded()

    def __getstate__(self) -> dict[str, Any]:
        # The compiled templates travel as their file, which has no examples or values.
        state = vars(self) | {"_built": dict(enumerate(self))}
        return {name: value for name, value in state.items() if name not in ("_places", "_scanner")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for at, old in self._built.items():
            if not hasattr(old, "mate"):
                slots = tuple(map(_with_defaults, old.slots))
                self._built[at] = replace(_with_defaults(old), slots=slots)

    def _table(self) -> Table:
        # Each mate has all of a library's reads, and a share is of those.
        mates = {template.mate for template in self} - {None}
        total = sum(template.count for template in self) / max(len(mates), 1) or 1
        columns: list[tuple[str, str, list[Any]]] = [
            ("id", "text", [template.id for template in self]),
            ("count", "integer", [template.count for template in self]),
            ("share", "number", [template.count / total for template in self]),
            ("odd", "flag", self._native.odd()),
            ("template", "text", [template.template for template in self]),
            ("drawing", "text", [template.drawing for template in self]),
            ("example", "text", [template.example for template in self]),
        ]
        if mates:
            columns.append(("mate", "integer", [template.mate for template in self]))
        return Table(_native.Table.of(columns))

    @functools.cached_property
    def _places(self) -> dict[str, int]:
        """The index of the first template that has each id."""
        listed = reversed(list(enumerate(self._native.ids())))
        return {id: at for at, ids in listed for id in ids}

    @functools.cached_property
    def _scanner(self) -> _native.Scanner:
        return self._scan(None, False, naming(), None)

    def _scan(
        self, id: str | None, ignore_case: bool, naming: Naming, threads: int | None
    ) -> _native.Scanner:
        return _native.Scanner.of_templates(
            self._native, id, self._format, ignore_case, naming, threads
        )


def mine(
    lines: Lines,
    *,
    templates: Templates | FilePath | None = None,
    field: str | None = None,
    single_lines: bool = False,
    since: str | None = None,
    until: str | None = None,
    values: bool = False,
    top: int | None = None,
    save: FilePath | None = None,
    html: FilePath | None = None,
    input: Kind | None = None,
    format: Format = "pattern",
    threads: int | None = None,
) -> Templates:
    """Find the templates of a log, a list or sequencing reads, as `regpat mine` does.

    The result depends neither on the order of the records nor on the number of threads.

    >>> [str(template) for template in mine(["job 4 done", "job 17 done", "bell"], format="log")]
    ['job <*> done', 'bell']

    Args:
        lines: What to mine. An iterator is not held in memory. Where it must be read twice, as
            for reads and for `values`, it is copied to a temporary file.
        templates: Start from these, or from their file: keep them, and add what they lack.
        field: Read only this field of JSON or key=value lines. Dots go into objects.
        single_lines: Take each line for a record of its own, also the lines of a stack trace.
        since: Take only the records from this time on, such as `14:05` or `2031-05-09T14:05Z`.
        until: Take only the records before this time.
        values: Give each template's times, and each slot's commonest values, quantiles or range.
        top: Give only so many of the commonest templates. `save` and `html` still get all.
        save: Also write the templates to this file.
        html: Also write their page to this file. It implies `values`.
        input: What the lines are. By default a file shows that, and anything else is `lines`.
        format: The notation of each `Template.template`.
        threads: The most threads. By default, one a core.

    Raises:
        Error: If the input is blank or malformed, or an option is wrong.
        OSError: If a file cannot be read or written.
    """
    if top is not None and top < 1:
        raise _native.Error(f"top must be at least 1, not {top}")
    if save is not None and html is not None and os.path.abspath(save) == os.path.abspath(html):
        raise _native.Error("html and save name one file")
    start, outputs = known(templates), (file_if_any(save), file_if_any(html))
    native = _native.Templates.mine(
        sources(lines), input, start, field, single_lines, values, *outputs, threads, since, until
    )
    if native.without_field:
        lacking = f"records without the field were mined whole: {native.without_field:,}"
        warnings.warn(lacking, stacklevel=2)
    warn_of_skipped(native.skipped, stacklevel=3)
    if native.doubt and templates is None:
        warnings.warn(native.doubt, stacklevel=2)
    if native.given_up:
        lost = f"to save memory, {native.given_up:,} lines had rare words taken for values"
        warnings.warn(lost, stacklevel=2)
    return Templates(native if top is None else native.only(range(min(top, len(native)))), format)


def known(templates: Templates | FilePath | None) -> _native.Templates | None:
    """The templates to start from."""
    if isinstance(templates, Templates):
        return templates._native
    return None if templates is None else _native.Templates.load(file(templates), None, False)


def _with_defaults(old: Any) -> Any:
    """A dataclass that version 0.2 pickled, with the defaults of the fields that it lacks."""
    names = (own.name for own in fields(old) if hasattr(old, own.name))
    return type(old)(**{name: getattr(old, name) for name in names})
