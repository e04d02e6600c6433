"""The upgrade steps of CHANGELOG.md: the items of the lists under a heading "Upgrading".

A step excuses a name if it has that in backticks: `playout.Game.start`, or both `playout compare`
and `--games`. If it says "replace `old` with `new`" or "remove `old`", that is done to the
examples of earlier releases, which must then work.
"""

import re

from tests.helpers import ROOT

_EDIT = r"(?i)\breplace `([^`]+)` with `([^`]+)`|\bremove `([^`]+)`"


def steps_in(changelog):
    sections = re.findall(r"(?ms)^#+ Upgrading\b.*?$(.*?)(?=^#+ |\Z)", changelog)
    items = re.findall(r"(?m)^- (.*(?:\n+ .*)*)", "\n".join(sections))
    return [" ".join(item.split()) for item in items]


def upgraded(example, steps):
    edits = re.findall(_EDIT, "\n".join(steps))
    for old, new, removed in edits:
        example = example.replace(old or removed, new)
    return example


def is_excused(names, steps):
    return any(all(f"`{name}`" in step for name in names) for step in steps)


STEPS = steps_in("".join(path.read_text(encoding="utf-8") for path in ROOT.glob("CHANGELOG.md")))
