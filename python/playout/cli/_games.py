"""`playout games`"""

from typing import TYPE_CHECKING, Annotated

import typer

from playout._base.flags import JsonOption
from playout._base.terminal import print_json, print_table
from playout._model.loading import load
from playout._model.registry import game_type
from playout._model.registry import games as game_names

if TYPE_CHECKING:
    from playout._base._core import OptionInfo


def _values(option: "OptionInfo") -> str:
    if option["kind"] == "choice":
        return ", ".join(option["choices"] + ["a TOML file"] * option["takes_table"])
    if option["kind"] == "text":
        return option["default"] or "text"
    return f"{option['default']}; from {option['least']:,.10g} to {option['most']:,.10g}"


def games(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help="Only this one.")] = None,
    json: JsonOption = False,
) -> None:
    """List the games, with their options and built-in bots."""
    names = game_names() if game is None else [load(game).name]
    infos = [game_type(name).info for name in names]
    if json:
        print_json(infos)
        return
    for info in infos:
        print(f"{info['name']} - {info['summary']} (rules version {info['version']})\n")
        options = [(one["name"], _values(one), one["help"]) for one in info["options"]]
        print_table(["option", "values (default first)", "meaning"], options, left=3)
        print()
        bots = []
        for bot in info["bots"]:
            bots.append((bot["name"], bot["summary"]))
            if bot["takes_value"]:
                bots.append(("  value", "your value function, as file.py:name, or a model's file"))
            if bot["needs_model"]:
                bots.append(("  value", "a model's file, in place of the one that ships"))
            bots += [
                (f"  {one['name']}", f"{one['help']} ({_values(one)})") for one in bot["options"]
            ]
        print_table(["bot", "how it plays"], bots, left=2)
        print()
    print("Options follow the name, as in gops:cards=5,ties=discard.")
    print("A bot of your own is file.py:name or module:name.")
