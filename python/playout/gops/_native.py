"""Stands for the solver's part of the extension. _native.pyi has its names."""

from playout._base._core import gops

globals().update({name: value for name, value in vars(gops).items() if name[0] != "_"})
