"""Pickles rules for another process, with the two things that cloudpickle leaves out."""

import io
import pickle
import types
from dataclasses import dataclass
from importlib.util import MAGIC_NUMBER
from typing import Any

from playout._base.pickling import with_its_file
from playout.errors import InputError, RulesError
from playout.rules._rules import Rules


@dataclass(frozen=True)
class MemberOrder:
    """Pickled after a class, it restores the order that lays out states and numbers actions."""

    rules: type

    def __reduce__(self) -> tuple[Any, ...]:
        own = (base for base in self.rules.__mro__ if base not in Rules.__mro__)
        return _reorder, ({base: list(vars(base)) for base in own},)


def _reorder(orders: dict[type, list[str]]) -> None:
    for base, names in orders.items():
        for name in names:
            if not name.startswith("_") and name in vars(base):  # or it is as in a base
                member = vars(base)[name]
                delattr(base, name)
                setattr(base, name, member)


def packed(frozen: type, problem: RulesError | None) -> bytes:
    import cloudpickle

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, types.CodeType):
                return with_its_file(value)
            return super().reducer_override(value)

    Packer(content := io.BytesIO()).dump((frozen, problem, MemberOrder(frozen)))
    return MAGIC_NUMBER + content.getvalue()


def unpacked(name: str, data: bytes) -> tuple[type, RulesError | None]:
    foreign = InputError(
        f"the rules of {name} were pickled by another version of Python or cloudpickle; load the "
        "game with playout.load first, or use that version"
    )
    if not data.startswith(MAGIC_NUMBER):  # another version's bytecode can crash this one
        raise foreign
    try:
        frozen, problem, _ = pickle.loads(data.removeprefix(MAGIC_NUMBER))
    except AttributeError as error:
        raise foreign from error
    return frozen, problem
