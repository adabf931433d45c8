"""Reads the command's JSON into dataclasses, as their annotations say."""

import dataclasses
import functools
import json
import types
import typing
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def loads(text: str) -> Any:
    """The JSON's value. Bytes that are not UTF-8 become lone surrogates."""
    return json.loads(text, object_hook=_unhex)


def build(cls: type[T], fields: dict[str, Any]) -> T:
    """An instance of the dataclass `cls`."""
    readers = _readers(typing.cast(type, cls))
    given = ((name, value) for name, value in fields.items() if name in readers)
    return cls(**{name: None if value is None else readers[name](value) for name, value in given})


def _unhex(fields: dict[str, Any]) -> Any:
    if len(fields) == 1 and "hex" in fields:
        return bytes.fromhex(fields["hex"]).decode(errors="surrogateescape")
    return fields


@functools.cache
def _readers(cls: type) -> dict[str, Callable[[Any], Any]]:
    return {field.name: _reader(field.type) for field in dataclasses.fields(cls)}


def _reader(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return _reader(arguments[0])
    if origin is tuple:
        item = _reader(arguments[0])
        return lambda items: tuple(map(item, items))
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return functools.partial(build, kind)
    return (lambda value: value) if origin else typing.cast(Callable[[Any], Any], kind)
