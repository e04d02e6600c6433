"""Says in one line why numba could not compile a function."""

import re

from playout._base.messages import PACKAGE_FOLDER
from playout._model.game import Game

_VIEW = (
    "after(rng, actions=None, whole_turn=True, luck=True), sample(rng), "
    'evaluate(playouts, rng, bots="random", actions=None) and legal'
)
_STATE = (
    "to_act, is_over, scores, ranks, length, legal(seat), apply(seat, action), view(seat) and "
    "copy(rng=None)"
)


def reason_for(error: Exception, game: Game) -> str:
    fields = ", ".join(game.view_dtype.names or ())
    if isinstance(error, KeyError):  # all that numba says of a record's missing attribute
        if error.args[:1] in [("after",), ("sample",), ("evaluate",), ("legal",)]:
            return f"only a bot's view has {error}; a row of views, or a value function's, does not"
        return f"a compiled view has no {error}; it has the fields {fields}, and in a bot {_VIEW}"
    reason = re.sub(r"Record\(.*?;\d+;\w+\)", "view", _first_line(error))
    reason = re.sub(r"\w+\(<function (\S+) at \w+>\)", r"\1", reason)
    place = getattr(error, "loc", None)
    if place and place.line and not place.filename.startswith(str(PACKAGE_FOLDER)):
        reason += f" (line {place.line})"
    hints = {
        r"\bplayout\.State": f"a state has {_STATE}",
        r"\(playout\.View, playout\.Rng|(after|sample|evaluate)\(playout\.View": (
            f"a view has {_VIEW}"
        ),
        r"\bplayout\.Model": "a model, its win_share and its policy are called with a view or rows",
        r"\bplayout\.Bot": "a built-in bot is called with a bot's view, legal and rng",
        r"getitem\(.*view.*Literal\[str\]": f"the fields are {fields}",
        r"getitem\(\w+\(type\(": "to pick a helper by a variable, give all one explicit signature",
        r"\bList\(|reflected list": "a list from outside the function must be a NumPy array",
    }
    return "; ".join([reason, *(hint for sign, hint in hints.items() if re.search(sign, reason))])


def _first_line(error: Exception) -> str:
    if call := re.search(r">>> _?(.+)", str(error)):
        return f"numba has no {call[1]}"
    text = re.sub(r"<numba.*OverloadSelector.*?>,", "numba cannot compile in", str(error))
    lines = (line for line in text.splitlines() if line and "pipeline" not in line)
    return next(lines, f"numba raised {type(error).__name__}, and says no more")
