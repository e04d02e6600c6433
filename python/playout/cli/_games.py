"""`playout games`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from playout._base.flags import JsonOption
from playout._base.terminal import print_json, print_note, print_table
from playout._base.text import printable
from playout._model.loading import load, type_of
from playout._model.registry import GameType
from playout._model.registry import games as game_names
from playout.errors import InputError

if TYPE_CHECKING:
    from playout._base._core import OptionInfo


def _values(option: "OptionInfo") -> str:
    if option["kind"] == "choice":
        return ", ".join(option["choices"] + ["a TOML file"] * option["takes_table"])
    if option["kind"] == "text":
        return option["default"] or "text"
    return f"{option['default']}; from {option['least']:,.10g} to {option['most']:,.10g}"


def _listed(game: str | None) -> Iterator[tuple[str, GameType]]:
    """Each under the name that loads it, which for an installed game is not that of its class."""
    if game is not None:
        kind = load(game)._type
        yield kind.info["name"], kind
        return
    for name in game_names():
        try:
            yield name, type_of(name)
        except InputError as error:  # one broken package must not hide the others
            print_note(f"playout: cannot load {name}: {error}")


def games(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help="Only this one.")] = None,
    json: JsonOption = False,
) -> None:
    """List the games, with their options and built-in bots."""
    listed = list(_listed(game))
    if json:
        print_json([kind.info | {"name": name} for name, kind in listed])
        return
    for name, kind in listed:
        info = kind.info
        title = " - ".join(filter(None, [name, info["summary"]]))
        print(printable(f"{title} (rules version {info['version']})"), end="\n\n")
        options = [(one["name"], _values(one), one["help"]) for one in info["options"]]
        print_table(["option", "values (default first)", "meaning"], options, left=3)
        print()
        bots = []
        for bot in info["bots"]:
            bots.append((bot["name"], bot["summary"]))
            usual = "in place of the one that ships" if kind.model_path else "which it needs"
            guides = {
                "value": "your function, as file.py:name, or a model's file"
                + (f", {usual}" if bot["needs_value"] else ""),
                "prior": "likewise: a weight for each move",
                "rollout": "the bot that plays on from each move",
            }
            bots += [(f"  {seam}", guides[seam]) for seam in bot["takes"]]
            bots += [
                (f"  {one['name']}", f"{one['help']} ({_values(one)})") for one in bot["options"]
            ]
        print_table(["bot", "how it plays"], bots, left=2)
        print()
    print("Options follow the name, as in gops:cards=5,ties=discard.")
    print("A bot of your own is file.py:name or module:name, and a game file.py:Class.")
