"""Checks what a class of rules declares, and describes it for the engine and for both modes."""

from __future__ import annotations

import collections
import inspect
from collections.abc import Iterable
from typing import Any

from playout._base import _core, specs
from playout._base.messages import shown
from playout._model import schema
from playout.errors import InputError
from playout.rules._fields import (
    EVERYONE,
    OWNER,
    PLAYERS,
    Deck,
    Field,
    Int,
    NamedValues,
    Option,
    Seat,
    ZoneField,
    labels_by_number,
    whole,
)
from playout.rules._rules import Rules

HOOKS = {
    "setup": ("chance",),
    "acts": ("seat",),
    "legal": ("seat", "offer"),
    "score": ("seat",),
    "tie_break": ("seat",),
    "imagine": ("seat", "chance"),
    "rate": ("seat", "move"),
}
_MOST_MOVES = 1_000_000
_MOST_COLUMNS = schema.ENGINE["move_bytes"] // 4 - 1
_MOST_PARAMETERS = 30  # Python makes a longer call in a way that numba cannot compile
# What a view, or a stored position, has of its own.
_TAKEN = {
    *(
        "seat",
        "players",
        "is_to_act",
        "game_length",
        "game",
        "sample",
        "after",
        "evaluate",
        "tensor",
        "to_dict",
    ),
    *(
        "format",
        "rules_version",
        "options",
        "chance",
        "so_far",
        "turn",
        "over",
        "max_moves",
        "picture",
        *HOOKS,
    ),
}


class Declaration:
    """Reads the class, and runs none of its code."""

    def __init__(self, cls: type[Rules]) -> None:
        self.name = cls.__name__
        self.summary = inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]
        members = {name: one for base in reversed(cls.__mro__) for name, one in vars(base).items()}
        self.player_counts = _player_counts(members["players"])
        self.max_moves = whole(cls.max_moves, "max_moves", 1, _MOST_MOVES)
        self.moves_are_public = bool(cls.moves_are_public)
        self.own_hooks = frozenset(name for name in HOOKS if members[name] is not vars(Rules)[name])
        own = {name: one for name, one in members.items() if isinstance(one, Field)}
        turn = Seat()
        turn.low = 0
        self.fields: dict[str, Any] = {"turn": turn, "over": Int(0, 1)} | own
        self.decks: list[Deck] = list(
            dict.fromkeys(one.deck for one in own.values() if isinstance(one, ZoneField))
        )
        marked = {  # a method that overrides an action is one too
            name: vars(one)["_parameters"]
            for base in reversed(cls.__mro__)
            for name, one in vars(base).items()
            if inspect.isfunction(one) and "_parameters" in vars(one)
        }
        self.methods = tuple(
            schema.Method(name, marked[name])
            for name, one in members.items()
            if name in marked and inspect.isfunction(one)
        )
        self.columns = tuple(
            dict.fromkeys(one.name for method in self.methods for one in method.parameters)
        )
        self.has_secrets = any(one.seen_by != EVERYONE for one in own.values())
        self._check_names(own)
        self._check_hooks(members)
        self._check_actions(members)
        for name, field in own.items():
            self._check_field(name, field)
        for deck in self.decks:
            self._check_deck(deck)

    def facts(self) -> dict[str, Any]:
        """All that bears on play. cpp/foreign/definition.cpp reads it."""
        return {
            "players": list(self.player_counts),
            "max_moves": self.max_moves,
            "imagines": "imagine" in self.own_hooks,
            "chooses_movers": "acts" in self.own_hooks,
            "decks": [{"cards": deck._all, "labels": deck._labels} for deck in self.decks],
            "fields": [self._field_facts(name, field) for name, field in self.fields.items()],
            "actions": [
                {
                    "name": method.name,
                    "parameters": [*map(self._parameter_facts, method.parameters)],
                }
                for method in self.methods
            ],
        }

    def remarks(self) -> tuple[str, ...]:
        """All that has no bearing on play."""
        return (
            self.summary,
            str(self.moves_are_public),
            *(getattr(field, "help", "") for field in self.fields.values()),
        )

    def define(self, rules_version: int, ratings_version: int) -> _core.Definition:
        facts = self.facts()
        for field in facts["fields"]:
            field["help"] = getattr(self.fields[field["name"]], "help", "")
        versions = {"rules_version": rules_version, "ratings_version": ratings_version}
        return _core.define(facts | versions | {"name": self.name, "summary": self.summary})

    def laid_out(self, frozen: type, definition: _core.Definition) -> schema.Schema:
        places = zip(self.fields.items(), definition.places(), strict=True)
        fields = {
            name: (offset, self._node(field, size)) for (name, field), (offset, size) in places
        }
        shuffled = tuple(
            name for name, field in self.fields.items() if field._kind == "pile" and field.full
        )
        sizes = definition.state_size, definition.known_offset
        return schema.Schema(
            frozen,
            self.player_counts,
            fields,
            shuffled,
            self.methods,
            self.columns,
            self.own_hooks,
            *sizes,
        )

    def _node(self, field: Any, size: int) -> schema.Node:
        node: schema.Node
        if isinstance(field, ZoneField):
            counts = field.deck.counts
            node = schema.Zone(
                size,
                self.decks.index(field.deck),
                len(counts),
                max(counts) > 1,
                field._kind == "pile",
            )
        else:
            node = schema.Number(
                size,
                field.low,
                None if isinstance(field, Seat) else field.high,
                isinstance(field, Option),
            )
        for axis in reversed(field.shape):
            length = None if axis == PLAYERS else axis
            node = schema.Axis(node.size * (length or max(self.player_counts)), length, node)
        return node

    def _field_facts(self, name: str, field: Any) -> dict[str, Any]:
        shape = [0 if axis == PLAYERS else axis for axis in field.shape]
        facts = {"name": name, "kind": field._kind, "seen_by": field.seen_by, "shape": shape}
        if isinstance(field, ZoneField):
            return facts | {"deck": self.decks.index(field.deck), "full": field.full}
        high = max(self.player_counts) - 1 if isinstance(field, Seat) else field.high
        return facts | {
            "low": field.low,
            "high": high,
            "start": field.start,
            "labels": field.labels,
        }

    def _parameter_facts(self, parameter: schema.Parameter) -> dict[str, Any]:
        """A column has codes only if all the actions that use it agree on their names."""
        same = [
            one
            for method in self.methods
            for one in method.parameters
            if one.name == parameter.name
        ]
        pairs = {pair for one in same for pair in zip(one.values or (), one.labels, strict=False)}
        named = NamedValues(dict(pairs))
        if len(named) == len(pairs) and all(one.labels for one in same):
            named.names = tuple(dict(pairs).values())
        return {
            "name": parameter.name,
            "column": self.columns.index(parameter.name),
            "values": parameter.values or (),
            "labels": parameter.labels,
            "codes": labels_by_number(named),
        }

    def _check_names(self, own: dict[str, Field[Any]]) -> None:
        names = list(own)
        for name, field in own.items():
            if specs.folded(name) in _TAKEN or name.startswith("_"):
                raise InputError(f"a field cannot be called {name}, since playout uses that name")
            if isinstance(field, ZoneField):
                names += [
                    f"{name}_size",
                    f"{name}_top" if field._kind == "pile" else f"{name}_aside",
                ]
        _require_distinct(names, "a view would have two fields called")
        _require_distinct([method.name for method in self.methods], "two actions are called")

    def _check_hooks(self, members: dict[str, Any]) -> None:
        if members["__init__"] is not object.__init__:
            raise InputError(
                "__init__ would never run; declare fields in the class, and fill them in setup"
            )
        for name, parameters in HOOKS.items():
            if name in self.own_hooks:
                _require_signature(name, members[name], parameters)
            elif name in ("legal", "score"):
                raise InputError(f"it needs a method {name}({', '.join(['self', *parameters])})")

    def _check_actions(self, members: dict[str, Any]) -> None:
        if not self.methods:
            raise InputError("it has no actions; mark a method with @action()")
        for method in self.methods:
            names = [one.name for one in method.parameters]
            if method.name in HOOKS or method.name.startswith("_"):
                raise InputError(f"an action cannot be called {method.name}")
            _require_signature(method.name, members[method.name], ["seat", *names, "chance"])
            written = list(inspect.signature(members[method.name]).parameters)[2:-1]
            if written != names and set(written) & set(names):
                raise InputError(
                    f"{method.name} must take its parameters in the order of @action:"
                    f" {', '.join(names)}"
                )
        if "kind" in self.columns:
            raise InputError("a parameter cannot be called kind, which names an action's method")
        if len(self.columns) > _MOST_COLUMNS:
            raise InputError(
                f"its actions have more than the limit of {_MOST_COLUMNS} names of parameters"
            )
        if any(len(method.parameters) > _MOST_PARAMETERS for method in self.methods):
            raise InputError(f"an action has more than the limit of {_MOST_PARAMETERS} parameters")
        count = sum(method.count(max(self.player_counts)) for method in self.methods)
        if count > _core.MAX_ACTIONS:
            raise InputError(
                f"it has {count:,} actions, and the limit is {_core.MAX_ACTIONS:,}; split a move"
                " into several"
            )

    def _check_field(self, name: str, field: Field[Any]) -> None:
        if field.seen_by == OWNER and field.shape[:1] != (PLAYERS,):
            raise InputError(f"{name} is seen by its OWNER, so its first axis must be PLAYERS")
        if (
            field.seen_by != EVERYONE
            and field._kind in ("number", "seat")
            and "imagine" not in self.own_hooks
        ):
            raise InputError(
                f"{name} is a secret that is neither cards nor a Die, so write imagine to fill"
                " it in"
            )
        if isinstance(field, Option) and (field.shape or name != specs.folded(name)):
            raise InputError(
                f"the option {name} must be a single number, with a name in lower case"
            )
        if isinstance(field, Seat) and field.start >= min(self.player_counts):
            raise InputError(f"{name} starts as seat {field.start}, which is not always in play")

    def _check_deck(self, deck: Deck) -> None:
        zones = {
            name: one for name, one in self.fields.items() if getattr(one, "deck", None) is deck
        }
        homes = [one for one in zones.values() if one.full]
        if len(homes) != 1 or homes[0].shape:
            raise InputError(
                f"the deck of {', '.join(zones)} must start in exactly one place, which has"
                " full=True and no axis"
            )


def _player_counts(given: Any) -> tuple[int, ...]:
    counts = given if isinstance(given, range | tuple | list) else [given]
    if not counts or isinstance(given, Field):
        raise InputError(
            f"players must be a number, or several such as range(2, 5), not {shown(given)}"
        )
    return tuple(dict.fromkeys(whole(one, "players", 2, _core.MAX_SEATS) for one in counts))


def _require_distinct(names: Iterable[str], problem: str) -> None:
    for name, count in collections.Counter(map(specs.folded, names)).items():
        if count > 1:
            raise InputError(f"{problem} {name}")


def _require_signature(name: str, method: Any, parameters: Iterable[str]) -> None:
    names = ["self", *parameters]
    if not inspect.isfunction(method) or method.__code__.co_argcount != len(names):
        raise InputError(f"{name} must be a method that is written {name}({', '.join(names)})")
