"""Lets a pickle name a public path, so that it opens wherever the code has moved since."""

import pkgutil
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class PublicName:
    """Stands in `__reduce__` for what a path such as "playout:Game" leads to."""

    path: str

    def __call__(self, *arguments: object) -> Any:
        return pkgutil.resolve_name(self.path)(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (self.path,)
