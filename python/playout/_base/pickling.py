"""Lets a pickle name a public path, so that it opens wherever the code has moved since.

What is private gets such a path from an alias in its package's `__init__.py`, with an underscore
before its name. A path that a release has written must lead to the same thing ever after.
"""

import copyreg
import functools
import marshal
import pkgutil
import types
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)

new_instance = vars(copyreg)["__newobj__"]  # with which pickle makes an object, to fill in later


@dataclass(frozen=True)
class PublicName:
    """Stands in `__reduce__` for what a path such as "playout:Game" leads to."""

    path: str

    def __call__(self, *arguments: object) -> Any:
        return pkgutil.resolve_name(self.path)(*arguments)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (self.path,)


@dataclass(frozen=True)
class NewInstance:
    """Stands in `__reduce__` for `new_instance` with its class, which a pickle finds at `path`."""

    cls: type
    path: str

    def __call__(self, *arguments: object) -> Any:
        return new_instance(self.cls, *arguments)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return functools.partial, (new_instance, PublicName(self.path))


def pickled_as(path: str) -> Callable[[_Class], _Class]:
    """For a class without a `__reduce__`. Its subclasses are pickled under their own names."""

    def register(cls: _Class) -> _Class:
        new = NewInstance(cls, path)

        def reduce(value: Any) -> Any:
            _, (_, *arguments), *rest = value.__reduce_ex__(2)
            return new, tuple(arguments), *rest

        copyreg.pickle(cls, reduce)
        return cls

    return register


def with_its_file(code: types.CodeType) -> tuple[Any, ...]:
    """For `reducer_override`: cloudpickle 3.1.3 drops the file's name, which errors give."""
    return marshal.loads, (marshal.dumps(code),)


def with_signed_fields(views: Any) -> Any:
    """For `__setstate__`: a pickle has an array of views with the dtype that it was made with."""
    fields = getattr(getattr(views, "dtype", None), "fields", None) or {}
    if all(field.base.kind != "u" for field, _ in fields.values()):
        return views
    from playout._storage import migrations

    return migrations.upgraded_views(views)
